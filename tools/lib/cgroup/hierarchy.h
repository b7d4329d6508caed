/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Where cpusets are mounted, where the caller is among them, and where it may make one. */
#ifndef PMUTAB_CGROUP_HIERARCHY_H
#define PMUTAB_CGROUP_HIERARCHY_H

#include "tools/lib/cgroup/cgroup.h"
#include "tools/lib/cgroup/mounts.h"

/* Leaves room for a lease's own name in struct pmutab_lease_info. */
#define CGROUP_PATH_SIZE 960

struct pmutab__hierarchy {
	int version; /* 0 if there is none, or if the caller's cgroup cannot be seen */
	char mount[CGROUP_PATH_SIZE];
	char own[CGROUP_PATH_SIZE]; /* the folder of the caller's cgroup */
};

/* From the text of /proc/self/cgroup and of /proc/self/mountinfo, which it changes. */
void pmutab__hierarchy_parse(struct pmutab__hierarchy *hierarchy, const char *controller,
			     char *cgroups, char *mounts);
int pmutab__hierarchy_find(struct pmutab__hierarchy *hierarchy, const char *controller);

/* The CPUs that the caller's cpuset allows, whatever its affinity; -ENOENT if nothing limits it. */
int pmutab__hierarchy_permitted(const struct pmutab__hierarchy *hierarchy,
				struct pmutab_cpuset *cpus);

/* The parent of a lease's cpuset. */
struct pmutab__place {
	char path[CGROUP_PATH_SIZE]; /* "" if there is none */
	bool is_own_scope; /* the caller has to step down into a leaf of it */
};

/*
 * Chooses the place, and changes nothing. @delegated is the configuration's cgroup, or "". Fails
 * with -EOPNOTSUPP and the reason.
 */
int pmutab__place_choose(struct pmutab__place *place, const struct pmutab__hierarchy *hierarchy,
			 const char *delegated, struct pmutab_error *error);
/* Opens it as @parent, and readies it to have cpusets as children. */
int pmutab__place_prepare(const struct pmutab__place *place, const struct pmutab_cpuset *isolated,
			  struct pmutab__cgroup *parent, struct pmutab_error *error);
/* Moves the caller into the leaf of its own scope. */
int pmutab__place_step_down(const struct pmutab__place *place);
/* Puts a scope back as it was, if no lease is left in it. */
void pmutab__place_restore(const struct pmutab__place *place);

#endif
