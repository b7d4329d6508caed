// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Where a job's memory comes from. A job that is bound to a node is killed when that node is full,
 * whatever room the others have, so by default the lease's nodes are only preferred.
 */
#include "tools/lib/lease/lease.h"
#include "tools/lib/process/scoped.h"

#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* From <linux/mempolicy.h>, which is not with every libc. */
enum {
	POLICY_DEFAULT = 0,
	POLICY_PREFERRED = 1,
	POLICY_BIND = 2,
	POLICY_PREFERRED_MANY = 5,
	POLICY_MODE_BITS = 0xff, /* flags lie above these */
	POLICY_RELATIVE_NODES = 1 << 14
};

static int get_policy(struct pmutab__memory_policy *policy)
{
	if (syscall(SYS_get_mempolicy, &policy->mode, policy->nodes, 8 * sizeof(policy->nodes),
		    NULL, 0UL))
		return -errno;
	return 0;
}

static int set_policy(const struct pmutab__memory_policy *policy)
{
	/* This call takes one more than the number of bits. */
	if (syscall(SYS_set_mempolicy, policy->mode, policy->nodes, 8 * sizeof(policy->nodes) + 1))
		return -errno;
	return 0;
}

/* With relative numbers, node N of a policy is the Nth of the allowed ones, counted in a ring. */
static int narrow_to_policy(struct pmutab_cpuset *allowed, struct pmutab__memory_policy *policy)
{
	struct pmutab_cpuset named = PMUTAB_CPUSET_ON(policy->nodes);
	unsigned int count = pmutab_cpuset_count(allowed);
	SCOPED_CPUSET(meant);
	int number;

	pmutab_cpuset_for_each(number, &named) {
		int node = number;

		if (policy->mode & POLICY_RELATIVE_NODES && count) {
			node = pmutab_cpuset_next(allowed, -1);
			for (unsigned int skipped = 0; skipped < number % count; skipped++)
				node = pmutab_cpuset_next(allowed, node);
		}
		if (pmutab_cpuset_add(&meant, node))
			return -ENOMEM;
	}
	pmutab_cpuset_and(allowed, &meant);
	return 0;
}

int pmutab__plan_memory(struct pmutab_lease *lease, bool binds)
{
	struct pmutab_cpuset chosen = PMUTAB_CPUSET_ON(lease->policy.nodes);
	struct pmutab_lease_info *info = &lease->record.info;
	SCOPED_CPUSET(allowed);
	int former;

	get_policy(&lease->former_policy);
	former = lease->former_policy.mode & POLICY_MODE_BITS;
	/* A caller that has chosen a policy keeps it. */
	if (former != POLICY_DEFAULT && !binds)
		return 0;
	if (pmutab_topology_set(lease->topology, PMUTAB_ALLOWED_NODES, &allowed) ||
	    pmutab_topology_nodes_of(lease->topology, &info->cpus, &info->nodes) ||
	    (former == POLICY_BIND && narrow_to_policy(&allowed, &lease->former_policy)))
		return -ENOMEM;
	pmutab_cpuset_and(&info->nodes, &allowed);
	/* The CPUs' own nodes have no memory, or none for this caller. */
	if (pmutab_cpuset_is_empty(&info->nodes) && pmutab_cpuset_copy(&info->nodes, &allowed))
		return -ENOMEM;
	info->prefers_nodes = !binds;
	/* Among all nodes, the kernel's own choice is the nearest. */
	if (pmutab_cpuset_equal(&info->nodes, &allowed))
		return 0;
	if (binds)
		lease->policy.mode = POLICY_BIND;
	else if (pmutab_cpuset_count(&info->nodes) == 1)
		lease->policy.mode = POLICY_PREFERRED;
	else
		lease->policy.mode = POLICY_PREFERRED_MANY;
	return pmutab_cpuset_copy(&chosen, &info->nodes);
}

/*
 * A preference may be refused, by a kernel before 5.15 or a container's filter. The job then gets
 * the node of the CPU that it runs on, which is one of the lease's.
 */
int pmutab__enter_memory(const struct pmutab_lease *lease)
{
	struct pmutab__memory_policy now = { 0 };
	int err;

	if (lease->policy.mode == POLICY_DEFAULT)
		return 0;
	err = set_policy(&lease->policy) ?: get_policy(&now);
	if (lease->policy.mode != POLICY_BIND || lease->members_fd >= 0)
		return 0;
	if (!err &&
	    (now.mode != POLICY_BIND || memcmp(now.nodes, lease->policy.nodes, sizeof(now.nodes))))
		return -EXDEV;
	return err;
}

void pmutab__leave_memory(const struct pmutab_lease *lease)
{
	if (lease->policy.mode != POLICY_DEFAULT)
		set_policy(&lease->former_policy);
}
