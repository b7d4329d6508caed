/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Stand-ins for the functions of perf that generated tables call, and what they have seen. */
#ifndef PMUTAB_TOOLS_PERF_DUMP_MOCK_H
#define PMUTAB_TOOLS_PERF_DUMP_MOCK_H

#include <pmu-events/pmu-events.h>

#include "util/pmu.h"

extern struct mock {
	const char *cpuid; /* of every CPU; may be NULL */
	unsigned long cpuid_fetches, pattern_matches;
	void (*on_pattern)(const char *pattern);
} mock;

/* A PMU that the tables have not seen, on a CPU that they have not asked about. */
struct perf_pmu *mock_pmu(const char *name);

#endif
