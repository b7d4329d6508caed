/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Turning a cpuset of cgroup v2 into a partition and back, without harm to other processes. */
#ifndef PMUTAB_CGROUP_PARTITION_H
#define PMUTAB_CGROUP_PARTITION_H

#include "tools/lib/cgroup/cgroup.h"

/* Fails with -EOPNOTSUPP and the reason if the partition would be unsafe, or is not valid. */
int pmutab__partition_make(struct pmutab__cgroup *parent, struct pmutab__cgroup *cgroup,
			   struct pmutab_error *error);
/* Does nothing to a cgroup that is no partition. */
int pmutab__partition_dissolve(struct pmutab__cgroup *parent, struct pmutab__cgroup *cgroup);
/* After a change whose maker died in the middle: takes unpinned tasks off the isolated CPUs. */
void pmutab__partition_mend(struct pmutab__cgroup *parent, struct pmutab__cgroup *cgroup);

#endif
