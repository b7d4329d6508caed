// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The caller's cpuset and CPU quota: under cgroup v2, cgroup v1 or the cpuset filesystem. */
#include "tools/lib/topology/own-cgroup.h"
#include "tools/lib/cgroup/mounts.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* In thousandths. No machine has so many CPUs, so such a quota limits nothing. */
#define QUOTA_LIMIT 65536000
#define FIRST_NAMESPACE 0xEFFFFFFBU /* its inode: CGROUP_NS_INIT_INO of <linux/nsfs.h> */

/* A walk from the caller's cgroup up to the highest that is mounted. */
struct walk {
	struct pmutab__sysfs *root;
	const char *controller;
	/* Returns true to end the walk. */
	bool (*visit)(const struct walk *walk, const char *folder);
	void *result;
	const char *what;
	int version; /* of the controller's hierarchy; 0 if that is not known */
};

static char *keep(struct pmutab__sysfs *root, const char *text)
{
	char *copy = text ? strdup(text) : NULL;

	if (text && !copy)
		root->failure = -ENOMEM;
	return copy;
}

/* The caller's path in the hierarchy that has the controller, to be freed; or NULL. */
static char *read_own_path(struct walk *walk)
{
	struct pmutab__sysfs *root = walk->root;
	const char *path = NULL;

	if (!strcmp(walk->controller, "cpuset") && !pmutab__sysfs_read(root, "proc/self/cpuset"))
		path = root->text;
	else if (!pmutab__sysfs_read(root, "proc/self/cgroup"))
		path = pmutab__own_cgroup(root->text, walk->controller, &walk->version);
	/* A path that starts with "/.." lies outside our cgroup namespace. */
	return path && !pmutab__path_is_within(path, "/..") ? keep(root, path) : NULL;
}

static bool has_controller(const struct walk *walk, const struct pmutab__mount *mount)
{
	int version = pmutab__mount_cgroup_version(mount, walk->controller);

	if (!version)
		return !strcmp(mount->type, walk->controller);
	return !walk->version || version == walk->version;
}

static bool walk_mount(const struct walk *walk, const struct pmutab__mount *mount,
		       const char *cgroup)
{
	const char *path = pmutab__mount_path_to(mount, cgroup);
	char folder[PATH_MAX], *slash;

	if (!path ||
	    snprintf(folder, sizeof(folder), "%s%s", mount->point, path) >= (int)sizeof(folder))
		return false;
	while (!walk->visit(walk, folder)) {
		slash = strrchr(folder + strlen(mount->point), '/');
		if (!slash)
			return false;
		*slash = '\0';
	}
	return true;
}

/* In a container, "/" is only the top of its namespace. */
static bool is_true_root(const struct pmutab__sysfs *root, const char *path)
{
	struct stat own;

	return root->live && !strcmp(path, "/") &&
	       !fstatat(root->dir, "proc/self/ns/cgroup", &own, 0) && own.st_ino == FIRST_NAMESPACE;
}

/* Returns whether a visit ended the walk. */
static bool walk_upwards(struct walk *walk)
{
	struct pmutab__sysfs *root = walk->root;
	char *path = read_own_path(walk), *mounts = NULL, *rest, *line;
	bool is_mountinfo, has_ended = false;
	struct pmutab__mount mount;

	/* The true root has no quota, and the list of mounts is the dearest file of all. */
	if (path && !walk->what && is_true_root(root, path)) {
		free(path);
		return false;
	}
	is_mountinfo = path && !pmutab__sysfs_read(root, "proc/self/mountinfo");
	if (path && (is_mountinfo || !pmutab__sysfs_read(root, "proc/mounts")))
		mounts = keep(root, root->text);
	for (rest = mounts; !has_ended && (line = strsep(&rest, "\n"));)
		if (pmutab__mount_parse(&mount, line, is_mountinfo) && has_controller(walk, &mount))
			has_ended = walk_mount(walk, &mount, path);
	free(mounts);
	free(path);
	return has_ended;
}

/* A cgroup without the controller has no such files, and is bound by its nearest ancestor's. */
static bool read_cpuset(const struct walk *walk, const char *folder)
{
	static const char names[][2][20] = {
		{ "cpuset.", ".effective" },
		{ "cpuset.effective_", "" },
		{ "effective_", "" },
		{ "cpuset.", "" },
		{ "", "" },
	};

	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		if (!pmutab__sysfs_list(walk->root, walk->result, "%s/%s%s%s", folder, names[i][0],
					walk->what, names[i][1]) &&
		    !pmutab_cpuset_is_empty(walk->result))
			return true;
	return false;
}

int pmutab__read_own_cpuset(struct pmutab__sysfs *root, const char *what, struct pmutab_cpuset *set)
{
	struct walk walk = { root, "cpuset", read_cpuset, .result = set, .what = what };

	return walk_upwards(&walk) ? 0 : -ENOENT;
}

/* No quota is "max" on v2, and -1 on v1. */
static bool read_quota(const struct walk *walk, const char *folder)
{
	struct pmutab__sysfs *root = walk->root;
	uint32_t *tightest = walk->result;
	long long quota = 0, period = 0;
	double thousandths;
	char *end;

	if (walk->version == 1) {
		if (!pmutab__sysfs_number(root, &quota, "%s/cpu.cfs_quota_us", folder) && quota > 0)
			pmutab__sysfs_number(root, &period, "%s/cpu.cfs_period_us", folder);
	} else if (!pmutab__sysfs_read(root, "%s/cpu.max", folder)) {
		quota = strtoll(root->text, &end, 10);
		period = strtoll(end, NULL, 10);
	}
	if (quota <= 0 || period <= 0)
		return false;
	thousandths = 1000.0 * quota / period + 0.5;
	if (thousandths < (*tightest ?: QUOTA_LIMIT))
		*tightest = (uint32_t)thousandths ?: 1;
	return false;
}

uint32_t pmutab__read_own_quota(struct pmutab__sysfs *root)
{
	uint32_t tightest = 0;
	struct walk walk = { root, "cpu", read_quota, .result = &tightest };

	walk_upwards(&walk);
	return tightest;
}
