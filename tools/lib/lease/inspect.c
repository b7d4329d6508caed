// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What the kernel says of a lease, and of the cpusets beside it. */
#include "tools/lib/lease/lease.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/topology/online.h"

#include <string.h>

#define broken(why, ...) pmutab__fail(why, -EXDEV, __VA_ARGS__)

static int inspect_cgroup(const struct pmutab_lease_info *info, struct pmutab_error *why)
{
	SCOPED_CPUSET(effective);
	SCOPED_CGROUP(cgroup);
	int err = pmutab__cgroup_open(&cgroup, NULL, info->cgroup)
			  ?: pmutab__cgroup_effective(&cgroup, "cpus", &effective);

	if (err)
		return err == -ENOENT ? broken(why, "its cpuset was removed") : 0;
	if (info->enforcement == PMUTAB_ENFORCE_PARTITION) {
		if (!pmutab__cgroup_is_exclusive(&cgroup))
			return broken(why, "its partition has become '%s'", cgroup.fs.text);
		pmutab_cpuset_subtract(&effective, &info->idle);
	}
	if (!pmutab_cpuset_equal(&effective, &info->cpus))
		return broken(why, "its cpuset has come to have CPUs %s in place of %s",
			      BRIEF(&effective), BRIEF(&info->cpus));
	return 0;
}

int pmutab__inspect(const struct pmutab_lease_info *info, struct pmutab_error *why)
{
	SCOPED_CPUSET(online);
	SCOPED_CPUSET(lost);
	SCOPED_SYSFS(root);

	if (!pmutab__sysfs_open(&root, NULL, NULL) && !pmutab__online_cpus(&root, &online) &&
	    !pmutab_cpuset_copy(&lost, &info->cpus)) {
		pmutab_cpuset_subtract(&lost, &online);
		if (!pmutab_cpuset_is_empty(&lost))
			return broken(why, "CPU %s went offline", BRIEF(&lost));
	}
	return *info->cgroup ? inspect_cgroup(info, why) : 0;
}

struct siblings {
	const char *our_prefix;
	bool shared_too;
	struct pmutab_cpuset *foreign, *busy;
};

static int inspect_sibling(struct pmutab__cgroup *cgroup, const char *name, void *context)
{
	const struct siblings *siblings = context;
	bool is_ours = !strncmp(name, siblings->our_prefix, strlen(siblings->our_prefix));
	SCOPED_CPUSET(cpus);

	if (is_ours ? !pmutab__cgroup_is_populated(cgroup)
		    : !siblings->shared_too && !pmutab__cgroup_is_exclusive(cgroup))
		return 0;
	if (pmutab__cgroup_wanted(cgroup, "cpus", &cpus))
		return cgroup->fs.failure;
	return pmutab_cpuset_or(is_ours ? siblings->busy : siblings->foreign, &cpus);
}

int pmutab__inspect_siblings(const struct pmutab__store *store, const char *folder, bool shared_too,
			     struct pmutab_cpuset *foreign, struct pmutab_cpuset *busy)
{
	struct siblings siblings = { store->cgroup_prefix, shared_too, foreign, busy };
	SCOPED_CGROUP(parent);

	/* An exclusive cpuset has an exclusive parent, so no deeper one is missed. */
	if (!*folder || pmutab__cgroup_open(&parent, NULL, folder))
		return 0;
	return pmutab__cgroup_for_each_child(&parent, inspect_sibling, &siblings);
}
