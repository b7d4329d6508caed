/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Patterns that are tried on thousands of CPU ids, and so are compiled once and kept. */
#ifndef PMUTAB_GEN_ANALYSIS_PATTERNS_H
#define PMUTAB_GEN_ANALYSIS_PATTERNS_H

#include <stdbool.h>

/* Why perf cannot compile the POSIX extended pattern, in the store, or NULL. */
const char *pattern_fault(const char *pattern);

/* By the rules of that architecture's mapfile. */
bool cpuid_matches(const char *arch, const char *pattern, const char *id);

#endif
