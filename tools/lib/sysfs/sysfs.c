// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Small files under a root folder. */
#include "tools/lib/sysfs/sysfs.h"
#include "tools/lib/cpuset/cpuset.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statfs.h>
#include <unistd.h>

#define FILE_LIMIT ((size_t)64 << 20)
/* A read of the kernel's files stops short only at the end, or at a record near a page's end. */
#define SURELY_WHOLE 256

/* Calls a function that takes the caller's own variable arguments last. */
#define with_arguments(last, function, ...)                        \
	({                                                         \
		va_list arguments_;                                \
		int result_;                                       \
		va_start(arguments_, last);                        \
		result_ = function(__VA_ARGS__, last, arguments_); \
		va_end(arguments_);                                \
		result_;                                           \
	})

static int noted(struct pmutab__sysfs *fs, int err)
{
	if (!fs->failure && (err == -ENOMEM || err == -EMFILE || err == -ENFILE))
		fs->failure = err;
	return err;
}

PMUTAB__PRINTF(3, 0)
static int open_path(struct pmutab__sysfs *fs, int flags, const char *format, va_list arguments)
{
	char buffer[PATH_MAX];
	const char *path = buffer;
	int fd;

	if ((size_t)vsnprintf(buffer, sizeof(buffer), format, arguments) >= sizeof(buffer))
		return -ENAMETOOLONG;
	path += strspn(path, "/");
	fd = openat(fs->dir, *path ? path : ".", flags | O_CLOEXEC);
	return fd < 0 ? noted(fs, -errno) : fd;
}

int pmutab__sysfs_open(struct pmutab__sysfs *fs, const char *sysroot, struct pmutab_error *error)
{
	const char *path = sysroot && *sysroot ? sysroot : "/";

	*fs = (struct pmutab__sysfs){ .live = !path[strspn(path, "/")] };
	fs->dir = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
	return fs->dir < 0 ? pmutab__fail_errno(error, -errno, "cannot open %s", path) : 0;
}

int pmutab__sysfs_enter(struct pmutab__sysfs *fs, struct pmutab__sysfs *parent, const char *path,
			...)
{
	int fd = with_arguments(path, open_path, parent, O_PATH | O_DIRECTORY);

	*fs = (struct pmutab__sysfs){ .dir = fd < 0 ? -1 : fd, .live = parent->live };
	return fd < 0 ? fd : 0;
}

void pmutab__sysfs_close(struct pmutab__sysfs *fs)
{
	if (fs->dir >= 0)
		close(fs->dir);
	free(fs->text);
	*fs = (struct pmutab__sysfs){ .dir = -1 };
}

static int grow(struct pmutab__sysfs *fs)
{
	size_t capacity = fs->capacity ? 4 * fs->capacity : 1024;
	char *text;

	if (capacity > FILE_LIMIT)
		return -EFBIG;
	text = realloc(fs->text, capacity);
	if (!text)
		return noted(fs, -ENOMEM);
	fs->text = text;
	fs->capacity = capacity;
	return 0;
}

/* With @one_value, the file is an attribute, and a short one needs no second read for its end. */
PMUTAB__PRINTF(4, 0)
static int read_path(struct pmutab__sysfs *fs, size_t limit, bool one_value, const char *format,
		     va_list arguments)
{
	/* A recording may hold a FIFO where a file should be; do not wait for it. */
	int fd = open_path(fs, O_RDONLY | O_NONBLOCK | O_NOCTTY, format, arguments);
	size_t length = 0;
	int err = 0;

	if (fd < 0)
		return fd;
	while (length < limit) {
		size_t room;
		ssize_t got;

		if (length + 1 >= fs->capacity && (err = grow(fs)))
			break;
		room = fs->capacity - 1 < limit ? fs->capacity - 1 : limit;
		got = read(fd, fs->text + length, room - length);
		if (got < 0 && errno == EINTR)
			continue;
		if (got < 0) {
			err = -errno;
			break;
		}
		length += got;
		if (!got || (one_value && length < SURELY_WHOLE))
			break;
	}
	close(fd);
	if (err || !fs->text)
		return err ?: -EINVAL;
	/* strchr() also matches NUL, with which some kernels pad their lists. */
	while (length && strchr(" \t\r\n", fs->text[length - 1]))
		length--;
	fs->text[length] = '\0';
	return 0;
}

int pmutab__sysfs_read(struct pmutab__sysfs *fs, const char *path, ...)
{
	return with_arguments(path, read_path, fs, FILE_LIMIT, false);
}

int pmutab__sysfs_head(struct pmutab__sysfs *fs, size_t limit, const char *path, ...)
{
	return with_arguments(path, read_path, fs, limit, false);
}

int pmutab__sysfs_number(struct pmutab__sysfs *fs, long long *number, const char *path, ...)
{
	int err = with_arguments(path, read_path, fs, FILE_LIMIT, true);
	long long value;
	char *end;

	if (err)
		return err;
	errno = 0;
	if (!strncmp(fs->text, "0x", 2))
		value = strtoull(fs->text, &end, 16);
	else
		value = strtoll(fs->text, &end, 10);
	if (errno || end == fs->text || *end)
		return -EINVAL;
	*number = value;
	return 0;
}

int pmutab__sysfs_list(struct pmutab__sysfs *fs, struct pmutab_cpuset *set, const char *path, ...)
{
	int err = with_arguments(path, read_path, fs, FILE_LIMIT, true);

	return err ?: noted(fs, pmutab_cpuset_parse(set, fs->text, NULL));
}

int pmutab__sysfs_mask(struct pmutab__sysfs *fs, struct pmutab_cpuset *set, const char *path, ...)
{
	int err = with_arguments(path, read_path, fs, FILE_LIMIT, true);

	return err ?: noted(fs, pmutab__cpuset_parse_mask(set, fs->text));
}

bool pmutab__sysfs_exists(struct pmutab__sysfs *fs, const char *path, ...)
{
	int fd = with_arguments(path, open_path, fs, O_PATH);

	if (fd >= 0)
		close(fd);
	return fd >= 0;
}

bool pmutab__sysfs_is_native(const struct pmutab__sysfs *root, const char *path)
{
	char absolute[PATH_MAX];
	struct statfs fs;

	snprintf(absolute, sizeof(absolute), "/%s", path);
	return root->live && !statfs(absolute, &fs) &&
	       (fs.f_type == SYSFS_MAGIC || fs.f_type == PROC_SUPER_MAGIC);
}

DIR *pmutab__sysfs_dir(struct pmutab__sysfs *fs, const char *path, ...)
{
	int fd = with_arguments(path, open_path, fs, O_RDONLY | O_DIRECTORY);
	DIR *dir;

	if (fd < 0) {
		errno = -fd;
		return NULL;
	}
	dir = fdopendir(fd);
	if (!dir) {
		close(fd);
		errno = -noted(fs, -ENOMEM);
	}
	return dir;
}

int pmutab__sysfs_numbered(struct pmutab__sysfs *fs, struct pmutab_cpuset *set, const char *prefix)
{
	DIR *dir = pmutab__sysfs_dir(fs, ".");
	size_t length = strlen(prefix);
	const struct dirent *entry;
	int err = 0;

	if (!dir)
		return -errno;
	pmutab_cpuset_clear(set);
	while (!err && (entry = readdir(dir))) {
		const char *digits = entry->d_name + length;
		unsigned long number;
		char *end;

		if (strncmp(entry->d_name, prefix, length) || *digits < '0' || *digits > '9')
			continue;
		number = strtoul(digits, &end, 10);
		if (!*end && number < PMUTAB_CPU_LIMIT)
			err = pmutab_cpuset_add(set, number);
	}
	closedir(dir);
	return noted(fs, err);
}
