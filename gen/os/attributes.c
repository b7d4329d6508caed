// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/attributes.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The kernel's limit on a value, and on the list of names. */
#define LARGEST 65536
#define GET_FLAGS _IOR('f', 1, long) /* FS_IOC_GETFLAGS, which musl lacks */

/* Calls step() for each extended attribute of one file, until it fails. */
static bool for_each_attribute(int fd, int other, bool (*step)(int fd, int other, const char *name))
{
	char names[LARGEST];
	ssize_t size = flistxattr(fd, names, sizeof(names));

	if (size < 0)
		return errno == ENOTSUP;
	for (const char *name = names; name < names + size; name += strlen(name) + 1) {
		if (!step(fd, other, name))
			return false;
	}
	return true;
}

static bool copy_attribute(int from, int to, const char *name)
{
	char value[LARGEST];
	ssize_t size = fgetxattr(from, name, value, sizeof(value));

	return size >= 0 && !fsetxattr(to, name, value, size, 0);
}

/* A new file inherits its folder's default ACL. */
static bool remove_if_extra(int to, int from, const char *name)
{
	return fgetxattr(from, name, NULL, 0) >= 0 || !fremovexattr(to, name);
}

/* Those of chattr(1), or 0 where there are none. */
static unsigned int flags_of(int fd)
{
	unsigned int flags[2] = { 0 }; /* the request names a long, and the kernel writes an int */

	return ioctl(fd, GET_FLAGS, flags) ? 0 : flags[0];
}

bool attributes_copy(const char *path, int to)
{
	int from = open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;
	bool copied;

	if (from < 0)
		return false;
	copied = !fstat(from, &status) && flags_of(from) == flags_of(to) &&
		 !fchown(to, status.st_uid, status.st_gid) &&
		 for_each_attribute(to, from, remove_if_extra) &&
		 for_each_attribute(from, to, copy_attribute) &&
		 !fchmod(to, status.st_mode & 07777);
	close(from);
	return copied;
}
