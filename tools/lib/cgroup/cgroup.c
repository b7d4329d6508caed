// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The files of a cgroup, under the names that each version gives them. */
#include "tools/lib/cgroup/cgroup.h"
#include "tools/lib/base/retry.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define CGROUP_V1_MAGIC 0x27e0eb
#define CGROUP_V2_MAGIC 0x63677270

int pmutab__cgroup_open(struct pmutab__cgroup *cgroup, const struct pmutab__cgroup *parent,
			const char *path)
{
	struct statfs filesystem;
	struct stat status;
	int dir;

	*cgroup = (struct pmutab__cgroup){ .fs.dir = -1, .prefix = "cpuset." };
	cgroup->depth = parent ? parent->depth + 1 : 0;
	if (cgroup->depth > CGROUP_DEPTH_LIMIT)
		return -ELOOP;
	dir = openat(parent ? parent->fs.dir : AT_FDCWD, path,
		     O_PATH | O_DIRECTORY | O_CLOEXEC | (parent ? O_NOFOLLOW : 0));
	if (dir < 0)
		return -errno;
	if (fstatfs(dir, &filesystem) || fstat(dir, &status) ||
	    (filesystem.f_type != CGROUP_V1_MAGIC && filesystem.f_type != CGROUP_V2_MAGIC)) {
		close(dir);
		return -ENOTDIR;
	}
	cgroup->fs.dir = dir;
	cgroup->owner = status.st_uid;
	cgroup->version = filesystem.f_type == CGROUP_V1_MAGIC ? 1 : 2;
	if (parent)
		cgroup->prefix = parent->prefix;
	else if (cgroup->version == 1 && !faccessat(dir, "cpu_exclusive", F_OK, 0))
		cgroup->prefix = "";
	return 0;
}

void pmutab__cgroup_close(struct pmutab__cgroup *cgroup)
{
	pmutab__sysfs_close(&cgroup->fs);
}

int pmutab__cgroup_write(const struct pmutab__cgroup *cgroup, const char *file, const char *text)
{
	int fd = openat(cgroup->fs.dir, file, O_WRONLY | O_CLOEXEC), err;

	if (fd < 0)
		return -errno;
	err = UNINTERRUPTED(write(fd, text, strlen(text))) < 0 ? -errno : 0;
	close(fd);
	return err;
}

bool pmutab__cgroup_lists(struct pmutab__cgroup *cgroup, const char *file, const char *word)
{
	char *rest;

	if (pmutab__sysfs_read(&cgroup->fs, "%s", file))
		return false;
	for (char *at = strtok_r(cgroup->fs.text, " ", &rest); at; at = strtok_r(NULL, " ", &rest))
		if (!strcmp(at, word))
			return true;
	return false;
}

int pmutab__cgroup_wanted(struct pmutab__cgroup *cgroup, const char *what,
			  struct pmutab_cpuset *set)
{
	return pmutab__sysfs_list(&cgroup->fs, set, "%s%s", cgroup->prefix, what);
}

int pmutab__cgroup_effective(struct pmutab__cgroup *cgroup, const char *what,
			     struct pmutab_cpuset *set)
{
	if (cgroup->version == 1)
		return pmutab__sysfs_list(&cgroup->fs, set, "%seffective_%s", cgroup->prefix, what);
	return pmutab__sysfs_list(&cgroup->fs, set, "cpuset.%s.effective", what);
}

bool pmutab__cgroup_is_exclusive(struct pmutab__cgroup *cgroup)
{
	struct pmutab__sysfs *fs = &cgroup->fs;

	if (cgroup->version == 1)
		return !pmutab__sysfs_read(fs, "%scpu_exclusive", cgroup->prefix) &&
		       !strcmp(fs->text, "1");
	return !pmutab__sysfs_read(fs, "cpuset.cpus.partition") &&
	       (!strcmp(fs->text, "root") || !strcmp(fs->text, "isolated"));
}

static int child_is_populated(struct pmutab__cgroup *child, const char *name, void *context)
{
	(void)name;
	(void)context;
	return pmutab__cgroup_is_populated(child);
}

bool pmutab__cgroup_is_populated(struct pmutab__cgroup *cgroup)
{
	struct pmutab__sysfs *fs = &cgroup->fs;
	int err =
		pmutab__sysfs_head(fs, 64, "%s", cgroup->version == 1 ? "tasks" : "cgroup.events");

	if (err)
		return err != -ENOENT && err != -ENODEV;
	if (cgroup->version == 2)
		return !strstr(fs->text, "populated 0");
	return *fs->text || pmutab__cgroup_for_each_child(cgroup, child_is_populated, NULL);
}

int pmutab__cgroup_for_each_child(struct pmutab__cgroup *cgroup, pmutab__cgroup_fn visit,
				  void *context)
{
	DIR *dir = pmutab__sysfs_dir(&cgroup->fs, ".");
	const struct dirent *entry;
	int result = 0;

	if (!dir)
		return cgroup->fs.failure;
	while (!result && (entry = readdir(dir))) {
		SCOPED_CGROUP(child);

		if (entry->d_type == DT_DIR && strcmp(entry->d_name, ".") &&
		    strcmp(entry->d_name, "..") &&
		    !pmutab__cgroup_open(&child, cgroup, entry->d_name))
			result = visit(&child, entry->d_name, context);
	}
	closedir(dir);
	return result;
}
