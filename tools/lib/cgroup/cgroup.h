/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* One cgroup of a hierarchy that has cpusets, of either version. */
#ifndef PMUTAB_CGROUP_CGROUP_H
#define PMUTAB_CGROUP_CGROUP_H

#include "tools/lib/sysfs/sysfs.h"

#include <sys/types.h>

/* Every cgroup that the library makes has a name that starts so. */
#define CGROUP_PREFIX "pmutab-"
/* Deeper cgroups are not looked at. */
#define CGROUP_DEPTH_LIMIT 64

struct pmutab__cgroup {
	struct pmutab__sysfs fs;
	int version;
	const char *prefix; /* of the controller's files: "cpuset.", or "" on a noprefix mount */
	uid_t owner;
	unsigned int depth; /* below the cgroup that was opened by its full path */
};

/* clang-format off */
#define SCOPED_CGROUP(name) \
	struct pmutab__cgroup name __attribute__((cleanup(pmutab__cgroup_close))) = { .fs.dir = -1 }
/* clang-format on */

/* Opens @path, in @parent unless that is NULL. Fails with -ENOTDIR if it is no cgroup. */
int pmutab__cgroup_open(struct pmutab__cgroup *cgroup, const struct pmutab__cgroup *parent,
			const char *path);
void pmutab__cgroup_close(struct pmutab__cgroup *cgroup);

int pmutab__cgroup_write(const struct pmutab__cgroup *cgroup, const char *file, const char *text);
/* Whether @file lists @word, as cgroup.controllers does. */
bool pmutab__cgroup_lists(struct pmutab__cgroup *cgroup, const char *file, const char *word);

/* @what is "cpus" or "mems". The first gives what was written, the second what is in effect. */
int pmutab__cgroup_wanted(struct pmutab__cgroup *cgroup, const char *what,
			  struct pmutab_cpuset *set);
int pmutab__cgroup_effective(struct pmutab__cgroup *cgroup, const char *what,
			     struct pmutab_cpuset *set);

/* Whether it is a valid partition (v2) or has cpu_exclusive set (v1). */
bool pmutab__cgroup_is_exclusive(struct pmutab__cgroup *cgroup);
/* Whether it or a descendant has a live task. In doubt, it has. */
bool pmutab__cgroup_is_populated(struct pmutab__cgroup *cgroup);

typedef int (*pmutab__cgroup_fn)(struct pmutab__cgroup *child, const char *name, void *context);

/* Visits the children that can be opened. A result other than 0 ends the loop, which returns it. */
int pmutab__cgroup_for_each_child(struct pmutab__cgroup *cgroup, pmutab__cgroup_fn visit,
				  void *context);

#endif
