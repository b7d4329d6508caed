// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "mock.h"

struct mock mock;

struct perf_pmu *mock_pmu(const char *name)
{
	static struct perf_cpu_map cpus[64];
	static struct perf_pmu pmus[64];
	static int made;
	int slot = made++ % 64;

	cpus[slot].lowest = made;
	pmus[slot] = (struct perf_pmu){ name, &cpus[slot] };
	return &pmus[slot];
}

/* A pattern matches only itself, so that every row can be asked for. */
int strcmp_cpuid_str(const char *pattern, const char *cpuid)
{
	mock.pattern_matches++;
	if (mock.on_pattern)
		mock.on_pattern(pattern);
	return strcmp(pattern, cpuid);
}

char *perf_pmu__getcpuid(struct perf_pmu *pmu)
{
	(void)pmu;
	mock.cpuid_fetches++;
	return mock.cpuid ? strdup(mock.cpuid) : NULL;
}

char *get_cpuid_allow_env_override(struct perf_cpu cpu)
{
	(void)cpu;
	return perf_pmu__getcpuid(NULL);
}

struct perf_cpu perf_cpu_map__min(const struct perf_cpu_map *cpus)
{
	return (struct perf_cpu){ cpus->lowest };
}

/* By prefix, so that one PMU can match several groups, as in perf. */
bool pmu__name_match(const struct perf_pmu *pmu, const char *group)
{
	return !strncmp(group, pmu->name, strlen(pmu->name)) ||
	       (!strcmp(pmu->name, "cpu") && !strcmp(group, "default_core"));
}

bool perf_pmu__name_wildcard_match(const struct perf_pmu *pmu, const char *group)
{
	return pmu__name_match(pmu, group);
}
