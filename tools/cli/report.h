/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The library's failures and warnings, as the commands report them. */
#ifndef PMUTAB_CLI_REPORT_H
#define PMUTAB_CLI_REPORT_H

#include <pmutab/error.h>

#include "tools/common/options.h"

/* Prints the library's warnings from now on. */
void report_library_warnings(void);

/* Prints the library's message, and returns the status that its code calls for. */
int report_failure(const struct pmutab_error *error);

#endif
