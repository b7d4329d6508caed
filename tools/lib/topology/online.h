/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Which CPUs are online, by the kernel's numbers.
 *
 * In a container, lxcfs may stand in for three files. Its cpu/online is the container's cpuset, or
 * a mere count from 0. Its proc/cpuinfo and proc/stat have only the container's CPUs, and may
 * number them from 0. Affinities, cpusets and the rest of sysfs keep the kernel's numbers.
 */
#ifndef PMUTAB_TOPOLOGY_ONLINE_H
#define PMUTAB_TOPOLOGY_ONLINE_H

#include "tools/lib/sysfs/sysfs.h"

struct pmutab__online {
	struct pmutab_cpuset cpus; /* of the whole machine */
	struct pmutab_cpuset own; /* the container's, if cpu/online is lxcfs's; else the same */
	bool is_count; /* cpu/online is only a count */
	bool is_unlisted; /* cpu/online is of no use, so the CPUs' folders were asked */
};

/* Returns 0, -ENOENT if sysfs has no CPU, or the reader's failure. Release @online in any case. */
int pmutab__online_read(struct pmutab__sysfs *root, struct pmutab__online *online);
void pmutab__online_release(struct pmutab__online *online);

/* The machine's CPUs alone. */
int pmutab__online_cpus(struct pmutab__sysfs *root, struct pmutab_cpuset *cpus);

/*
 * For a file of proc/ whose @count entries are numbered from 0: replaces @cpus by the CPUs that
 * they stand for, in order. That is more than @count if lxcfs has cut the file down to a quota.
 */
int pmutab__online_behind(struct pmutab__sysfs *root, const char *file, unsigned int count,
			  struct pmutab_cpuset *cpus);

/* A list in the status file of @process, such as "Cpus_allowed_list". */
int pmutab__read_status(struct pmutab__sysfs *root, const char *process, const char *key,
			struct pmutab_cpuset *set);

#endif
