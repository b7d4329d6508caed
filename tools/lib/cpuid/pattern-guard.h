/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The one way to regcomp(), which a short pattern can keep busy for hours or feed gigabytes. */
#ifndef PMUTAB_CPUID_PATTERN_GUARD_H
#define PMUTAB_CPUID_PATTERN_GUARD_H

#include <regex.h>
#include <stdbool.h>

/* A clause such as "a count is over the limit of 255, at byte 7". */
struct pattern_fault {
	char text[128];
};

/* Whether @pattern keeps to the limits. Its syntax is left to regcomp(). @fault may be NULL. */
bool pmutab__pattern_is_tame(const char *pattern, struct pattern_fault *fault);

/* regcomp() with REG_EXTENDED and @flags, for a tame pattern. On success, regfree() @compiled. */
bool pmutab__pattern_compile(regex_t *compiled, const char *pattern, int flags,
			     struct pattern_fault *fault);

#endif
