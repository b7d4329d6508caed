// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Opening the planned counters, and saying why the kernel refused one. */
#include "tools/lib/counters/plan.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

/* How often an attach starts again, because a thread was born during it. */
#define ATTACH_TRIES 5

void pmutab__close_counter(struct pmutab__counter *counter)
{
	while (counter->nr_fds--)
		if (counter->fds[counter->nr_fds] >= 0)
			close(counter->fds[counter->nr_fds]);
	counter->nr_fds = 0;
	free(counter->fds);
	counter->fds = NULL;
}

/* Fails with -ESRCH only if every thread is gone. */
static int open_everywhere(struct pmutab__counter *counter, union pmutab__attr attr,
			   const struct pmutab__pids *threads, const struct pmutab__counter *leader)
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
			fd = pmutab__perf_event_open(&attr.fields, threads->ids[i % threads->count],
						     cpu, leader ? leader->fds[i] : -1);
		if (fd != -ESRCH)
			err = fd < 0 ? fd : 0;
		if (fd != -ESRCH && fd < 0)
			break;
		counter->fds[counter->nr_fds++] = fd < 0 ? -1 : fd;
	}
	if (err)
		pmutab__close_counter(counter);
	return err;
}

/* These happen inside the kernel, so without its share they would be a false zero. */
static bool is_all_in_kernel(const struct perf_event_attr *attr)
{
	const uint64_t cgroup_switches = 11;

	return attr->type == PERF_TYPE_TRACEPOINT ||
	       (attr->type == PERF_TYPE_SOFTWARE &&
		(attr->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
		 attr->config == PERF_COUNT_SW_CPU_MIGRATIONS || attr->config == cgroup_switches));
}

/* The clocks run through the kernel's share whether or not it is excluded. */
static bool is_clock(const struct perf_event_attr *attr)
{
	return attr->type == PERF_TYPE_SOFTWARE && (attr->config == PERF_COUNT_SW_CPU_CLOCK ||
						    attr->config == PERF_COUNT_SW_TASK_CLOCK);
}

static int open_counter(const struct pmutab_counters *set, struct pmutab__counter *counter,
			const struct pmutab__pids *threads, const struct pmutab__counter *leader)
{
	const struct pmutab__pids everybody = { &(pid_t){ -1 }, 1, 1 };
	union pmutab__attr attr = counter->target.attr;
	struct perf_event_attr *fields = &attr.fields;
	bool follows_task = !pmutab__pmu_is_machine_wide(counter->target.pmu);
	bool may_narrow = follows_task && !fields->exclude_user && !fields->exclude_kernel &&
			  !is_all_in_kernel(fields);
	int err, refusal = 0;

	fields->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	fields->inherit = follows_task;
	fields->disabled = fields->enable_on_exec = follows_task && !leader && !set->start_at_once;
	if (leader)
		fields->pinned = fields->exclusive = 0;

	while ((err = open_everywhere(counter, attr, follows_task ? threads : &everybody,
				      leader))) {
		if ((err == -EACCES || err == -EPERM) && may_narrow && !refusal) {
			refusal = err;
			fields->exclude_kernel = fields->exclude_hv = 1;
		} else if (err == -EOPNOTSUPP && !fields->exclude_guest && !fields->exclude_host) {
			/* Apple's PMU cannot count guests, and wants to be told so. */
			fields->exclude_guest = 1;
		} else {
			/* A PMU that cannot leave the kernel out is as good as forbidden. */
			return refusal && err == -EINVAL && !counter->target.pmu->is_core ? refusal
											  : err;
		}
	}
	counter->user_only = refusal && !is_clock(fields);
	return 0;
}

static void explain_refusal(const struct pmutab_counters *set, struct pmutab__counter *counter)
{
	const struct pmutab__pmu *pmu = counter->target.pmu;
	long long level = pmutab__kernel_setting(set, "perf_event_paranoid", 2);
	const struct perf_event_attr *attr = &counter->target.attr.fields;
	bool needs_kernel = attr->exclude_user ||
			    (!attr->exclude_kernel && is_all_in_kernel(attr)) ||
			    (!pmu->is_core && attr->type >= PERF_TYPE_MAX);
	int needed = pmutab__pmu_is_machine_wide(pmu) ? 0 : needs_kernel ? 1 : 2;

	if (level > needed)
		pmutab__set_outcome(
			&counter->outcome, PMUTAB_RESULT_FORBIDDEN,
			"it needs CAP_PERFMON, or kernel.perf_event_paranoid at %d or less, not %lld",
			needed, level);
	else
		pmutab__set_outcome(
			&counter->outcome, PMUTAB_RESULT_FORBIDDEN,
			"perf_event_open() is denied, as by a container's seccomp filter or a security module");
}

static void explain(const struct pmutab_counters *set, struct pmutab__counter *counter, int err)
{
	const enum pmutab_result_status unsupported = PMUTAB_RESULT_UNSUPPORTED;
	const struct pmutab__pmu *pmu = counter->target.pmu;
	struct pmutab__outcome *outcome = &counter->outcome;

	if (pmu->is_absent) {
		pmutab__set_outcome(outcome, unsupported, NO_CORE_PMU);
	} else if (err == -EACCES || err == -EPERM) {
		explain_refusal(set, counter);
	} else if (err == -ENOSYS) {
		pmutab__set_outcome(outcome, unsupported, "the kernel has no perf_event_open()");
	} else if (err == -ENOENT || err == -EOPNOTSUPP || err == -ENODEV) {
		pmutab__set_outcome(outcome, unsupported, "PMU '%s' cannot count it", pmu->name);
	} else if (err == -EMFILE || err == -ENFILE) {
		pmutab__set_outcome(outcome, PMUTAB_RESULT_NOT_COUNTED,
				    "too many files are open; see 'ulimit -n'");
	} else if (err == -EBUSY) {
		pmutab__set_outcome(outcome, PMUTAB_RESULT_NOT_COUNTED,
				    "another program holds PMU '%s' for itself", pmu->name);
	} else {
		errno = -err;
		pmutab__set_outcome(outcome, unsupported, "PMU '%s' refused it: %m", pmu->name);
	}
}

struct opening {
	struct pmutab_counters *set;
	const struct pmutab__pids *threads;
	bool is_broken_up;
	const struct pmutab__counter *leader;
};

/* Returns -ENOSPC if the group should be broken up, -ESRCH or -ENOMEM; else 0, opened or not. */
static int open_member(struct opening *opening, struct pmutab__counter *counter)
{
	const struct pmutab__counter *leader = opening->leader;
	int err;

	if (opening->is_broken_up && !counter->needs_slots)
		leader = NULL;
	err = open_counter(opening->set, counter, opening->threads, leader);
	if (err == -ESRCH || err == -ENOMEM)
		return err;
	if (!err) {
		opening->leader = opening->leader ?: counter;
		pmutab__set_outcome(&counter->outcome, PMUTAB_RESULT_NOT_COUNTED,
				    "it has not been read");
		return 0;
	}
	if (!leader || counter->needs_slots ||
	    open_counter(opening->set, counter, opening->threads, NULL)) {
		explain(opening->set, counter, err);
		return 0;
	}

	/* It opens alone, so the group is too much for the PMU. */
	pmutab__close_counter(counter);
	pmutab__set_outcome(
		&counter->outcome, PMUTAB_RESULT_NOT_COUNTED,
		"PMU '%s' has no room for it in its group; split the group, or add ':W'",
		counter->target.pmu->name);
	return counter->is_weak ? -ENOSPC : 0;
}

static int open_members(struct opening *opening, size_t group)
{
	struct pmutab_counters *set = opening->set;
	int err = 0;

	for (int slots = 1; slots >= 0; slots--) {
		for (size_t i = group; !err && i < set->counters[group].group_end; i++) {
			struct pmutab__counter *counter = &set->counters[i];

			if (counter->group == group && counter->same_as == NO_COUNTER &&
			    counter->is_slots == slots)
				err = open_member(opening, counter);
		}
	}
	return err;
}

static int open_group(struct pmutab_counters *set, size_t group, const struct pmutab__pids *threads)
{
	struct opening opening = { .set = set, .threads = threads };
	int err = open_members(&opening, group);

	if (err != -ENOSPC)
		return err;
	/* All of it, not just the surplus: a group that fills the PMU starves beside a watchdog. */
	for (size_t i = set->counters[group].group_end; i-- > group;) {
		if (set->counters[i].group == group)
			pmutab__close_counter(&set->counters[i]);
	}
	opening = (struct opening){ .set = set, .threads = threads, .is_broken_up = true };
	return open_members(&opening, group);
}

static void close_all(struct pmutab_counters *set)
{
	set->is_attached = false;
	for (size_t i = set->nr_counters; i--;) {
		pmutab__close_counter(&set->counters[i]);
		pmutab__set_outcome(&set->counters[i].outcome, PMUTAB_RESULT_NOT_COUNTED,
				    "it has not been read");
	}
}

/* In order. The id of a thread that leads no process stands for that thread alone. */
static int list_threads(pid_t pid, struct pmutab__pids *threads)
{
	SCOPED_SYSFS(root);
	int err = 0;

	threads->count = 0;
	if (pid && (!syscall(SYS_tgkill, pid, pid, 0) || errno == EPERM) &&
	    !pmutab__sysfs_open(&root, NULL, NULL))
		err = pmutab__list_threads(&root, pid, threads);
	pmutab__pids_sort(threads);
	/* /proc may be absent, or another pid namespace's. */
	if (!err && !pmutab__sorted_pids_have(threads, pid)) {
		threads->count = 0;
		err = pmutab__pids_add(threads, pid);
	}
	return err;
}

static int open_all(struct pmutab_counters *set, const struct pmutab__pids *threads)
{
	int err = 0;

	close_all(set);
	set->nr_threads = threads->count;
	for (size_t i = 0; !err && i < set->nr_counters; i++) {
		if (set->counters[i].group == i && set->counters[i].target.origin == ORIGIN_KERNEL)
			err = open_group(set, i, threads);
	}
	return err;
}

/* A thread that is born meanwhile may have inherited some of the counters, and not others. */
static int open_on_process(struct pmutab_counters *set, pid_t pid)
{
	struct pmutab__pids before = { 0 }, after = { 0 };
	bool is_settled = false;
	int err = 0;

	for (int tries = 0; !err && !is_settled && tries < ATTACH_TRIES; tries++) {
		err = list_threads(pid, &before) ?: open_all(set, &before) ?: list_threads(pid, &after);
		is_settled = true;
		for (size_t i = 0; i < after.count; i++)
			is_settled &= pmutab__sorted_pids_have(&before, after.ids[i]);
	}
	free(before.ids);
	free(after.ids);
	return err;
}

int pmutab_counters_attach(struct pmutab_counters *set, pid_t pid, struct pmutab_error *error)
{
	int err = pid < 0 ? -ESRCH : open_on_process(set, pid);

	if (err) {
		close_all(set);
		pmutab__update_results(set, NULL);
		return pmutab__fail_errno(error, err, "cannot count in process %d", (int)pid);
	}
	set->is_attached = true;
	return pmutab__update_results(set, error);
}
