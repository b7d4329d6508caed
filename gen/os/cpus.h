/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* How many CPUs this process can keep busy, and which its workers get. */
#ifndef PMUTAB_GEN_OS_CPUS_H
#define PMUTAB_GEN_OS_CPUS_H

#include <sys/types.h>

/* The lesser of the affinity mask's size and the cgroup quota; at least 1. */
unsigned int cpus_usable(void);

/*
 * The tightest quota of the process's cgroups and their ancestors, in CPUs rounded up, or
 * UINT_MAX. All paths are read below root, which is "" outside tests.
 */
unsigned int cpus_quota(const char *root);

/*
 * Deals this process's other CPUs among so many workers, and keeps one of them to its hand. A
 * scheduler may leave a new process beside its parent for longer than a whole run takes.
 */
void cpus_deal(pid_t worker, unsigned int number, unsigned int workers);

#endif
