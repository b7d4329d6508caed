// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The kernel holds a new group only against an empty PMU. Whether it also fits beside a watchdog,
 * or other machine-wide counters, is tried on the calling thread.
 */
#include "tools/lib/counters/plan.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define TRIES 4

static bool has_pinned_rival(const struct pmutab_counters *set,
			     const struct pmutab__counter *leader)
{
	for (size_t i = 0; i < set->nr_counters; i++) {
		const struct pmutab__counter *other = &set->counters[i];

		if (other->target.pmu == leader->target.pmu && other->group != leader->group &&
		    other->target.attr.fields.pinned)
			return true;
	}
	return false;
}

static int open_for_trial(const struct pmutab__counter *counter, int cpu, int leader)
{
	union pmutab__attr attr = counter->opened_as;

	attr.fields.inherit = 0;
	return pmutab__perf_event_open(&attr.fields, 0, cpu, leader);
}

static enum pmutab__fitness try_once(const struct pmutab_counters *set,
				     const struct pmutab__counter *leader)
{
	int cpu = sched_getcpu(), fds[LARGEST_GROUP], count = 0;
	uint64_t block[BLOCK_COUNTS + LARGEST_GROUP] = { 0 };
	enum pmutab__fitness fitness = MAY_FIT;

	fds[count++] = open_for_trial(leader, cpu, -1);
	for_each_member(member, set, leader->group) {
		if (fds[count - 1] >= 0 && member != leader && member->nr_fds)
			fds[count++] = open_for_trial(member, cpu, fds[0]);
	}
	if (fds[count - 1] >= 0) {
		ioctl(fds[0], PERF_EVENT_IOC_ENABLE, 0);
		if (read(fds[0], block, sizeof(block)) >= 0 && sched_getcpu() == cpu)
			fitness = block[BLOCK_RUNNING] ? FITS : DOES_NOT_FIT;
	}
	while (count--) {
		if (fds[count] >= 0)
			close(fds[count]);
	}
	return fitness;
}

/* A trial shows nothing if the thread is moved to another CPU meanwhile. */
static enum pmutab__fitness try_here(const struct pmutab_counters *set,
				     const struct pmutab__counter *leader)
{
	enum pmutab__fitness fitness = MAY_FIT;

	for (int tries = 0; fitness == MAY_FIT && tries < TRIES; tries++)
		fitness = try_once(set, leader);
	return fitness;
}

enum pmutab__fitness pmutab__try_group(const struct pmutab_counters *set,
				       const struct pmutab__counter *leader)
{
	enum pmutab__fitness fitness;
	SCOPED_CPUSET(former);
	SCOPED_CPUSET(kind);

	if (leader->nr_members > LARGEST_GROUP || has_pinned_rival(set, leader) ||
	    pmutab_cpuset_parse(&kind, leader->target.pmu->cpus ?: "", NULL))
		return MAY_FIT;
	if (pmutab_cpuset_is_empty(&kind) || pmutab_cpuset_has(&kind, sched_getcpu()))
		return try_here(set, leader);

	/* The thread visits that kind of core, but only on the command's own CPUs. */
	if (!pmutab_cpuset_is_empty(&set->cpus))
		pmutab_cpuset_and(&kind, &set->cpus);
	if (pmutab_cpuset_is_empty(&kind) || pmutab__get_affinity(0, &former) ||
	    pmutab__set_affinity(0, &kind))
		return MAY_FIT;
	fitness = try_here(set, leader);
	pmutab__set_affinity(0, &former);
	return fitness;
}
