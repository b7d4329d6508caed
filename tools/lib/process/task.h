/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Other processes and threads, as /proc and the scheduler show them. @root reads from "/". */
#ifndef PMUTAB_PROCESS_TASK_H
#define PMUTAB_PROCESS_TASK_H

#include "tools/lib/sysfs/sysfs.h"

#include <stdint.h>
#include <sys/types.h>

struct pmutab__task {
	char state; /* 'R', 'S', 'T', 'Z', ... */
	pid_t parent;
	int cpu; /* where it last ran */
	uint64_t start_ticks; /* since boot: with the pid, it names one process for ever */
	uint64_t resident_pages;
	bool ignores_children; /* SIGCHLD, so the kernel throws their usage away */
};

int pmutab__task_read(struct pmutab__sysfs *root, pid_t tid, struct pmutab__task *task);
/* Of all its threads, and of the children that it has waited for. Changes nothing if it is gone. */
void pmutab__process_times(struct pmutab__sysfs *root, pid_t pid, uint64_t *user_ns,
			   uint64_t *system_ns);

/* How often its present threads have been given a CPU. 0 if the kernel does not tell. */
uint64_t pmutab__process_switches(struct pmutab__sysfs *root, pid_t pid);

/* Sends a signal, but only to a child of ours: /proc may be that of another pid namespace. */
bool pmutab__signal_child(pid_t pid, int number);

int pmutab__get_affinity(pid_t tid, struct pmutab_cpuset *cpus);
/* Safe between fork() and exec. */
int pmutab__set_affinity(pid_t tid, const struct pmutab_cpuset *cpus);

/* All zeros is empty; free() @ids. The calls below append, and fail only with -ENOMEM. */
struct pmutab__pids {
	pid_t *ids;
	size_t count, capacity;
};

/* The numbers in @text, which white space separates. */
int pmutab__pids_parse(struct pmutab__pids *pids, const char *text);
int pmutab__pids_add(struct pmutab__pids *pids, pid_t pid);
void pmutab__pids_sort(struct pmutab__pids *pids);
bool pmutab__sorted_pids_have(const struct pmutab__pids *pids, pid_t pid);

int pmutab__list_processes(struct pmutab__sysfs *root, struct pmutab__pids *pids);
int pmutab__list_threads(struct pmutab__sysfs *root, pid_t pid, struct pmutab__pids *tids);
int pmutab__list_children(struct pmutab__sysfs *root, pid_t pid, struct pmutab__pids *pids);

#endif
