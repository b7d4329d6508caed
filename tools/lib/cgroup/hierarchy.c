// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Finding the caller's cgroup in the file system. */
#include "tools/lib/cgroup/hierarchy.h"
#include "tools/lib/process/scoped.h"

#include <stdio.h>
#include <string.h>

void pmutab__hierarchy_parse(struct pmutab__hierarchy *hierarchy, const char *controller,
			     char *cgroups, char *mounts)
{
	int version;
	const char *own = pmutab__own_cgroup(cgroups, controller, &version);

	*hierarchy = (struct pmutab__hierarchy){ 0 };
	/* A path that starts with "/.." lies outside our cgroup namespace. */
	if (!own || pmutab__path_is_within(own, "/.."))
		return;
	for (char *line; (line = strsep(&mounts, "\n"));) {
		struct pmutab__mount mount;
		const char *below;

		if (!pmutab__mount_parse(&mount, line, true) ||
		    pmutab__mount_cgroup_version(&mount, controller) != version)
			continue;
		below = pmutab__mount_path_to(&mount, own);
		if (!below || strlen(mount.point) + strlen(own) >= CGROUP_PATH_SIZE)
			continue;
		/* The last wins: it may have been mounted over the others. */
		hierarchy->version = version;
		snprintf(hierarchy->mount, CGROUP_PATH_SIZE, "%s", mount.point);
		snprintf(hierarchy->own, CGROUP_PATH_SIZE, "%s%s", mount.point, below);
	}
}

int pmutab__hierarchy_find(struct pmutab__hierarchy *hierarchy, const char *controller)
{
	SCOPED_SYSFS(cgroups);
	SCOPED_SYSFS(mounts);

	*hierarchy = (struct pmutab__hierarchy){ 0 };
	if (!pmutab__sysfs_open(&cgroups, "/proc/self", NULL) &&
	    !pmutab__sysfs_enter(&mounts, &cgroups, ".") &&
	    !pmutab__sysfs_read(&cgroups, "cgroup") && !pmutab__sysfs_read(&mounts, "mountinfo"))
		pmutab__hierarchy_parse(hierarchy, controller, cgroups.text, mounts.text);
	return cgroups.failure ?: mounts.failure;
}

int pmutab__hierarchy_permitted(const struct pmutab__hierarchy *hierarchy,
				struct pmutab_cpuset *cpus)
{
	char path[CGROUP_PATH_SIZE], *slash;

	/* On v2, a cgroup without the controller is bound by the nearest ancestor that has it. */
	memcpy(path, hierarchy->own, sizeof(path));
	while (hierarchy->version && pmutab__path_is_within(path, hierarchy->mount)) {
		SCOPED_CGROUP(cgroup);
		int err = pmutab__cgroup_open(&cgroup, NULL, path)
				  ?: pmutab__cgroup_effective(&cgroup, "cpus", cpus);

		slash = strrchr(path, '/');
		if (err != -ENOENT || !slash)
			return err;
		*slash = '\0';
	}
	return -ENOENT;
}
