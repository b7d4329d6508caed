// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Killing the tasks of a cgroup, and removing it. */
#include "tools/lib/cgroup/teardown.h"
#include "tools/lib/cgroup/partition.h"
#include "tools/lib/process/clock.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int pmutab__cgroup_open_owned(struct pmutab__cgroup *parent, struct pmutab__cgroup *cgroup,
			      const char *path, uid_t owner)
{
	const char *slash = strrchr(path, '/');
	char folder[PATH_MAX];
	int err;

	if (!slash)
		return -EPERM;
	snprintf(folder, sizeof(folder), "%.*s", (int)(slash - path), path);
	err = pmutab__cgroup_open(parent, NULL, folder)
		      ?: pmutab__cgroup_open(cgroup, parent, slash + 1);
	if (err == -ENOTDIR || err == -ELOOP || (!err && cgroup->owner != owner))
		return -EPERM;
	return err;
}

/* Whether the cpuset of process @pid is, or lies below, the cgroup called @name. */
static bool runs_in(pid_t pid, const char *name)
{
	SCOPED_SYSFS(proc);

	return !pmutab__sysfs_open(&proc, "/proc", NULL) &&
	       !pmutab__sysfs_read(&proc, "%d/cgroup", pid) && strstr(proc.text, name);
}

/* A pid that was read from a file may have been reused since. A pidfd pins it for the check. */
static void kill_member(pid_t pid, const char *name)
{
#ifdef SYS_pidfd_open
	int pidfd = syscall(SYS_pidfd_open, pid, 0);

	if (pidfd >= 0) {
		if (runs_in(pid, name))
			syscall(SYS_pidfd_send_signal, pidfd, SIGKILL, NULL, 0);
		close(pidfd);
		return;
	}
#endif
	if (runs_in(pid, name))
		kill(pid, SIGKILL);
}

static int kill_one_by_one(struct pmutab__cgroup *cgroup, const char *name, void *top_name)
{
	struct pmutab__pids members = { 0 };

	(void)name;
	if (!pmutab__sysfs_read(&cgroup->fs, "cgroup.procs"))
		pmutab__pids_parse(&members, cgroup->fs.text);
	for (size_t i = 0; i < members.count; i++)
		kill_member(members.ids[i], top_name);
	free(members.ids);
	return pmutab__cgroup_for_each_child(cgroup, kill_one_by_one, top_name);
}

static int remove_tree(struct pmutab__cgroup *cgroup, const char *name, void *context)
{
	const struct pmutab__cgroup *parent = context;

	if (!unlinkat(parent->fs.dir, name, AT_REMOVEDIR) || errno == ENOENT)
		return 0;
	if (errno != EBUSY)
		return -errno;
	pmutab__cgroup_for_each_child(cgroup, remove_tree, cgroup);
	return unlinkat(parent->fs.dir, name, AT_REMOVEDIR) && errno != ENOENT ? -errno : 0;
}

/* One try, without waiting. A partition stays one for as long as anything is left in it. */
static int try_removal(struct pmutab__cgroup *parent, struct pmutab__cgroup *cgroup,
		       const char *name)
{
	if (pmutab__cgroup_is_populated(cgroup)) {
		if (runs_in(getpid(), name))
			return -EDEADLK;
		/* Neither v1 nor Linux before 5.14 has the file. */
		if (pmutab__cgroup_write(cgroup, "cgroup.kill", "1"))
			kill_one_by_one(cgroup, name, (void *)name);
		return -EBUSY;
	}
	return pmutab__partition_dissolve(parent, cgroup) ?: remove_tree(cgroup, name, parent);
}

static int explain_busy(struct pmutab__cgroup *cgroup, const char *path, struct pmutab_error *error)
{
	struct pmutab__task task = { 0 };
	SCOPED_SYSFS(root);
	long pid = 0;

	if (!pmutab__sysfs_head(&cgroup->fs, 32, "cgroup.procs"))
		pid = strtol(cgroup->fs.text, NULL, 10);
	if (pid > 0 && !pmutab__sysfs_open(&root, NULL, NULL) &&
	    !pmutab__task_read(&root, pid, &task))
		return pmutab__fail(error, -EBUSY, "process %ld (state %c) will not leave %s", pid,
				    task.state, path);
	return pmutab__fail_errno(error, -EBUSY, "cannot remove %s", path);
}

int pmutab__cgroup_tear_down(const char *path, uid_t owner, unsigned int timeout_ms,
			     struct pmutab_error *error)
{
	struct backoff backoff = backoff_for(timeout_ms, 20);
	SCOPED_CGROUP(parent);
	SCOPED_CGROUP(cgroup);
	int err = pmutab__cgroup_open_owned(&parent, &cgroup, path, owner);

	if (err == -ENOENT)
		return 0;
	if (err == -EPERM) {
		pmutab__log(PMUTAB_LOG_WARNING, "%s is not a cgroup of user %u: leaving it alone",
			    path, owner);
		return 0;
	}
	if (err)
		return pmutab__fail_errno(error, err, "cannot open %s", path);
	do
		err = try_removal(&parent, &cgroup, strrchr(path, '/') + 1);
	while (err == -EBUSY && nap(&backoff) != -ETIMEDOUT);

	if (err == -EBUSY)
		return explain_busy(&cgroup, path, error);
	if (err == -EDEADLK)
		return pmutab__fail(error, err, "%s cannot be removed from inside", path);
	return err ? pmutab__fail_errno(error, err, "cannot remove %s", path) : 0;
}
