/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What generated tables may use of perf's header of this name. */
#ifndef PMUTAB_TOOLS_PERF_DUMP_UTIL_HEADER_H
#define PMUTAB_TOOLS_PERF_DUMP_UTIL_HEADER_H

struct perf_cpu {
	int cpu;
};

int strcmp_cpuid_str(const char *pattern, const char *cpuid);
char *get_cpuid_allow_env_override(struct perf_cpu cpu);

#endif
