// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Confining a job to its lease, and reading back that it is. */
#include "tools/lib/base/retry.h"
#include "tools/lib/base/text.h"
#include "tools/lib/cgroup/partition.h"
#include "tools/lib/cgroup/teardown.h"
#include "tools/lib/lease/lease.h"
#include "tools/lib/lease/settle.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Sets the cpuset's "cpus" or "mems". The kernel silently gives less, or the parent's instead. */
static int set_list(struct pmutab__cgroup *cgroup, const char *what,
		    const struct pmutab_cpuset *set, struct pmutab_error *error)
{
	char *list = pmutab_cpuset_string(set), file[32];
	SCOPED_CPUSET(effective);
	int err;

	snprintf(file, sizeof(file), "%s%s", cgroup->prefix, what);
	err = list ? pmutab__cgroup_write(cgroup, file, list) : -ENOMEM;
	free(list);
	err = err ?: pmutab__cgroup_effective(cgroup, what, &effective);
	if (err)
		return pmutab__fail_errno(error, err, "cannot set %s to %s", file, BRIEF(set));
	if (!pmutab_cpuset_equal(&effective, set))
		return pmutab__fail(error, -EOPNOTSUPP, "%s was set to %s, and reads back as %s",
				    file, BRIEF(set), BRIEF(&effective));
	return 0;
}

/* Unless memory is bound, the cpuset has every node that the caller and its parent both have. */
static int find_mems(const struct pmutab_lease *lease, struct pmutab__cgroup *parent,
		     struct pmutab_cpuset *mems)
{
	const struct pmutab_lease_info *info = &lease->record.info;
	SCOPED_CPUSET(allowed);

	if (!info->prefers_nodes && !pmutab_cpuset_is_empty(&info->nodes))
		return pmutab_cpuset_copy(mems, &info->nodes);
	if (pmutab_topology_set(lease->topology, PMUTAB_ALLOWED_NODES, &allowed))
		return -ENOMEM;
	pmutab__cgroup_effective(parent, "mems", mems);
	if (!pmutab_cpuset_is_empty(&allowed))
		pmutab_cpuset_and(mems, &allowed);
	return 0;
}

static int fill_cpuset(struct pmutab_lease *lease, struct pmutab__cgroup *parent,
		       struct pmutab__cgroup *cgroup, struct pmutab_error *error)
{
	struct pmutab_lease_info *info = &lease->record.info;
	bool is_partition = info->enforcement == PMUTAB_ENFORCE_PARTITION;
	SCOPED_CPUSET(cpus);
	SCOPED_CPUSET(mems);
	int err;

	/* A partition keeps others off the idle neighbours too, and affinity keeps the job off. */
	if (pmutab_cpuset_copy(&cpus, &info->cpus) ||
	    (is_partition && pmutab_cpuset_or(&cpus, &info->idle)))
		return pmutab__no_memory(error);
	if (find_mems(lease, parent, &mems))
		return pmutab__no_memory(error);
	err = set_list(cgroup, "cpus", &cpus, error) ?: set_list(cgroup, "mems", &mems, error);
	if (!err && is_partition)
		err = pmutab__partition_make(parent, cgroup, error);
	if (err)
		return err;
	/* Moving one thread, where that is possible, spares a wait for an RCU grace period. */
	lease->members_fd = openat(cgroup->fs.dir, cgroup->version == 1 ? "tasks" : "cgroup.procs",
				   O_WRONLY | O_CLOEXEC);
	return lease->members_fd < 0
		       ? pmutab__fail_errno(error, -errno, "cannot join %s", info->cgroup)
		       : 0;
}

static int make_cpuset(struct pmutab_lease *lease, struct pmutab_error *error)
{
	const char *path = lease->record.info.cgroup, *name = strrchr(path, '/') + 1;
	SCOPED_CPUSET(isolated);
	SCOPED_CGROUP(parent);
	SCOPED_CGROUP(cgroup);
	int err;

	if (pmutab_topology_set(lease->topology, PMUTAB_ISOLATED, &isolated))
		return pmutab__no_memory(error);
	err = pmutab__place_prepare(&lease->place, &isolated, &parent, error);
	if (err)
		return err;
	/* Whatever the umask, other users must be able to see whether it is populated. */
	if (mkdirat(parent.fs.dir, name, 0755) || fchmodat(parent.fs.dir, name, 0755, 0))
		return pmutab__fail_errno(error, -errno, "cannot make %s", path);
	err = pmutab__cgroup_open(&cgroup, &parent, name);
	if (err)
		return pmutab__fail_errno(error, err, "cannot open %s", path);
	return fill_cpuset(lease, &parent, &cgroup, error);
}

int pmutab__enforce(struct pmutab_lease *lease, bool may_fall_back, struct pmutab_error *error)
{
	struct pmutab_lease_info *info = &lease->record.info;
	struct pmutab_error why;
	int err;

	if (pmutab__get_affinity(0, &lease->former_affinity) ||
	    pmutab__get_affinity(0, &lease->read_back))
		return pmutab__fail_errno(error, -errno, "cannot read the caller's affinity");
	if (*info->cgroup && make_cpuset(lease, &why)) {
		if (!pmutab__cgroup_tear_down(info->cgroup, info->uid, TEARDOWN_TIMEOUT_MS, NULL))
			*info->cgroup = '\0';
		if (!may_fall_back || *info->cgroup)
			return pmutab__fail(error, -EOPNOTSUPP, "cannot make a %s: %s",
					    pmutab_enforcement_name(info->enforcement),
					    why.message);
		info->enforcement = PMUTAB_ENFORCE_AFFINITY;
		SET_TEXT(info->fallback, why.message);
	}
	lease->record.pins = !pmutab_cpuset_equal(&lease->former_affinity, &info->cpus);
	lease->record.ready = true;
	err = pmutab__store_save(lease->record_fd, &lease->record);
	return err ? pmutab__fail_errno(error, err, "cannot write to the ledger %s",
					lease->store.path)
		   : 0;
}

int pmutab_lease_enter(struct pmutab_lease *lease)
{
	const struct pmutab_cpuset *cpus = &lease->record.info.cpus;
	int err;

	lease->is_entered = true;
	/* The cgroup first: joining one overwrites the affinity. */
	if (fcntl(lease->job_fd, F_SETFD, 0) ||
	    (lease->members_fd >= 0 && UNINTERRUPTED(write(lease->members_fd, "0", 1)) < 0))
		return -errno;
	/* The set has been read into before, so it does not grow now. */
	err = pmutab__set_affinity(0, cpus) ?: pmutab__get_affinity(0, &lease->read_back);
	if (err)
		return err;
	if (!pmutab_cpuset_equal(&lease->read_back, cpus))
		return -EXDEV;
	return pmutab__enter_memory(lease);
}

void pmutab__leave(struct pmutab_lease *lease)
{
	SCOPED_CGROUP(home);

	if (lease->members_fd >= 0 && lease->place.is_own_scope)
		pmutab__place_step_down(&lease->place);
	else if (lease->members_fd >= 0 && !pmutab__cgroup_open(&home, NULL, lease->hierarchy.own))
		pmutab__cgroup_write(&home, "cgroup.procs", "0");
	pmutab__leave_memory(lease);
}
