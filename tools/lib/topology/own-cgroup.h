/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the caller's cgroups allow it, on this machine or under a sysroot. */
#ifndef PMUTAB_TOPOLOGY_OWN_CGROUP_H
#define PMUTAB_TOPOLOGY_OWN_CGROUP_H

#include "tools/lib/sysfs/sysfs.h"

#include <stdint.h>

/* The CPUs or, with "mems", the nodes of the caller's cpuset. Returns 0, or -ENOENT. */
int pmutab__read_own_cpuset(struct pmutab__sysfs *root, const char *what,
			    struct pmutab_cpuset *set);

/* The tightest quota of its cgroup and those above, in thousandths of a CPU; 0 for none. */
uint32_t pmutab__read_own_quota(struct pmutab__sysfs *root);

#endif
