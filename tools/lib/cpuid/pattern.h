/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* POSIX extended patterns on short text, without the cost of compiling them. */
#ifndef PMUTAB_CPUID_PATTERN_H
#define PMUTAB_CPUID_PATTERN_H

#include "tools/lib/cpuid/pattern-guard.h"

#define PATTERN_NO_MATCH (-1)
#define PATTERN_DECLINED (-2)

/* Whether @pattern is well formed and within the guard's limits. @fault may be NULL. */
bool pmutab__pattern_is_valid(const char *pattern, struct pattern_fault *fault);

/* The length of the leftmost longest match, as regexec() finds it, or PATTERN_NO_MATCH. */
int pmutab__pattern_match_length(const char *pattern, const char *text);

/*
 * The quick way alone, which allocates nothing. It declines bad patterns, escapes, repeated groups
 * and text of over 62 bytes.
 */
int pmutab__pattern_match_quickly(const char *pattern, const char *text);

#endif
