// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Machines with several kinds of core. To the kernel, time on another kind is time for which a
 * counter was enabled but did not run, just as if it were multiplexed; scaling for it would invent
 * counts. Clocks, which time the stay on a kind, tell the two apart.
 */
#include "tools/lib/counters/plan.h"

#include <unistd.h>

#define TYPE_SHIFT 32

int pmutab__choose_cores(struct pmutab_counters *set, const struct pmutab_cpuset *cpus,
			 struct pmutab_error *error)
{
	const struct pmutab__pmus *cores = &set->resolver.catalog->cores;
	bool is_anywhere = !cpus || pmutab_cpuset_is_empty(cpus);
	bool is_confined = !is_anywhere && set->flags & PMUTAB_COUNTERS_CONFINED;

	if (cpus && pmutab_cpuset_copy(&set->cpus, cpus))
		return pmutab__no_memory(error);
	for (size_t i = 0; i < cores->count; i++) {
		struct pmutab_cpuset *own = &set->kind_cpus[i];
		int err = pmutab_cpuset_parse(own, cores->items[i].cpus ?: "", error);

		if (err)
			return err;
		if (!cores->items[i].cpus || is_anywhere || pmutab_cpuset_intersects(own, cpus))
			set->active_cores |= 1U << i;
		else if (!is_confined)
			set->spare_cores |= 1U << i;
		if (is_confined)
			pmutab_cpuset_and(own, cpus);
		set->kind_clocks[i] = NO_COUNTER;
	}
	return 0;
}

/* A dummy event on each of @cpus takes no counter, and is never multiplexed. */
static int add_dummy_clock(struct pmutab_counters *set, const struct pmutab_cpuset *cpus,
			   size_t *clock, struct pmutab_error *error)
{
	static const struct pmutab__pmu software = { .name = "software",
						     .type = PERF_TYPE_SOFTWARE };
	struct pmutab__target dummy;

	for (*clock = set->first_clock; *clock < set->nr_counters; ++*clock) {
		if (pmutab_cpuset_equal(&set->counters[*clock].cpus, cpus))
			return 0;
	}
	pmutab__target_init(&dummy, &software);
	dummy.attr.fields.config = PERF_COUNT_SW_DUMMY;
	dummy.attr.fields.exclude_kernel = dummy.attr.fields.exclude_hv = 1;
	return pmutab__add_counter(set, &dummy, cpus, error) ? 0 : -errno;
}

/*
 * Each fork() copies every event, so a dummy for each CPU would slow down a command that never goes
 * there. One pinned counter does as well, at the price of a counter on that kind.
 */
static int add_spare_clock(struct pmutab_counters *set, int kind, struct pmutab_error *error)
{
	const struct pmutab__pmu *pmu = &set->resolver.catalog->cores.items[kind];
	const struct pmutab_cpuset anywhere = PMUTAB_CPUSET_INIT;
	struct pmutab__counter *clock;
	struct pmutab__target cycles;

	pmutab__target_init(&cycles, pmu);
	cycles.attr.fields.type = PERF_TYPE_HARDWARE;
	cycles.attr.fields.config = PERF_COUNT_HW_CPU_CYCLES | (uint64_t)pmu->type << TYPE_SHIFT;
	cycles.attr.fields.pinned = 1;
	set->kind_clocks[kind] = set->nr_counters;
	clock = pmutab__add_counter(set, &cycles, &anywhere, error);
	if (!clock)
		return -errno;
	clock->is_spare = true;
	return 0;
}

/* A sole active kind needs none: it has all the time that the others do not. */
static int add_kind_clocks(struct pmutab_counters *set, struct pmutab_error *error)
{
	bool are_several = set->active_cores & (set->active_cores - 1);
	int err = 0;

	for (size_t i = 0; !err && i < set->resolver.catalog->cores.count; i++) {
		if (set->spare_cores >> i & 1)
			err = add_spare_clock(set, i, error);
		else if (set->active_cores >> i & 1 && are_several)
			err = add_dummy_clock(set, &set->kind_cpus[i], &set->kind_clocks[i], error);
	}
	return err;
}

int pmutab__add_clocks(struct pmutab_counters *set, struct pmutab_error *error)
{
	bool has_kinds = false;
	int err;

	set->first_clock = set->nr_counters;
	for (size_t i = 0; i < set->first_clock; i++)
		has_kinds |= set->counters[i].kind >= 0;
	err = has_kinds ? add_kind_clocks(set, error) : 0;

	for (size_t i = 0; !err && i < set->first_clock; i++) {
		const struct pmutab__counter *counter = &set->counters[i];
		size_t clock = NO_COUNTER;

		if (counter->kind >= 0)
			clock = set->kind_clocks[counter->kind];
		else if (counter->target.origin == ORIGIN_KERNEL &&
			 !pmutab__pmu_is_machine_wide(counter->target.pmu) &&
			 !pmutab_cpuset_is_empty(&counter->cpus))
			err = add_dummy_clock(set, &counter->cpus, &clock, error);
		set->counters[i].clock = clock;
	}
	return err;
}

static bool has_extended_type(const struct pmutab__counter *counter)
{
	const struct perf_event_attr *attr = &counter->target.attr.fields;

	return (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE) &&
	       counter->target.pmu->is_core && attr->config >> TYPE_SHIFT;
}

static const struct pmutab_cpuset *cpus_of_kind(const struct pmutab_counters *set,
						const struct pmutab__counter *counter)
{
	return &set->kind_cpus[counter->target.pmu - set->resolver.catalog->cores.items];
}

/*
 * Arm's drivers take the upper half only from Linux 6.6 on. Without it, an event for any CPU goes
 * to the first PMU, but one for a given CPU to that CPU's. So the group is opened on each of the
 * kind's.
 */
int pmutab__avoid_extended_types(struct pmutab_counters *set, const struct pmutab__counter *counter)
{
	union pmutab__attr attr = counter->opened_as;
	int fd;

	if (!has_extended_type(counter))
		return 0;
	attr.fields.config &= UINT32_MAX;
	fd = pmutab__perf_event_open(&attr.fields, 0,
				     pmutab_cpuset_next(cpus_of_kind(set, counter), -1), -1);
	if (fd < 0)
		return 0;
	close(fd);

	for (size_t i = 0; i < set->nr_counters; i++) {
		if (!has_extended_type(&set->counters[i]))
			continue;
		set->counters[i].target.attr.fields.config &= UINT32_MAX;
		for_each_member(member, set, set->counters[i].group) {
			if (pmutab_cpuset_is_empty(&member->cpus) &&
			    pmutab_cpuset_copy(&member->cpus, cpus_of_kind(set, member)))
				return -ENOMEM;
			pmutab_cpuset_and(&member->cpus, cpus_of_kind(set, member));
		}
	}
	return 1;
}
