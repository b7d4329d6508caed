/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Lays out an event file: one key on each line, and every key and value as it is written. */
#ifndef PMUTAB_GEN_FMT_LAYOUT_H
#define PMUTAB_GEN_FMT_LAYOUT_H

#include "gen/read/source.h"

#define INDENT_OWN 0
#define INDENT_TAB (-1)
#define WIDEST_INDENT 16

/* indent is a number of spaces or one of the above. Returns false after reporting why. */
bool layout_json(const struct source *source, int indent, struct buffer *out, struct diags *diags);

#endif
