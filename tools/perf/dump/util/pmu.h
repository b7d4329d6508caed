/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What generated tables may use of perf's header of this name. */
#ifndef PMUTAB_TOOLS_PERF_DUMP_UTIL_PMU_H
#define PMUTAB_TOOLS_PERF_DUMP_UTIL_PMU_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "util/header.h"

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif

struct perf_cpu_map {
	int lowest;
};

struct perf_pmu {
	const char *name;
	struct perf_cpu_map *cpus;
};

struct perf_cpu perf_cpu_map__min(const struct perf_cpu_map *cpus);
bool perf_pmu__name_wildcard_match(const struct perf_pmu *pmu, const char *group);
bool pmu__name_match(const struct perf_pmu *pmu, const char *group);
char *perf_pmu__getcpuid(struct perf_pmu *pmu);

#endif
