// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Finding the cpuset that the caller is in: under cgroup v2, cgroup v1 or the cpuset filesystem. */
#include "tools/lib/cgroup/mounts.h"
#include "tools/lib/topology/survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The caller's path in the hierarchy that has the cpuset controller, to be freed; or NULL. */
static char *read_own_path(struct pmutab__sysfs *root)
{
	const char *path = NULL;
	char *copy = NULL;
	int version;

	if (!pmutab__sysfs_read(root, "proc/self/cpuset"))
		path = root->text;
	else if (!pmutab__sysfs_read(root, "proc/self/cgroup"))
		path = pmutab__own_cgroup(root->text, "cpuset", &version);
	if (path && !(copy = strdup(path)))
		root->failure = -ENOMEM;
	return copy;
}

static bool holds_cpusets(const struct pmutab__mount *mount)
{
	return pmutab__mount_cgroup_version(mount, "cpuset") || !strcmp(mount->type, "cpuset");
}

/* A cgroup without the controller has no such files, and is bound by its nearest ancestor's. */
static int read_upwards(struct pmutab__sysfs *root, const struct pmutab__mount *mount,
			const char *cgroup, const char *what, struct pmutab_cpuset *set)
{
	static const char names[][2][20] = {
		{ "cpuset.", ".effective" },
		{ "cpuset.effective_", "" },
		{ "effective_", "" },
		{ "cpuset.", "" },
		{ "", "" },
	};
	const char *path = pmutab__mount_path_to(mount, cgroup);
	int length;

	if (!path)
		return -ENOENT;
	for (length = strnlen(path, 4096);; length--) {
		for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
			if (!pmutab__sysfs_list(root, set, "%s/%.*s/%s%s%s", mount->point, length,
						path, names[i][0], what, names[i][1]) &&
			    !pmutab_cpuset_is_empty(set))
				return 0;
		while (length && path[length - 1] != '/')
			length--;
		if (!length)
			return -ENOENT;
	}
}

int pmutab__read_own_cpuset(struct pmutab__sysfs *root, const char *what, struct pmutab_cpuset *set)
{
	char *path = read_own_path(root), *mounts = NULL, *rest, *line;
	bool is_mountinfo = path && !pmutab__sysfs_read(root, "proc/self/mountinfo");
	struct pmutab__mount mount;
	int err = -ENOENT;

	if (path && (is_mountinfo || !pmutab__sysfs_read(root, "proc/mounts")) &&
	    !(mounts = strdup(root->text)))
		root->failure = -ENOMEM;
	for (rest = mounts; err && (line = strsep(&rest, "\n"));)
		if (pmutab__mount_parse(&mount, line, is_mountinfo) && holds_cpusets(&mount))
			err = read_upwards(root, &mount, path, what, set);
	free(mounts);
	free(path);
	return err;
}
