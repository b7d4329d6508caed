/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Turning offsets into lines and columns, and printing errors as a compiler does. */
#ifndef PMUTAB_GEN_READ_REPORT_H
#define PMUTAB_GEN_READ_REPORT_H

#include "gen/read/diag.h"
#include "tools/common/memory.h"

/* Sets lines and columns, reading each file once. Reorders the pointers. */
void places_locate(struct place **places, size_t count);

/* Locates the errors, and sorts them by file, position and message. */
void diags_settle(struct diags *diags);

/* Settles the errors, prints them on standard error, and returns the status that they call for. */
enum status diags_report(struct diags *diags);

/* Locates the place, and prints the message on standard error. */
void diag_warn(struct place place, const char *message);

/* By path, and then by offset. */
int compare_places(const struct place *a, const struct place *b);

#endif
