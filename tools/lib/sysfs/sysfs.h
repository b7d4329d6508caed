/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Reading the small files of sysfs, procfs and cgroupfs, on this machine or under a sysroot.
 * Paths are printf formats, relative to the reader's folder even if they start with a slash.
 * A reader belongs to one thread. Calls return 0 or a negative errno.
 */
#ifndef PMUTAB_SYSFS_SYSFS_H
#define PMUTAB_SYSFS_SYSFS_H

#include "tools/lib/base/error.h"

#include <dirent.h>
#include <pmutab/cpuset.h>

struct pmutab__sysfs {
	int dir;
	bool live; /* the root is this machine's */
	int failure; /* the first error that says nothing of the file: -ENOMEM, -EMFILE, -ENFILE */
	char *text; /* the last file read, without trailing white space; the caller may change it */
	size_t capacity;
};

/* Opens @sysroot, or "/" if that is NULL or empty. Closing is harmless after a failure. */
int pmutab__sysfs_open(struct pmutab__sysfs *fs, const char *sysroot, struct pmutab_error *error);
/* Opens a reader on a subfolder, which spares the kernel the walk to it for every file. */
PMUTAB__PRINTF(3, 4)
int pmutab__sysfs_enter(struct pmutab__sysfs *fs, struct pmutab__sysfs *parent, const char *path,
			...);
void pmutab__sysfs_close(struct pmutab__sysfs *fs);

/* Reads a file of up to 64 MiB into @fs->text. */
PMUTAB__PRINTF(2, 3) int pmutab__sysfs_read(struct pmutab__sysfs *fs, const char *path, ...);
/* Reads only the first @limit bytes: /proc/cpuinfo is slow to make in full. */
PMUTAB__PRINTF(3, 4)
int pmutab__sysfs_head(struct pmutab__sysfs *fs, size_t limit, const char *path, ...);

/* Read a file that is one number (decimal, or hexadecimal after 0x), list or mask; or -EINVAL. */
PMUTAB__PRINTF(3, 4)
int pmutab__sysfs_number(struct pmutab__sysfs *fs, long long *number, const char *path, ...);
PMUTAB__PRINTF(3, 4)
int pmutab__sysfs_list(struct pmutab__sysfs *fs, struct pmutab_cpuset *set, const char *path, ...);
PMUTAB__PRINTF(3, 4)
int pmutab__sysfs_mask(struct pmutab__sysfs *fs, struct pmutab_cpuset *set, const char *path, ...);

PMUTAB__PRINTF(2, 3) bool pmutab__sysfs_exists(struct pmutab__sysfs *fs, const char *path, ...);
/* Whether the running kernel itself makes the file, and nothing is mounted over it. */
bool pmutab__sysfs_is_native(const struct pmutab__sysfs *root, const char *path);
/* A folder to readdir() and closedir(), or NULL with errno set. */
PMUTAB__PRINTF(2, 3) DIR *pmutab__sysfs_dir(struct pmutab__sysfs *fs, const char *path, ...);
/* Replaces @set by the N of each entry of the reader's folder that is called @prefix and N. */
int pmutab__sysfs_numbered(struct pmutab__sysfs *fs, struct pmutab_cpuset *set, const char *prefix);

#endif
