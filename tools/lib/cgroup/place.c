// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Where a lease's cpuset goes. It must not free the job from a limit that binds its caller, so it
 * goes under the caller's own cgroup, or where the administrator has said.
 */
#include "tools/lib/cgroup/hierarchy.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Where a caller waits while its own scope hosts cpusets. */
#define HOLDER_LEAF "pmutab.holder"

#define refuse(error, ...) pmutab__fail(error, -EOPNOTSUPP, __VA_ARGS__)

static bool may_write(const char *folder, const char *file)
{
	char path[CGROUP_PATH_SIZE + 32];

	snprintf(path, sizeof(path), "%s/%s", folder, file);
	return !faccessat(AT_FDCWD, path, W_OK, AT_EACCESS);
}

static int check_host(struct pmutab__cgroup *cgroup, const char *path, struct pmutab_error *error)
{
	if (cgroup->version == 2 && !pmutab__cgroup_lists(cgroup, "cgroup.controllers", "cpuset"))
		return refuse(error, "the cpuset controller is not enabled for %s", path);
	if (!may_write(path, "."))
		return pmutab__fail_errno(error, -errno, "cannot make a cgroup in %s", path);
	return 0;
}

static int try_delegated(struct pmutab__place *place, const struct pmutab__hierarchy *hierarchy,
			 const char *delegated, struct pmutab_error *error)
{
	bool is_folder = pmutab__path_is_within(delegated, hierarchy->mount);
	char *path = place->path, ancestor[CGROUP_PATH_SIZE];
	SCOPED_CGROUP(cgroup);
	int err;

	if (snprintf(path, CGROUP_PATH_SIZE, "%s%s", is_folder ? "" : hierarchy->mount,
		     delegated) >= CGROUP_PATH_SIZE)
		return refuse(error, "the path of the configured cgroup is too long");
	err = pmutab__cgroup_open(&cgroup, NULL, path);
	if (err)
		return pmutab__fail_errno(error, err, "cannot open the configured cgroup %s", path);
	err = check_host(&cgroup, path, error);
	if (err)
		return err;
	if (pmutab__sysfs_exists(&cgroup.fs, "cgroup.type") &&
	    (pmutab__sysfs_head(&cgroup.fs, 16, "cgroup.procs") || *cgroup.fs.text))
		return refuse(error, "the configured cgroup %s has processes of its own", path);

	memcpy(ancestor, path, sizeof(ancestor));
	while (!pmutab__path_is_within(hierarchy->own, ancestor))
		*strrchr(ancestor, '/') = '\0';
	if (!may_write(ancestor, "cgroup.procs"))
		return refuse(error,
			      "moving a process into %s takes write access to %s/cgroup.procs",
			      path, ancestor);
	return 0;
}

/* systemd marks a unit with Delegate=yes by an attribute, and hands a user's to that user. */
static bool is_delegated(const struct pmutab__cgroup *cgroup, const char *path)
{
	char mark = 0;

	if (getxattr(path, "user.delegate", &mark, 1) != 1)
		getxattr(path, "trusted.delegate", &mark, 1);
	return mark == '1' || (cgroup->owner && cgroup->owner == geteuid());
}

static bool is_alone_in(struct pmutab__cgroup *cgroup)
{
	char *end;

	return !pmutab__sysfs_head(&cgroup->fs, 64, "cgroup.procs") &&
	       (!*cgroup->fs.text || (strtol(cgroup->fs.text, &end, 10) == getpid() && !*end));
}

static int try_own(struct pmutab__place *place, const struct pmutab__hierarchy *hierarchy,
		   struct pmutab_error *error)
{
	char *path = memcpy(place->path, hierarchy->own, CGROUP_PATH_SIZE);
	char *last = strrchr(path, '/');
	SCOPED_CGROUP(cgroup);
	int err;

	if (hierarchy->version == 2 && last && !strcmp(last + 1, HOLDER_LEAF))
		*last = '\0';
	err = pmutab__cgroup_open(&cgroup, NULL, path);
	if (err)
		return pmutab__fail_errno(error, err, "cannot open %s", path);
	/* The true root of v2 lacks cgroup.type, and may have both processes and cpusets in it. */
	if (cgroup.version == 2 && pmutab__sysfs_exists(&cgroup.fs, "cgroup.type")) {
		if (!is_delegated(&cgroup, path))
			return refuse(
				error,
				"%s is populated and not delegated, so it cannot host a cpuset",
				path);
		if (!is_alone_in(&cgroup))
			return refuse(
				error,
				"%s is populated by other processes, so it cannot host a cpuset",
				path);
		place->is_own_scope = true;
	}
	return check_host(&cgroup, path, error);
}

/* A lease's name goes on with eight hexadecimal digits, unlike a unit called pmutab-something. */
static bool is_inside_lease(const char *path)
{
	while ((path = strstr(path, "/" CGROUP_PREFIX))) {
		path += strlen("/" CGROUP_PREFIX);
		if (strspn(path, "0123456789abcdef") == 8)
			return true;
	}
	return false;
}

int pmutab__place_choose(struct pmutab__place *place, const struct pmutab__hierarchy *hierarchy,
			 const char *delegated, struct pmutab_error *error)
{
	int err;

	*place = (struct pmutab__place){ 0 };
	if (!hierarchy->version)
		return refuse(error, "no cgroup hierarchy with cpusets is mounted");
	if (hierarchy->version == 2 && is_inside_lease(hierarchy->own))
		return refuse(
			error,
			"the enclosing lease's cgroup is populated, so it cannot host a cpuset");

	if (hierarchy->version == 1 || !*delegated) {
		err = try_own(place, hierarchy, error);
	} else {
		/* If both fail, the administrator's choice is the one to explain. */
		err = try_delegated(place, hierarchy, delegated, error);
		if (err && !try_own(place, hierarchy, NULL))
			err = 0;
	}
	if (!err)
		return 0;
	*place = (struct pmutab__place){ 0 };
	return -EOPNOTSUPP;
}

int pmutab__place_step_down(const struct pmutab__place *place)
{
	SCOPED_CGROUP(scope);
	int err = pmutab__cgroup_open(&scope, NULL, place->path);

	if (!err && mkdirat(scope.fs.dir, HOLDER_LEAF, 0755) && errno != EEXIST)
		err = -errno;
	return err ?: pmutab__cgroup_write(&scope, HOLDER_LEAF "/cgroup.procs", "0");
}

static int is_in_use(struct pmutab__cgroup *child, const char *name, void *context)
{
	(void)context;
	return strcmp(name, HOLDER_LEAF) && pmutab__cgroup_is_populated(child);
}

int pmutab__place_prepare(const struct pmutab__place *place, const struct pmutab_cpuset *isolated,
			  struct pmutab__cgroup *parent, struct pmutab_error *error)
{
	int err = pmutab__cgroup_open(parent, NULL, place->path);

	if (err)
		return pmutab__fail_errno(error, err, "cannot open %s", place->path);
	if (parent->version == 1 ||
	    pmutab__cgroup_lists(parent, "cgroup.subtree_control", "cpuset"))
		return 0;
	/* That gives every child a cpuset of all CPUs, and the kernel applies it to their tasks. */
	if (!pmutab_cpuset_is_empty(isolated) &&
	    pmutab__cgroup_for_each_child(parent, is_in_use, NULL) &&
	    !pmutab__cgroup_lists(parent, "cgroup.subtree_control", "cpuset"))
		return refuse(error,
			      "enabling cpusets in %s would undo isolcpus for its other cgroups",
			      place->path);
	err = place->is_own_scope ? pmutab__place_step_down(place) : 0;
	err = err ?: pmutab__cgroup_write(parent, "cgroup.subtree_control", "+cpuset");
	return err ? pmutab__fail_errno(error, err, "cannot enable cpusets in %s", place->path) : 0;
}

static int is_not_the_leaf(struct pmutab__cgroup *child, const char *name, void *context)
{
	(void)child;
	(void)context;
	return strcmp(name, HOLDER_LEAF);
}

void pmutab__place_restore(const struct pmutab__place *place)
{
	SCOPED_CGROUP(scope);

	if (place->is_own_scope && !pmutab__cgroup_open(&scope, NULL, place->path) &&
	    !pmutab__cgroup_for_each_child(&scope, is_not_the_leaf, NULL) &&
	    !pmutab__cgroup_write(&scope, "cgroup.subtree_control", "-cpuset") &&
	    !pmutab__cgroup_write(&scope, "cgroup.procs", "0"))
		unlinkat(scope.fs.dir, HOLDER_LEAF, AT_REMOVEDIR);
}
