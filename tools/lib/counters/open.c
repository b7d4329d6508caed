// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Opening the planned groups: whole, broken up, or not at all where another group serves. */
#include "tools/lib/counters/direct.h"
#include "tools/lib/process/task.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

void pmutab__close_counter(struct pmutab__counter *counter)
{
	while (counter->nr_fds--)
		if (counter->fds[counter->nr_fds] >= 0)
			close(counter->fds[counter->nr_fds]);
	counter->nr_fds = counter->nr_members = 0;
	free(counter->fds);
	counter->fds = NULL;
}

/* Without all its members, a thread's group would not read as the others do. */
static void drop_gone_threads(const struct pmutab__counter *member,
			      const struct pmutab__counter *leader)
{
	for (unsigned int i = 0; i < member->nr_fds; i++) {
		if (member->fds[i] < 0 && leader->fds[i] >= 0) {
			close(leader->fds[i]);
			leader->fds[i] = -1;
		}
	}
}

/* Fails with -ESRCH only if every thread is gone. */
static int open_everywhere(struct pmutab__counter *counter, const struct pmutab__pids *threads,
			   const struct pmutab__counter *leader)
{
	unsigned int count = (pmutab_cpuset_count(&counter->cpus) ?: 1) * threads->count;
	int cpu = -1, err = -ESRCH;

	counter->fds = calloc(count, sizeof(*counter->fds));
	if (!counter->fds)
		return -ENOMEM;
	for (unsigned int i = 0; i < count; i++) {
		int fd = -ESRCH;

		if (i % threads->count == 0)
			cpu = pmutab_cpuset_next(&counter->cpus, cpu);
		if (!leader || leader->fds[i] >= 0)
			fd = pmutab__perf_event_open(&counter->opened_as.fields,
						     threads->ids[i % threads->count], cpu,
						     leader ? leader->fds[i] : -1);
		/* That is the answer for a leader whose thread has ended. */
		if (fd == -ENODEV && leader && threads->count > 1)
			fd = -ESRCH;
		if (fd != -ESRCH)
			err = fd < 0 ? fd : 0;
		if (fd != -ESRCH && fd < 0)
			break;
		counter->fds[counter->nr_fds++] = fd < 0 ? -1 : fd;
	}
	if (err)
		pmutab__close_counter(counter);
	else if (leader)
		drop_gone_threads(counter, leader);
	return err;
}

/* The clocks run through the kernel's share whether or not it is excluded. */
static bool is_clock(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

static void complete_attr(const struct pmutab_counters *set, struct pmutab__counter *counter,
			  bool leads)
{
	bool follows_task = !pmutab__pmu_is_machine_wide(counter->target.pmu);
	struct perf_event_attr *fields = &counter->opened_as.fields;

	counter->opened_as = counter->target.attr;
	fields->read_format =
		PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	fields->inherit = follows_task && !set->is_for_regions;
	fields->disabled = leads;
	/* Even if we start it ourselves: Arm's driver would else leave it out of the group's size.
	 */
	fields->enable_on_exec = leads && follows_task;
	if (!leads)
		fields->pinned = fields->exclusive = 0;
	if (pmutab__direct_is_wanted(set, counter))
		fields->config1 |= DIRECT_CONFIG1;
}

static int open_counter(const struct pmutab_counters *set, struct pmutab__counter *counter,
			const struct pmutab__pids *threads, const struct pmutab__counter *leader)
{
	const struct pmutab__pids everybody = { &(pid_t){ -1 }, 1, 1 };
	const struct perf_event_attr *asked = &counter->target.attr.fields;
	struct perf_event_attr *fields = &counter->opened_as.fields;
	bool follows_task = !pmutab__pmu_is_machine_wide(counter->target.pmu);
	bool may_narrow = follows_task && !asked->exclude_user && !asked->exclude_kernel &&
			  !pmutab__is_all_in_kernel(asked);
	int err, refusal = 0;

	complete_attr(set, counter, !leader);
	while ((err = open_everywhere(counter, follows_task ? threads : &everybody, leader))) {
		if ((err == -EACCES || err == -EPERM) && may_narrow && !refusal) {
			refusal = err;
			fields->exclude_kernel = fields->exclude_hv = 1;
		} else if (err == -EOPNOTSUPP && fields->config1 != asked->config1) {
			/* A count of 64 bits may take two of Arm's counters, which only the kernel
			 * joins. */
			fields->config1 = asked->config1;
		} else if (err == -EOPNOTSUPP && !fields->exclude_guest && !fields->exclude_host) {
			/* Apple's PMU cannot count guests, and wants to be told so. */
			fields->exclude_guest = 1;
		} else {
			/* A PMU that cannot leave the kernel out is as good as forbidden. */
			return refusal && err == -EINVAL &&
					       pmutab__cannot_exclude(counter->target.pmu)
				       ? refusal
				       : err;
		}
	}
	counter->user_only = refusal && !is_clock(fields);
	return 0;
}

struct opening {
	struct pmutab_counters *set;
	const struct pmutab__pids *threads;
	bool is_broken_up, lacks_room;
	struct pmutab__counter *leader;
};

/* Returns -EAGAIN if the plan has changed, -ESRCH or -ENOMEM; else 0, opened or not. */
static int open_member(struct opening *opening, struct pmutab__counter *counter)
{
	struct pmutab__counter *leader =
		opening->is_broken_up && !counter->needs_slots ? NULL : opening->leader;
	struct pmutab_counters *set = opening->set;
	int err = open_counter(set, counter, opening->threads, leader), changed;

	if (err == -ESRCH || err == -ENOMEM)
		return err;
	if (err == -ENOENT && (changed = pmutab__avoid_extended_types(set, counter)))
		return changed < 0 ? changed : -EAGAIN;
	if (!err) {
		opening->leader = opening->leader ?: counter;
		leader = leader ?: counter;
		counter->leader = leader - set->counters;
		counter->member = leader->nr_members++;
		pmutab__set_outcome(&counter->outcome, PMUTAB_RESULT_NOT_COUNTED,
				    "it has not been read");
		return 0;
	}
	if (!leader || counter->needs_slots || open_counter(set, counter, opening->threads, NULL)) {
		pmutab__explain_refusal(set, counter, err);
		return 0;
	}

	/* It opens alone, so the group is too much for the PMU. */
	pmutab__close_counter(counter);
	pmutab__set_outcome(
		&counter->outcome, PMUTAB_RESULT_NOT_COUNTED,
		"PMU '%s' has no room for it in its group; split the group, or add ':W'",
		counter->target.pmu->name);
	opening->lacks_room = true;
	return 0;
}

static int open_members(struct opening *opening, size_t group)
{
	int err = 0;

	for (int slots = 1; slots >= 0; slots--) {
		for_each_member(member, opening->set, group) {
			if (!err && member->same_as == NO_COUNTER && member->is_slots == slots)
				err = open_member(opening, member);
		}
	}
	return err;
}

static int open_group(struct pmutab_counters *set, size_t group, const struct pmutab__pids *threads)
{
	struct pmutab__counter *first = &set->counters[group];
	struct opening opening = { .set = set, .threads = threads };
	int err = open_members(&opening, group);

	first->fitness = opening.lacks_room ? DOES_NOT_FIT : FITS;
	if (!err && !opening.lacks_room && opening.leader && opening.leader->nr_members > 1 &&
	    first->target.pmu->is_core && (first->is_weak || first->is_host))
		first->fitness = pmutab__try_group(set, opening.leader);
	if (err || first->fitness != DOES_NOT_FIT || !first->is_weak)
		return err;
	/* All of it, not just the surplus: a group that fills the PMU starves beside a watchdog. */
	for_each_member(member, set, group)
		pmutab__close_counter(member);
	opening = (struct opening){ .set = set, .threads = threads, .is_broken_up = true };
	return open_members(&opening, group);
}

/* Whether @host, whose open group has @host_size events, is as sure of a turn as @guest would be.
 */
static bool may_share(const struct pmutab__counter *host, unsigned int host_size,
		      const struct pmutab__counter *guest, unsigned int guest_size)
{
	/* A host that was broken up still serves a lone event. */
	if (host_size == 1)
		return guest_size == 1;
	if (host->fitness == MAY_FIT)
		return guest_size == host_size || (host->is_weak && guest->is_weak);
	return host->fitness == FITS;
}

/* Takes the group's counts from its host, if it may. */
static bool share_group(struct pmutab_counters *set, size_t group)
{
	size_t host = set->counters[group].host;
	unsigned int size = 0, host_size = 0;

	for_each_member(member, set, group) {
		size_t twin = pmutab__find_twin(set, member, host);

		if (twin == NO_COUNTER || !set->counters[twin].nr_fds)
			return false;
		host_size = set->counters[set->counters[twin].leader].nr_members;
		size += member->same_as == NO_COUNTER;
	}
	if (!may_share(&set->counters[host], host_size, &set->counters[group], size))
		return false;
	for_each_member(member, set, group)
		member->stand_in = pmutab__find_twin(set, member, host);
	return true;
}

void pmutab__close_counters(struct pmutab_counters *set)
{
	set->is_attached = false;
	for (size_t i = set->nr_counters; i--;) {
		struct pmutab__counter *counter = &set->counters[i];

		pmutab__close_counter(counter);
		counter->stand_in = counter->same_as == NO_COUNTER ? i : counter->same_as;
		counter->due_ns = NAN;
		counter->is_starved = false;
		pmutab__set_outcome(&counter->outcome, PMUTAB_RESULT_NOT_COUNTED,
				    "it has not been read");
	}
}

int pmutab__open_counters(struct pmutab_counters *set, const struct pmutab__pids *threads)
{
	int err = 0;

	pmutab__close_counters(set);
	set->nr_threads = threads->count;
	for (int hosted = 0; hosted < 2; hosted++) {
		for (size_t i = 0; !err && i < set->nr_counters; i++) {
			const struct pmutab__counter *counter = &set->counters[i];

			if (counter->group == i && counter->target.origin == ORIGIN_KERNEL &&
			    (counter->host != NO_COUNTER) == hosted &&
			    !(hosted && share_group(set, i)))
				err = open_group(set, i, threads);
		}
	}
	return err == -EAGAIN ? pmutab__open_counters(set, threads) : err;
}
