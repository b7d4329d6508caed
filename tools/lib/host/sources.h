/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the host sampler reads. Any of these may block, and each runs in a thread of its own. */
#ifndef PMUTAB_HOST_SOURCES_H
#define PMUTAB_HOST_SOURCES_H

#include "tools/lib/host/cputime.h"

#include <pmutab/host.h>

struct pmutab__queues {
	struct pmutab_queue_status *all;
	size_t count;
};

/* Starts as zeros. A source fills its own member. */
union pmutab__reading {
	struct pmutab_load load;
	struct pmutab_memory memory;
	struct pmutab_topology *topology;
	struct pmutab__cputimes times;
	struct pmutab__queues queues;
	struct pmutab_pmu_status pmu;
};

struct pmutab__source {
	const char *name;
	/* @root reads from the sysroot. */
	int (*read)(const struct pmutab_host_options *options, struct pmutab__sysfs *root,
		    union pmutab__reading *reading, struct pmutab_error *error);
	/* Called after a failure too. May be NULL. */
	void (*release)(union pmutab__reading *reading);
};

#define NR_SOURCES (PMUTAB_SOURCE_COUNTERS + 1)
extern const struct pmutab__source pmutab__sources[NR_SOURCES];

/* queues.c */
int pmutab__read_queues(const struct pmutab_host_options *options, struct pmutab__sysfs *root,
			union pmutab__reading *reading, struct pmutab_error *error);
void pmutab__release_queues(union pmutab__reading *reading);

/* counters.c */
int pmutab__read_pmu(const struct pmutab_host_options *options, struct pmutab__sysfs *root,
		     union pmutab__reading *reading, struct pmutab_error *error);

/* What came of asking for a hardware counter on each CPU. */
struct pmutab__pmu_probe {
	struct pmutab_cpuset usable, held, absent;
	bool is_forbidden;
	long long paranoia; /* kernel.perf_event_paranoid */
	unsigned int all, taken; /* counters of the first usable CPU; 0 if that is not known */
};

void pmutab__pmu_judge(const struct pmutab__pmu_probe *probe, struct pmutab_pmu_status *status);

#endif
