// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * What outlives the command may still be writing its output, as "tee" or "gzip" does. So it gets
 * time to finish, then SIGTERM, and only then SIGKILL.
 */
#include "tools/lib/job/job.h"
#include "tools/lib/process/clock.h"
#include "tools/lib/process/task.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define KILLING_NS (10 * NS_PER_S) /* then a process is taken to be beyond killing */
#define LOOK_PERIOD_NS (20 * NS_PER_MS)

static bool holds_lock(const struct pmutab_job *job, pid_t pid)
{
	struct stat ours, theirs;
	char path[64];

	if (!job->lease)
		return false;
	snprintf(path, sizeof(path), "proc/%d/fd/%d", pid, job->lease->job_fd);
	return !fstat(job->lease->job_fd, &ours) && !fstatat(job->root.dir, path, &theirs, 0) &&
	       ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

/*
 * Only our own children, whose pids stay theirs until we reap them. Theirs then become ours. Each
 * gets the signal once, and is added to @told. Returns whether there are any.
 */
static bool signal_stragglers(struct pmutab_job *job, int number, struct pmutab__pids *told)
{
	struct pmutab__pids children = { 0 };
	bool found;

	if (pmutab__attend_children(job) == -ECHILD)
		return false;
	found = job->has_backlog;
	pmutab__list_children(&job->root, getpid(), &children);
	for (size_t i = 0; i < children.count; i++) {
		pid_t pid = children.ids[i];
		bool is_new = number && !pmutab__sorted_pids_have(told, pid);

		if ((job->had_children && !holds_lock(job, pid)) ||
		    !pmutab__signal_child(pid, is_new || number == SIGKILL ? number : 0))
			continue;
		found = true;
		if (is_new && !pmutab__pids_add(told, pid))
			pmutab__pids_sort(told);
	}
	free(children.ids);
	return found;
}

/* Returns whether some are left at the end of that time. Signal 0 only waits. */
static bool outlast(struct pmutab_job *job, int number, uint64_t ns, struct pmutab__pids *told)
{
	uint64_t started = now_ns();

	while (signal_stragglers(job, number, told)) {
		if (now_ns() - started >= ns || (!number && job->usage.interrupt))
			return true;
		pmutab__attend(job, job->signals, LOOK_PERIOD_NS);
	}
	return false;
}

void pmutab__end_stragglers(struct pmutab_job *job)
{
	uint64_t grace_ns = job->options.grace_ns ?: PMUTAB_DEFAULT_GRACE_NS;
	struct pmutab__pids told = { 0 };

	if (outlast(job, 0, job->usage.timed_out ? 0 : grace_ns, &told) &&
	    outlast(job, SIGTERM, TERMINATING_NS, &told))
		outlast(job, SIGKILL, KILLING_NS, &told);
	job->usage.stragglers = told.count;
	free(told.ids);
}
