/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Text in the store, as the commands for editors join and sort it. */
#ifndef PMUTAB_GEN_ANALYSIS_TEXT_H
#define PMUTAB_GEN_ANALYSIS_TEXT_H

#include "gen/base/intern.h"
#include "tools/common/text.h"

/* The strings, one after another, in the store. */
#define joined(...) join_list((const char *const[]){ __VA_ARGS__, NULL })
const char *join_list(const char *const *strings);

/* For sorting and searching an array of ids. */
int ids_by_text(const void *a, const void *b);

#endif
