// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Putting a set of counters on the threads of a process, and starting them. */
#include "tools/lib/counters/plan.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* How often an attach starts again, because a thread was born during it. */
#define ATTACH_TRIES 5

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

/* A thread that is born meanwhile may have inherited some of the counters, and not others. */
static int open_on_process(struct pmutab_counters *set, pid_t pid)
{
	struct pmutab__pids before = { 0 }, after = { 0 };
	bool is_settled = false;
	int err = 0;

	for (int tries = 0; !err && !is_settled && tries < ATTACH_TRIES; tries++) {
		err = list_threads(pid, &before) ?: pmutab__open_counters(set, &before) ?: list_threads(pid, &after);
		is_settled = true;
		for (size_t i = 0; i < after.count; i++)
			is_settled &= pmutab__sorted_pids_have(&before, after.ids[i]);
	}
	free(before.ids);
	free(after.ids);
	return err;
}

static int lay_out_reading(struct pmutab_counters *set)
{
	size_t size = 0;

	for (size_t i = 0; i < set->nr_counters; i++) {
		struct pmutab__counter *counter = &set->counters[i];

		counter->block = size;
		if (is_leader(counter))
			size += (size_t)count_blocks(set, counter) *
				(BLOCK_COUNTS + counter->nr_members);
	}
	free(set->reading);
	set->reading = calloc(2 * size + 1, sizeof(*set->reading));
	set->reading_size = size;
	return set->reading ? 0 : -ENOMEM;
}

/* Only now, so that a group's members start at one instant, and none counts the others' opening. */
static void start_counters(const struct pmutab_counters *set)
{
	for (size_t i = 0; i < set->nr_counters; i++) {
		const struct pmutab__counter *counter = &set->counters[i];

		if (!is_leader(counter) ||
		    (!set->start_at_once && counter->opened_as.fields.enable_on_exec))
			continue;
		for (unsigned int k = 0; k < counter->nr_fds; k++) {
			if (counter->fds[k] >= 0)
				ioctl(counter->fds[k], PERF_EVENT_IOC_ENABLE, 0);
		}
	}
}

int pmutab_counters_attach(struct pmutab_counters *set, pid_t pid, struct pmutab_error *error)
{
	int err = pid < 0 ? -ESRCH : open_on_process(set, pid) ?: lay_out_reading(set);

	if (err) {
		pmutab__close_counters(set);
		pmutab__update_results(set);
		return pmutab__fail_errno(error, err, "cannot count in process %d", (int)pid);
	}
	set->is_attached = true;
	pmutab__update_results(set);
	start_counters(set);
	return 0;
}
