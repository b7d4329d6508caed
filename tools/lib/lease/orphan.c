// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Finds a job that has lost its holder, has no cgroup, and has closed the lock that it inherited,
 * as daemons and sudo do. Only /proc can then tell that it runs on.
 */
#include "tools/lib/lease/survey.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define VARIABLE "PMUTAB_LEASE="

/* Whether its environment names a lease, and if so whether that is @id. Others' cannot be read. */
static bool names_a_lease(pid_t pid, const char *id, bool *is_this_one)
{
	char path[32], *entry = NULL;
	bool found = false;
	size_t size = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/environ", pid);
	file = fopen(path, "re");
	if (!file)
		return false;
	while (!found && getdelim(&entry, &size, '\0', file) > 0)
		found = !strncmp(entry, VARIABLE, strlen(VARIABLE));
	*is_this_one = found && !strcmp(entry + strlen(VARIABLE), id);
	free(entry);
	fclose(file);
	return found;
}

/* Anybody can see this much: the owner's process, on the very CPUs of the lease. */
static bool is_pinned_to(const struct pmutab__record *record, pid_t pid)
{
	SCOPED_CPUSET(affinity);
	struct stat status;
	char path[32];

	snprintf(path, sizeof(path), "/proc/%d", pid);
	return record->pins && !stat(path, &status) && status.st_uid == record->info.uid &&
	       !pmutab__get_affinity(pid, &affinity) &&
	       pmutab_cpuset_equal(&affinity, &record->info.cpus);
}

static bool is_of_job(struct pmutab__sysfs *root, const struct pmutab__record *record, pid_t pid)
{
	struct pmutab__task task = { 0 };
	bool is_named;

	/* Zombies and the kernel's threads have no memory. */
	if (pmutab__task_read(root, pid, &task) || !task.resident_pages ||
	    task.start_ticks < record->start_ticks)
		return false;
	if (pid == (pid_t)record->job_pid && task.start_ticks == record->job_start_ticks)
		return true;
	if (names_a_lease(pid, record->info.id, &is_named))
		return is_named;
	return task.start_ticks >= record->job_start_ticks && is_pinned_to(record, pid);
}

bool pmutab__job_runs_on(const struct pmutab__record *record)
{
	struct pmutab__pids all = { 0 };
	bool found = false;
	SCOPED_SYSFS(root);

	if (pmutab__sysfs_open(&root, NULL, NULL))
		return false;
	/* A daemon that forks and exits between the listing and the look is in the next listing. */
	for (int round = 0; !found && round < 2; round++) {
		all.count = 0;
		pmutab__list_processes(&root, &all);
		for (size_t i = all.count; !found && i--;)
			found = is_of_job(&root, record, all.ids[i]);
	}
	free(all.ids);
	return found;
}
