// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Finding the online CPUs, also where lxcfs hides or renumbers them. */
#include "tools/lib/topology/online.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/topology/own-cgroup.h"

#include <string.h>

#define CPUS "sys/devices/system/cpu"

/* Lets the reader remember that a call on a set ran out of memory. */
static int checked(struct pmutab__sysfs *root, int err)
{
	if (err == -ENOMEM)
		root->failure = err;
	return err;
}

int pmutab__read_status(struct pmutab__sysfs *root, const char *process, const char *key,
			struct pmutab_cpuset *set)
{
	char *list;

	if (pmutab__sysfs_read(root, "proc/%s/status", process) ||
	    !(list = strstr(root->text, key)) || !(list = strchr(list, ':')))
		return -ENOENT;
	list[strcspn(list, "\n")] = '\0';
	return checked(root, pmutab_cpuset_parse(set, list + 1, NULL));
}

/* lxcfs goes by the container's first process. The caller may have been confined further. */
static bool read_container(struct pmutab__sysfs *root, struct pmutab_cpuset *cpus)
{
	SCOPED_CPUSET(first);

	if (pmutab__read_status(root, "self", "Cpus_allowed_list", cpus) &&
	    pmutab__read_own_cpuset(root, "cpus", cpus))
		return false;
	if (!pmutab__read_status(root, "1", "Cpus_allowed_list", &first) &&
	    pmutab_cpuset_is_subset(cpus, &first))
		checked(root, pmutab_cpuset_copy(cpus, &first));
	return true;
}

static bool counts_from_zero(const struct pmutab_cpuset *set)
{
	return (int)pmutab_cpuset_count(set) == pmutab_cpuset_last(set) + 1;
}

/* A CPU that cannot be unplugged has no "online" file. */
static void read_folders(struct pmutab__sysfs *root, struct pmutab_cpuset *cpus)
{
	SCOPED_SYSFS(folder);
	long long is_online;
	int cpu;

	pmutab_cpuset_clear(cpus);
	if (!pmutab__sysfs_enter(&folder, root, CPUS))
		pmutab__sysfs_numbered(&folder, cpus, "cpu");
	pmutab_cpuset_for_each(cpu, cpus)
		if (!pmutab__sysfs_number(&folder, &is_online, "cpu%d/online", cpu) && !is_online)
			pmutab_cpuset_remove(cpus, cpu);
	root->failure = root->failure ?: folder.failure;
}

/* The online CPUs by the files that lxcfs leaves alone. */
static void read_unmasked(struct pmutab__sysfs *root, struct pmutab_cpuset *cpus)
{
	SCOPED_CPUSET(offline);

	if (!pmutab__sysfs_list(root, cpus, CPUS "/present") &&
	    !pmutab__sysfs_list(root, &offline, CPUS "/offline"))
		pmutab_cpuset_subtract(cpus, &offline);
	else
		read_folders(root, cpus);
}

/* Takes both sets as cpu/online gave them. A recording that has no caller is taken at its word. */
static void unmask(struct pmutab__sysfs *root, struct pmutab__online *online)
{
	SCOPED_CPUSET(container);
	SCOPED_CPUSET(all);

	if (!read_container(root, &container))
		return;
	read_unmasked(root, &all);
	if (pmutab_cpuset_is_subset(&all, &online->own) ||
	    !pmutab_cpuset_intersects(&all, &container))
		return;
	pmutab_cpuset_and(&container, &all);
	online->is_count = (counts_from_zero(&online->own) &&
			    !pmutab_cpuset_is_subset(&container, &online->own)) ||
			   !pmutab_cpuset_intersects(&container, &online->own);
	if (online->is_count)
		checked(root, pmutab_cpuset_copy(&online->own, &container));
	pmutab_cpuset_and(&online->own, &all);
	checked(root, pmutab_cpuset_copy(&online->cpus, &all));
}

int pmutab__online_read(struct pmutab__sysfs *root, struct pmutab__online *online)
{
	*online = (struct pmutab__online){ 0 };
	online->is_unlisted = pmutab__sysfs_list(root, &online->cpus, CPUS "/online") ||
			      pmutab_cpuset_is_empty(&online->cpus);
	if (online->is_unlisted)
		read_folders(root, &online->cpus);
	checked(root, pmutab_cpuset_copy(&online->own, &online->cpus));
	if (!online->is_unlisted && !pmutab__sysfs_is_native(root, CPUS "/online"))
		unmask(root, online);
	return root->failure ?: pmutab_cpuset_is_empty(&online->cpus) ? -ENOENT : 0;
}

void pmutab__online_release(struct pmutab__online *online)
{
	pmutab_cpuset_release(&online->cpus);
	pmutab_cpuset_release(&online->own);
}

int pmutab__online_cpus(struct pmutab__sysfs *root, struct pmutab_cpuset *cpus)
{
	struct pmutab__online online;
	int err = pmutab__online_read(root, &online) ?: pmutab_cpuset_copy(cpus, &online.cpus);

	pmutab__online_release(&online);
	return err;
}

int pmutab__online_behind(struct pmutab__sysfs *root, const char *file, unsigned int count,
			  struct pmutab_cpuset *cpus)
{
	struct pmutab__online online = { 0 };
	SCOPED_CPUSET(container);

	if (!pmutab__sysfs_is_native(root, file) && !pmutab__online_read(root, &online) &&
	    pmutab_cpuset_count(&online.own) > count && read_container(root, &container)) {
		/* Some containers get lxcfs's proc/ and the kernel's cpu/online. */
		pmutab_cpuset_and(&container, &online.own);
		if (pmutab_cpuset_count(&container) >= count)
			pmutab_cpuset_and(&online.own, &container);
	}
	pmutab_cpuset_clear(cpus);
	if (pmutab_cpuset_count(&online.own) >= count)
		checked(root, pmutab_cpuset_copy(cpus, &online.own));
	else
		checked(root, pmutab_cpuset_add_range(cpus, 0, count - 1));
	pmutab__online_release(&online);
	return root->failure;
}
