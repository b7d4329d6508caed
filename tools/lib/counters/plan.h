/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A set of counters from the inside. Each result is an item; an item has a source for each event
 * that it needs; a source is the sum of a run of counters; a counter is an event on one PMU.
 */
#ifndef PMUTAB_COUNTERS_PLAN_H
#define PMUTAB_COUNTERS_PLAN_H

#include "tools/lib/events/resolve.h"
#include "tools/lib/metrics/formula.h"

#include <pmutab/counters.h>

#define NO_COUNTER SIZE_MAX
#define REASON_SIZE 256

/* The largest metric groups take a few thousand counters, on machines with many uncore boxes. */
#define MAX_COUNTERS 32768

struct pmutab__outcome {
	enum pmutab_result_status status;
	char reason[REASON_SIZE];
};

struct pmutab__counter {
	struct pmutab__target target;
	struct pmutab_cpuset cpus; /* it is opened on each; if there are none, once for any CPU */
	size_t group; /* the place of the group's first counter */
	size_t group_end; /* in that first one: no member lies from here on */
	size_t same_as; /* a counter that is opened in its stead, or NO_COUNTER */
	size_t clock; /* times the stay on the CPUs where this one can count, or NO_COUNTER */
	bool is_weak; /* its group may be broken up if it does not fit */
	bool is_slots; /* Intel's top-down events need "slots" to lead their group */
	bool needs_slots;
	bool is_loose; /* it is in a group only for that reason */

	/* Since the last attach. */
	int *fds; /* for each CPU, one for each thread; -1 for a thread that was gone */
	unsigned int nr_fds;
	bool user_only;
	struct pmutab__outcome outcome;
	uint64_t count, running_ns;
	double estimate, coverage;
};

struct pmutab__source {
	size_t first, count;
	struct pmutab__outcome outcome; /* OK unless there are no counters for it */
};

struct pmutab__item {
	struct pmutab_result result;
	struct pmutab_formula *formula; /* NULL for an event, and for a metric that did not bind */
	struct pmutab__source *sources; /* at least one */
	char *name, *label;
	char unit[32];
	char reason[2 * REASON_SIZE];

	uint32_t program; /* with the name and PMU, tells whether a metric was asked for twice */
};

struct pmutab_counters {
	struct pmutab__resolver resolver;
	struct pmutab_cpuset cpus; /* empty for all */
	struct pmutab_cpuset kind_cpus[MAX_CORE_PMUS]; /* those of @cpus that each core PMU has */
	uint32_t active_cores;
	bool start_at_once, is_attached;
	unsigned int nr_threads; /* that the last attach found */

	struct pmutab__counter *counters;
	size_t nr_counters, counters_room;
	struct pmutab__item *items;
	size_t nr_items, items_room;
};

/* plan.c. Pointers to items and counters last until the next one is added. */

/* Adds a result with @nr_sources empty sources. @pmu must last; it joins the label if @show_pmu. */
struct pmutab__item *pmutab__add_item(struct pmutab_counters *set, const char *name,
				      const char *pmu, bool show_pmu, size_t nr_sources);

/*
 * Adds the counters for the resolver's targets, less those of core PMUs outside @cores, and makes
 * them @source. Fails only for want of memory or room.
 */
int pmutab__add_source(struct pmutab_counters *set, struct pmutab__source *source, uint32_t cores,
		       struct pmutab_error *error);

/* Takes back the counters from @first on, before they have been grouped. */
void pmutab__drop_counters(struct pmutab_counters *set, size_t first);

/* Gives @source the reason why it has no counters, or passes on a lack of memory or descriptors. */
int pmutab__excuse(struct pmutab__source *source, const struct pmutab_error *cause,
		   struct pmutab_error *error);

/* Adds a copy of @target, in a group of its own; NULL on failure. */
struct pmutab__counter *pmutab__add_counter(struct pmutab_counters *set,
					    const struct pmutab__target *target,
					    const struct pmutab_cpuset *cpus,
					    struct pmutab_error *error);

/* groups.c */

enum pmutab__togetherness {
	APART,
	TOGETHER_IF_POSSIBLE,
	TOGETHER,
};

/* Groups the counters from @first on, PMU by PMU, and shares those that are planned already. */
int pmutab__group_counters(struct pmutab_counters *set, size_t first, enum pmutab__togetherness how,
			   struct pmutab_error *error);

/* Gives a clock to each counter that can count on only some of the command's CPUs. */
int pmutab__add_clocks(struct pmutab_counters *set, struct pmutab_error *error);

/* events.c and metrics.c: the two lists. */
int pmutab__plan_events(struct pmutab_counters *set, const char *list, struct pmutab_error *error);
int pmutab__plan_metrics(struct pmutab_counters *set, const char *list, struct pmutab_error *error);

/* open.c */
void pmutab__close_counter(struct pmutab__counter *counter);

/* results.c: sets every result from the counters' outcomes and values. Fails only with -ENOMEM. */
int pmutab__update_results(struct pmutab_counters *set, struct pmutab_error *error);

PMUTAB__PRINTF(3, 4)
void pmutab__set_outcome(struct pmutab__outcome *outcome, enum pmutab_result_status status,
			 const char *format, ...);

/* A number in /proc/sys/kernel, or @otherwise. */
long long pmutab__kernel_setting(const struct pmutab_counters *set, const char *name,
				 long long otherwise);

/* syscall.c, alone, so that a test can stand in for the kernel. Returns -errno on failure. */
int pmutab__perf_event_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd);

#endif
