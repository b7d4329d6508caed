/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reading CPU ids, and matching them to the patterns of mapfile.csv by perf's rules. */
#ifndef PMUTAB_CPUID_CPUID_H
#define PMUTAB_CPUID_CPUID_H

#include <regex.h>
#include <stdbool.h>

/*
 * As pmutab_cpuid(), for a CPU that proc/cpuinfo calls @processor. @id has PMUTAB_CPUID_SIZE bytes.
 */
int pmutab__cpuid_read(const char *sysroot, int cpu, int processor, char *id);

/* A clause such as "a count is over the limit of 255, at byte 7". */
struct pattern_fault {
	char text[128];
};

/*
 * The one way to regcomp(), with REG_EXTENDED and @flags. It first holds @pattern to limits, since
 * a short one can keep regcomp() busy for hours. On success, regfree() @compiled. @fault may be
 * NULL.
 */
bool pmutab__pattern_compile(regex_t *compiled, const char *pattern, int flags,
			     struct pattern_fault *fault);
bool pmutab__pattern_is_valid(const char *pattern, struct pattern_fault *fault);

/* How many bytes at the start of @pattern every match must begin with. */
size_t pmutab__pattern_prefix(const char *pattern);

/* Whether @pattern matches all of @text. A bad pattern matches nothing. */
bool pmutab__pattern_match(const char *pattern, const char *text);

/*
 * @arch is the folder that the pattern came from. On arm64 a pattern is a MIDR, and matches that
 * part from that revision on. Elsewhere it is a POSIX extended pattern for the whole id; on x86,
 * unless it holds exactly three '-', for the id less its stepping. @compiled is the pattern, from a
 * caller who tries many ids, or else NULL.
 */
bool pmutab__cpuid_match(const char *arch, const char *pattern, const regex_t *compiled,
			 const char *id);

/* The folder of the architecture whose ids look like @id, as far as the rules above differ. */
const char *pmutab__cpuid_arch(const char *id);

#endif
