/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A set of counters from the inside. Each result is an item; an item has a source for each event
 * that it needs; a source is the sum of a run of counters; a counter is an event on one PMU.
 */
#ifndef PMUTAB_COUNTERS_PLAN_H
#define PMUTAB_COUNTERS_PLAN_H

#include "tools/lib/counters/syscall.h"
#include "tools/lib/events/resolve.h"
#include "tools/lib/metrics/formula.h"

#include <pmutab/counters.h>

#define NO_COUNTER SIZE_MAX
#define REASON_SIZE 256

/* The largest metric groups take a few thousand counters, on machines with many uncore boxes. */
#define MAX_COUNTERS 32768
#define LARGEST_GROUP 64 /* that is tried, or read directly. No PMU has more counters. */

struct pmutab__outcome {
	enum pmutab_result_status status;
	char reason[REASON_SIZE];
};

/* What is known of whether a group gets a turn on its PMU. */
enum pmutab__fitness {
	FITS,
	MAY_FIT,
	DOES_NOT_FIT,
};

struct pmutab__counter {
	struct pmutab__target target;
	struct pmutab_cpuset cpus; /* it is opened on each; if there are none, once for any CPU */
	size_t group; /* the place of the group's first counter */
	size_t group_end; /* in that first one: no member lies from here on */
	size_t host; /* in that first one: a group that has all of this one's events, or NO_COUNTER
		      */
	size_t same_as; /* an earlier member of its group that counts the same, or NO_COUNTER */
	size_t clock; /* times the stay on the CPUs where this one can count, or NO_COUNTER */
	int kind; /* its place among several core PMUs, if it counts on all of that kind; else -1 */
	bool is_spare; /* for a kind of core that the command is not meant to run on */
	bool is_host;
	bool is_weak; /* its group may be broken up if it does not fit */
	bool is_slots; /* Intel's top-down events need "slots" to lead their group */
	bool needs_slots;
	bool is_loose; /* it is in a group only for that reason */

	/* Since the last attach. */
	int *fds; /* for each CPU, one for each thread; -1 for a thread that was gone */
	unsigned int nr_fds;
	size_t stand_in; /* the counter whose count it has: itself, or one that was opened for it */
	size_t leader; /* of the group in which it was really opened */
	unsigned int member; /* its place there */
	unsigned int nr_members; /* of a leader */
	size_t block; /* of a leader: where its first block starts in a reading */
	enum pmutab__fitness fitness; /* in the group's first counter */
	union pmutab__attr opened_as;
	bool user_only;

	/* From the last reading. */
	uint64_t count;
	double running_ns, due_ns; /* the second is how long it could have run; NaN if unknown */
	double estimate, coverage;
	bool is_starved;
	struct pmutab__outcome outcome;
};

/*
 * A reading has a block for each group on each of its CPUs, as read() gives it: these three words,
 * and then the members' counts. A block whose first word is 0 could not be read.
 */
enum {
	BLOCK_MEMBERS,
	BLOCK_ENABLED,
	BLOCK_RUNNING,
	BLOCK_COUNTS
};

struct pmutab__source {
	size_t first, count;
	struct pmutab__outcome outcome; /* OK unless there are no counters for it */
};

struct pmutab__item {
	struct pmutab_result result;
	struct pmutab_formula *formula; /* NULL for an event, and for a metric that did not bind */
	struct pmutab__source *sources; /* at least one */
	double *values; /* scratch for a formula: its events' counts, and then its nodes' values */
	unsigned int *tallies; /* the same: its events' source counts, and then aggregate counts */
	char *name, *label;
	char unit[32];
	char reason[2 * REASON_SIZE];

	uint32_t program; /* with the name and PMU, tells whether a metric was asked for twice */
	bool is_sum; /* of an event over the kinds of core: found by name, but not listed */
};

struct pmutab_counters {
	struct pmutab__resolver resolver;
	struct pmutab_cpuset cpus; /* empty for all */
	struct pmutab_cpuset kind_cpus[MAX_CORE_PMUS]; /* where on each the command can get to */
	size_t kind_clocks[MAX_CORE_PMUS]; /* a counter that times its stay there, or NO_COUNTER */
	uint32_t active_cores; /* those that have any of @cpus */
	uint32_t spare_cores; /* the others, unless the command is confined */
	unsigned long flags;
	bool start_at_once, is_attached;
	bool is_for_regions; /* it counts the calling thread without its children */
	unsigned int nr_threads; /* that the last attach found */

	uint64_t *reading;
	size_t reading_size; /* in words. As many again follow, as scratch. */

	struct pmutab__counter *counters;
	size_t nr_counters, counters_room;
	size_t first_clock; /* the clocks come last */
	struct pmutab__item *items;
	size_t nr_items, items_room;
	size_t nr_listed; /* the sums come last */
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

/* The same for one target. It leaves @source without counters if that is for other CPUs. */
int pmutab__add_to_source(struct pmutab_counters *set, struct pmutab__source *source,
			  struct pmutab__target *target, struct pmutab_error *error);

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

/* Groups the counters from @first on, PMU by PMU. */
int pmutab__group_counters(struct pmutab_counters *set, size_t first, enum pmutab__togetherness how,
			   struct pmutab_error *error);

/* Once all are planned: gives a host to each group whose events another group has too. */
void pmutab__find_hosts(struct pmutab_counters *set);

/* The first counter of @group that counts the same as @counter, or NO_COUNTER. */
size_t pmutab__find_twin(const struct pmutab_counters *set, const struct pmutab__counter *counter,
			 size_t group);

/* Declares @member as each counter of @group in turn. */
#define for_each_member(member, set, which)                                             \
	for (struct pmutab__counter * (member) = &(set)->counters[which];               \
	     (member) < (set)->counters + (set)->counters[which].group_end; (member)++) \
		if ((member)->group == (which))

/* kinds.c */

/* Sorts the core PMUs into active and spare ones, for a command that is to run on @cpus. */
int pmutab__choose_cores(struct pmutab_counters *set, const struct pmutab_cpuset *cpus,
			 struct pmutab_error *error);

/* Gives a clock to each counter that can count on only some of the command's CPUs. */
int pmutab__add_clocks(struct pmutab_counters *set, struct pmutab_error *error);

/*
 * For a kernel that has refused @counter as unknown. Returns 1 if that is because it takes no PMU
 * in a generic event's config, after changing the plan to do without; else 0, or -ENOMEM.
 */
int pmutab__avoid_extended_types(struct pmutab_counters *set,
				 const struct pmutab__counter *counter);

/* events.c and metrics.c: the two lists. */
int pmutab__plan_events(struct pmutab_counters *set, const char *list, struct pmutab_error *error);
int pmutab__plan_metrics(struct pmutab_counters *set, const char *list, struct pmutab_error *error);

/* open.c */

struct pmutab__pids;

/* Opens all counters anew, stopped. Fails only with -ESRCH or -ENOMEM. */
int pmutab__open_counters(struct pmutab_counters *set, const struct pmutab__pids *threads);
void pmutab__close_counters(struct pmutab_counters *set);
void pmutab__close_counter(struct pmutab__counter *counter);

/* trial.c: whether the group that @leader has just been opened for would get a turn. */
enum pmutab__fitness pmutab__try_group(const struct pmutab_counters *set,
				       const struct pmutab__counter *leader);

/* refusal.c */

/* Whether the event happens inside the kernel, so that without that share it is a false zero. */
bool pmutab__is_all_in_kernel(const struct perf_event_attr *attr);
/* Whether @pmu refuses to count user mode alone, as RISC-V's does without Sscofpmf. */
bool pmutab__cannot_exclude(const struct pmutab__pmu *pmu);
/* Sets the outcome of a counter that the kernel has refused with @err. */
void pmutab__explain_refusal(const struct pmutab_counters *set, struct pmutab__counter *counter,
			     int err);

/* read.c */

static inline bool is_leader(const struct pmutab__counter *counter)
{
	return counter->nr_members;
}

/* How many blocks a leader has in a reading. */
static inline unsigned int count_blocks(const struct pmutab_counters *set,
					const struct pmutab__counter *leader)
{
	return pmutab__pmu_is_machine_wide(leader->target.pmu) || set->nr_threads == 1
		       ? leader->nr_fds
		       : leader->nr_fds / set->nr_threads;
}

/* Renews a leader's blocks in the set's reading. */
void pmutab__read_group(struct pmutab_counters *set, const struct pmutab__counter *leader);

/* scale.c: sets every counter's outcome and value from @reading. */
void pmutab__scale_counters(struct pmutab_counters *set, const uint64_t *reading,
			    const struct pmutab_times *times);

/* results.c: sets every result from the counters' outcomes and values. */
void pmutab__update_results(struct pmutab_counters *set);

/* The place of the item that pmutab_counters_find() means, or @set->nr_items. */
size_t pmutab__find_item(const struct pmutab_counters *set, const char *name);

PMUTAB__PRINTF(3, 4)
void pmutab__set_outcome(struct pmutab__outcome *outcome, enum pmutab_result_status status,
			 const char *format, ...);

/* A number in /proc/sys/kernel, or @otherwise. */
long long pmutab__kernel_setting(const struct pmutab_counters *set, const char *name,
				 long long otherwise);

#endif
