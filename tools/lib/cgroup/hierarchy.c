// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Finding the caller's cpuset in the file system. */
#include "tools/lib/cgroup/hierarchy.h"
#include "tools/lib/process/scoped.h"

#include <stdio.h>
#include <string.h>

bool pmutab__path_is_within(const char *path, const char *top)
{
	size_t length = strlen(top);

	return !strncmp(path, top, length) && (!path[length] || path[length] == '/');
}

static bool has_cpuset(char *list)
{
	for (const char *word; (word = strsep(&list, ","));)
		if (!strcmp(word, "cpuset"))
			return true;
	return false;
}

/* Lines are "ID:CONTROLLERS:PATH". A controller that v1 has is not v2's to give. */
static const char *find_own(char *cgroups, int *version)
{
	const char *unified = NULL;

	for (char *line; (line = strsep(&cgroups, "\n"));) {
		const char *id = strsep(&line, ":");
		char *controllers = strsep(&line, ":");

		if (line && has_cpuset(controllers)) {
			*version = 1;
			return line;
		}
		if (line && !strcmp(id, "0"))
			unified = line;
	}
	*version = 2;
	return unified;
}

/* mountinfo writes a space as \040. */
static void unescape(char *text)
{
	char *out = text;

	for (; *text; text++) {
		if (*text == '\\' && strspn(text + 1, "01234567") >= 3) {
			*out++ = (text[1] - '0') * 64 + (text[2] - '0') * 8 + (text[3] - '0');
			text += 3;
		} else {
			*out++ = *text;
		}
	}
	*out = '\0';
}

/* "ID PARENT DEVICE ROOT MOUNT OPTIONS [TAG...] - TYPE SOURCE OPTIONS" */
static bool parse_mount(char *line, int version, char **root, char **mount)
{
	const char *type = version == 1 ? " - cgroup " : " - cgroup2 ";

	if (!strstr(line, type) || (version == 1 && !has_cpuset(strrchr(line, ' ') + 1)))
		return false;
	for (int skipped = 0; skipped < 3; skipped++)
		strsep(&line, " ");
	*root = strsep(&line, " ");
	*mount = strsep(&line, " ");
	if (!*mount)
		return false;
	unescape(*root);
	unescape(*mount);
	if (!strcmp(*root, "/"))
		**root = '\0';
	return true;
}

void pmutab__hierarchy_parse(struct pmutab__hierarchy *hierarchy, char *cgroups, char *mounts)
{
	int version;
	const char *own = find_own(cgroups, &version);
	char *line, *root, *mount;

	*hierarchy = (struct pmutab__hierarchy){ 0 };
	/* A path that starts with "/.." lies outside our cgroup namespace. */
	if (!own || pmutab__path_is_within(own, "/.."))
		return;
	if (!strcmp(own, "/"))
		own = "";
	/* A container's mount may show only a part of the hierarchy, starting at @root. */
	while ((line = strsep(&mounts, "\n"))) {
		if (!parse_mount(line, version, &root, &mount) ||
		    !pmutab__path_is_within(own, root) ||
		    strlen(mount) + strlen(own) >= CGROUP_PATH_SIZE)
			continue;
		/* The last wins: it may have been mounted over the others. */
		hierarchy->version = version;
		snprintf(hierarchy->mount, CGROUP_PATH_SIZE, "%s", mount);
		snprintf(hierarchy->own, CGROUP_PATH_SIZE, "%s%s", mount, own + strlen(root));
	}
}

int pmutab__hierarchy_find(struct pmutab__hierarchy *hierarchy)
{
	SCOPED_SYSFS(cgroups);
	SCOPED_SYSFS(mounts);

	*hierarchy = (struct pmutab__hierarchy){ 0 };
	if (!pmutab__sysfs_open(&cgroups, "/proc/self", NULL) &&
	    !pmutab__sysfs_enter(&mounts, &cgroups, ".") &&
	    !pmutab__sysfs_read(&cgroups, "cgroup") && !pmutab__sysfs_read(&mounts, "mountinfo"))
		pmutab__hierarchy_parse(hierarchy, cgroups.text, mounts.text);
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
