/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Formulas as runs of words: what has changed in one, and whether that is only a name. */
#ifndef PMUTAB_GEN_DIFF_WORDS_H
#define PMUTAB_GEN_DIFF_WORDS_H

#include "gen/base/intern.h"
#include "tools/common/memory.h"

/* Adds the text with each change as "[-old-]{+new+}", and "..." for long parts that are the same.
 */
void words_mark_changes(struct buffer *out, const char *old, const char *new);

/* Whether only renames lead from old to new. Their dictionary has pairs of names in lower case. */
bool words_only_renamed(const char *old, const char *new, const void *renames);

#endif
