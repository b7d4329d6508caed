/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* How many CPUs this process can keep busy. */
#ifndef PMUTAB_GEN_OS_CPUS_H
#define PMUTAB_GEN_OS_CPUS_H

/* The lesser of the affinity mask's size and the cgroup quota; at least 1. */
unsigned int cpus_usable(void);

/*
 * The tightest quota of the process's cgroups and their ancestors, in CPUs rounded up, or
 * UINT_MAX. All paths are read below root, which is "" outside tests.
 */
unsigned int cpus_quota(const char *root);

#endif
