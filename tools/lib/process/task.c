// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Reading /proc/PID, and affinities. */
#include "tools/lib/process/task.h"
#include "tools/lib/cpuset/cpuset.h"
#include "tools/lib/process/clock.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Fields of /proc/PID/stat, numbered as in proc(5). */
enum {
	STAT_STATE = 3,
	STAT_PARENT = 4,
	STAT_TIMES = 14,
	STAT_START = 22,
	STAT_RESIDENT = 24,
	STAT_IGNORED = 33,
	STAT_CPU = 39
};

int pmutab__task_read(struct pmutab__sysfs *root, pid_t tid, struct pmutab__task *task)
{
	/* The process's own stat would sum up all its threads. */
	int err = pmutab__sysfs_read(root, "proc/%d/task/%d/stat", tid, tid);
	/* The name, before the last parenthesis, may hold anything. */
	const char *at = err ? NULL : strrchr(root->text, ')');

	for (int field = STAT_STATE; at && (at = strchr(at, ' ')); field++) {
		at++;
		if (field == STAT_STATE) {
			task->state = *at;
		} else if (field == STAT_PARENT) {
			task->parent = strtol(at, NULL, 10);
		} else if (field == STAT_START) {
			task->start_ticks = strtoull(at, NULL, 10);
		} else if (field == STAT_RESIDENT) {
			task->resident_pages = strtoull(at, NULL, 10);
		} else if (field == STAT_IGNORED) {
			task->ignores_children = strtoull(at, NULL, 10) >> (SIGCHLD - 1) & 1;
		} else if (field == STAT_CPU) {
			task->cpu = strtol(at, NULL, 10);
			return 0;
		}
	}
	return err ?: -EINVAL;
}

void pmutab__process_times(struct pmutab__sysfs *root, pid_t pid, uint64_t *user_ns,
			   uint64_t *system_ns)
{
	char *at = pmutab__sysfs_read(root, "proc/%d/stat", pid) ? NULL : strrchr(root->text, ')');
	uint64_t tick_ns = NS_PER_S / sysconf(_SC_CLK_TCK);

	for (int field = STAT_STATE; at && field <= STAT_TIMES; field++)
		at = strchr(at + 1, ' ');
	if (!at)
		return;
	*user_ns = strtoull(at, &at, 10) * tick_ns;
	*system_ns = strtoull(at, &at, 10) * tick_ns;
	*user_ns += strtoull(at, &at, 10) * tick_ns;
	*system_ns += strtoull(at, &at, 10) * tick_ns;
}

uint64_t pmutab__process_switches(struct pmutab__sysfs *root, pid_t pid)
{
	struct pmutab__pids threads = { 0 };
	uint64_t switches = 0;

	pmutab__list_threads(root, pid, &threads);
	for (size_t i = 0; i < threads.count; i++) {
		const char *last_field = NULL;

		if (!pmutab__sysfs_read(root, "proc/%d/task/%d/schedstat", pid, threads.ids[i]))
			last_field = strrchr(root->text, ' ');
		if (last_field)
			switches += strtoull(last_field, NULL, 10);
	}
	free(threads.ids);
	return switches;
}

bool pmutab__signal_child(pid_t pid, int number)
{
	siginfo_t child;

	return !waitid(P_PID, pid, &child, WEXITED | WNOHANG | WNOWAIT) && !kill(pid, number);
}

int pmutab__get_affinity(pid_t tid, struct pmutab_cpuset *cpus)
{
	/* The kernel refuses a mask that is shorter than its own, and does not say how long that
	 * is. */
	for (unsigned int bits = 256;; bits *= 4) {
		int err = pmutab__cpuset_reserve(cpus, bits - 1);

		if (err)
			return err;
		if (!sched_getaffinity(tid, cpus->nr_words * sizeof(long),
				       (cpu_set_t *)cpus->words))
			return 0;
		if (errno != EINVAL)
			return -errno;
	}
}

int pmutab__set_affinity(pid_t tid, const struct pmutab_cpuset *cpus)
{
	if (!cpus->nr_words)
		return -EINVAL;
	if (sched_setaffinity(tid, cpus->nr_words * sizeof(long), (const cpu_set_t *)cpus->words))
		return -errno;
	return 0;
}

int pmutab__pids_add(struct pmutab__pids *pids, pid_t pid)
{
	if (pids->count == pids->capacity) {
		size_t capacity = 2 * pids->capacity + 16;
		pid_t *ids = reallocarray(pids->ids, capacity, sizeof(*ids));

		if (!ids)
			return -ENOMEM;
		pids->ids = ids;
		pids->capacity = capacity;
	}
	pids->ids[pids->count++] = pid;
	return 0;
}

int pmutab__pids_parse(struct pmutab__pids *pids, const char *text)
{
	for (;;) {
		char *end;
		long pid = strtol(text, &end, 10);

		if (end == text)
			return 0;
		/*
		 * A process of another pid namespace shows as 0, which kill() takes for our group.
		 */
		if (pid > 0 && pmutab__pids_add(pids, pid))
			return -ENOMEM;
		text = end;
	}
}

static int compare_ids(const void *a, const void *b)
{
	return *(const pid_t *)a - *(const pid_t *)b;
}

void pmutab__pids_sort(struct pmutab__pids *pids)
{
	if (pids->count)
		qsort(pids->ids, pids->count, sizeof(pid_t), compare_ids);
}

bool pmutab__sorted_pids_have(const struct pmutab__pids *pids, pid_t pid)
{
	return pids->count && bsearch(&pid, pids->ids, pids->count, sizeof(pid_t), compare_ids);
}

static int list_numbered(DIR *dir, struct pmutab__pids *pids)
{
	const struct dirent *entry;
	int err = 0;

	if (!dir)
		return 0;
	while (!err && (entry = readdir(dir)))
		err = pmutab__pids_parse(pids, entry->d_name);
	closedir(dir);
	return err;
}

int pmutab__list_processes(struct pmutab__sysfs *root, struct pmutab__pids *pids)
{
	return list_numbered(pmutab__sysfs_dir(root, "proc"), pids);
}

int pmutab__list_threads(struct pmutab__sysfs *root, pid_t pid, struct pmutab__pids *tids)
{
	return list_numbered(pmutab__sysfs_dir(root, "proc/%d/task", pid), tids);
}

/* For kernels without CONFIG_PROC_CHILDREN. */
static int search_children(struct pmutab__sysfs *root, pid_t pid, struct pmutab__pids *pids)
{
	struct pmutab__pids all = { 0 };
	int err = pmutab__list_processes(root, &all);
	struct pmutab__task task = { 0 };

	for (size_t i = 0; !err && i < all.count; i++)
		if (!pmutab__task_read(root, all.ids[i], &task) && task.parent == pid)
			err = pmutab__pids_add(pids, all.ids[i]);
	free(all.ids);
	return err;
}

int pmutab__list_children(struct pmutab__sysfs *root, pid_t pid, struct pmutab__pids *pids)
{
	struct pmutab__pids threads = { 0 };
	int err;

	if (!pmutab__sysfs_exists(root, "proc/thread-self/children"))
		return search_children(root, pid, pids);
	err = pmutab__list_threads(root, pid, &threads);
	for (size_t i = 0; !err && i < threads.count; i++)
		if (!pmutab__sysfs_read(root, "proc/%d/task/%d/children", pid, threads.ids[i]))
			err = pmutab__pids_parse(pids, root->text);
	free(threads.ids);
	return err;
}
