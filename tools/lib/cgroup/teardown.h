/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Emptying and removing a cgroup. */
#ifndef PMUTAB_CGROUP_TEARDOWN_H
#define PMUTAB_CGROUP_TEARDOWN_H

#include "tools/lib/cgroup/cgroup.h"

/*
 * Opens the cgroup at @path and its @parent, if the cgroup belongs to @owner. Fails with -ENOENT if
 * it is gone, and with -EPERM if it is somebody else's or no cgroup.
 */
int pmutab__cgroup_open_owned(struct pmutab__cgroup *parent, struct pmutab__cgroup *cgroup,
			      const char *path, uid_t owner);

/*
 * Kills what runs in that cgroup, waits up to @timeout_ms for it to die, and removes it with its
 * descendants. Succeeds if it is gone already. A cgroup that is not @owner's is not touched.
 */
int pmutab__cgroup_tear_down(const char *path, uid_t owner, unsigned int timeout_ms,
			     struct pmutab_error *error);

#endif
