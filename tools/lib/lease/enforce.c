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
#include <sys/syscall.h>
#include <unistd.h>

/* From <linux/mempolicy.h>, which is not with every libc. */
enum {
	POLICY_DEFAULT = 0,
	POLICY_BIND = 2
};

static int get_policy(struct pmutab__memory_policy *policy)
{
	return syscall(SYS_get_mempolicy, &policy->mode, policy->nodes, 8 * sizeof(policy->nodes),
		       NULL, 0UL)
		       ? -errno
		       : 0;
}

static int set_policy(const struct pmutab__memory_policy *policy)
{
	/* This call takes one more than the number of bits. */
	return syscall(SYS_set_mempolicy, policy->mode, policy->nodes,
		       8 * sizeof(policy->nodes) + 1)
		       ? -errno
		       : 0;
}

int pmutab__plan_memory(struct pmutab_lease *lease)
{
	struct pmutab_cpuset former = PMUTAB_CPUSET_ON(lease->former_policy.nodes);
	struct pmutab_cpuset bound = PMUTAB_CPUSET_ON(lease->policy.nodes);
	struct pmutab_lease_info *info = &lease->record.info;
	SCOPED_CPUSET(allowed);

	if (pmutab_topology_set(lease->topology, PMUTAB_ALLOWED_NODES, &allowed) ||
	    pmutab_topology_nodes_of(lease->topology, &info->cpus, &info->nodes))
		return -ENOMEM;
	/* A caller that has chosen another policy, such as interleaving, keeps it. */
	if (!get_policy(&lease->former_policy))
		lease->binds_memory = lease->former_policy.mode == POLICY_DEFAULT ||
				      lease->former_policy.mode == POLICY_BIND;
	if (lease->former_policy.mode == POLICY_BIND)
		pmutab_cpuset_and(&allowed, &former);
	pmutab_cpuset_and(&info->nodes, &allowed);
	/* The CPUs' own nodes have no memory, or none for this caller. */
	if ((pmutab_cpuset_is_empty(&info->nodes) || lease->former_policy.mode > POLICY_BIND) &&
	    pmutab_cpuset_copy(&info->nodes, &allowed))
		return -ENOMEM;
	lease->must_bind = !pmutab_cpuset_equal(&info->nodes, &allowed);
	lease->policy.mode = POLICY_BIND;
	if (pmutab_cpuset_is_empty(&info->nodes) || pmutab_cpuset_copy(&bound, &info->nodes))
		lease->binds_memory = false;
	return 0;
}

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

static int fill_cpuset(struct pmutab_lease *lease, struct pmutab__cgroup *parent,
		       struct pmutab__cgroup *cgroup, struct pmutab_error *error)
{
	struct pmutab_lease_info *info = &lease->record.info;
	bool is_partition = info->enforcement == PMUTAB_ENFORCE_PARTITION;
	SCOPED_CPUSET(cpus);
	int err;

	/* A partition keeps others off the idle neighbours too, and affinity keeps the job off. */
	if (pmutab_cpuset_copy(&cpus, &info->cpus) ||
	    (is_partition && pmutab_cpuset_or(&cpus, &info->idle)))
		return pmutab__no_memory(error);
	if (pmutab_cpuset_is_empty(&info->nodes))
		pmutab__cgroup_effective(parent, "mems", &info->nodes);
	err = set_list(cgroup, "cpus", &cpus, error)
		      ?: set_list(cgroup, "mems", &info->nodes, error);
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
	if (!*info->cgroup && !lease->binds_memory)
		pmutab_cpuset_clear(&info->nodes);
	lease->record.ready = true;
	err = pmutab__store_save(lease->record_fd, &lease->record);
	return err ? pmutab__fail_errno(error, err, "cannot write to the ledger %s",
					lease->store.path)
		   : 0;
}

static int bind_memory(const struct pmutab_lease *lease)
{
	struct pmutab__memory_policy now = { 0 };
	int err = set_policy(&lease->policy) ?: get_policy(&now);

	if (!err &&
	    (now.mode != POLICY_BIND || memcmp(now.nodes, lease->policy.nodes, sizeof(now.nodes))))
		err = -EXDEV;
	return lease->must_bind && lease->members_fd < 0 ? err : 0;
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
	return lease->binds_memory ? bind_memory(lease) : 0;
}

void pmutab__leave(struct pmutab_lease *lease)
{
	SCOPED_CGROUP(home);

	if (lease->members_fd >= 0 && lease->place.is_own_scope)
		pmutab__place_step_down(&lease->place);
	else if (lease->members_fd >= 0 && !pmutab__cgroup_open(&home, NULL, lease->hierarchy.own))
		pmutab__cgroup_write(&home, "cgroup.procs", "0");
	if (lease->binds_memory)
		set_policy(&lease->former_policy);
}
