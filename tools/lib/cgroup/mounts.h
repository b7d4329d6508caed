/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The text of /proc/self/cgroup and of the mount tables, which together say in which folder a
 * process's cgroup is. The parsers cut up the text, and their results point into it.
 */
#ifndef PMUTAB_CGROUP_MOUNTS_H
#define PMUTAB_CGROUP_MOUNTS_H

#include <stdbool.h>

struct pmutab__mount {
	const char *root; /* the part of the file system that is mounted; "" for all of it */
	const char *point, *type, *options;
};

/*
 * The cgroup that binds the process for @controller, or NULL. Sets @version to that of its
 * hierarchy, 1 or 2.
 */
const char *pmutab__own_cgroup(char *cgroups, const char *controller, int *version);

/* One line of /proc/self/mountinfo, or else of /proc/mounts. False if it is cut short. */
bool pmutab__mount_parse(struct pmutab__mount *mount, char *line, bool is_mountinfo);
/* 1 for a cgroup v1 hierarchy that has @controller, 2 for cgroup v2, and otherwise 0. */
int pmutab__mount_cgroup_version(const struct pmutab__mount *mount, const char *controller);
/*
 * What to append to the mount point to reach @cgroup. NULL if the mount does not show it: a
 * container's may show only a part of the hierarchy.
 */
const char *pmutab__mount_path_to(const struct pmutab__mount *mount, const char *cgroup);

/* Whether the folder @path is @top, or lies below it. */
bool pmutab__path_is_within(const char *path, const char *top);

#endif
