/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Matching CPU ids to the patterns of mapfile.csv, by perf's rules. pmutab_cpuid() reads one. */
#ifndef PMUTAB_CPUID_CPUID_H
#define PMUTAB_CPUID_CPUID_H

#include <stdbool.h>

/*
 * @arch is the folder that the pattern came from. On arm64 a pattern is a MIDR, and matches that
 * part from that revision on. Elsewhere it is a POSIX extended pattern for the whole id; on x86,
 * unless it holds exactly three '-', for the id less its stepping. A bad pattern matches nothing.
 */
bool pmutab__cpuid_match(const char *arch, const char *pattern, const char *id);

/* The folder of the architecture whose ids look like @id, as far as the rules above differ. */
const char *pmutab__cpuid_arch(const char *id);

#endif
