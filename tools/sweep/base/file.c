// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Whole files, folders, locks and records. */
#include "tools/sweep/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read(const char *path, struct buffer *content)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char block[16384];
	ssize_t length;

	if (fd < 0)
		return false;
	buffer_add_text(content, "");
	while ((length = read(fd, block, sizeof(block))) > 0)
		buffer_add(content, block, length);
	close(fd);
	return !length;
}

bool write_all(int fd, const char *data, size_t length)
{
	while (length) {
		ssize_t written = write(fd, data, length);

		if (written < 0)
			return false;
		data += written;
		length -= written;
	}
	return true;
}

bool file_write(const char *path, const char *data, size_t length)
{
	char *draft = xasprintf("%s.new", path);
	int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	bool good = fd >= 0 && write_all(fd, data, length);

	if (fd >= 0 && close(fd))
		good = false;
	good = good && !rename(draft, path);
	free(draft);
	return good;
}

bool make_parent_folders(const char *path)
{
	const char *slash = strrchr(path, '/');
	char *parent;
	bool good;

	if (!slash || slash == path)
		return true;
	parent = xstrndup(path, slash - path);
	good = make_folders(parent);
	free(parent);
	return good;
}

bool make_folders(const char *path)
{
	if (!mkdir(path, 0777) || errno == EEXIST)
		return true;
	return errno == ENOENT && make_parent_folders(path) &&
	       (!mkdir(path, 0777) || errno == EEXIST);
}

static bool remove_at(int parent, const char *name)
{
	const struct dirent *entry;
	struct stat status;
	DIR *folder;
	int fd;

	if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW))
		return errno == ENOENT || errno == ENOTDIR;
	if (!S_ISDIR(status.st_mode))
		return !unlinkat(parent, name, 0);
	fchmodat(parent, name, S_IRWXU, 0);
	fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	folder = fd < 0 ? NULL : fdopendir(fd);
	if (!folder)
		return false;
	while ((entry = readdir(folder)))
		if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."))
			remove_at(fd, entry->d_name);
	closedir(folder);
	return !unlinkat(parent, name, AT_REMOVEDIR);
}

bool remove_tree(const char *path)
{
	return remove_at(AT_FDCWD, path);
}

bool path_exists(const char *path)
{
	struct stat status;

	return !lstat(path, &status);
}

int lock_take(const char *path)
{
	int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);

	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB)) {
		close(fd);
		return -1;
	}
	return fd;
}

bool lock_is_held(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	bool held;

	if (fd < 0)
		return errno != ENOENT;
	held = flock(fd, LOCK_SH | LOCK_NB);
	close(fd);
	return held;
}

void record_add(struct buffer *record, const char *key, const char *value)
{
	buffer_add(record, key, strlen(key) + 1);
	buffer_add(record, value, strlen(value) + 1);
}

void record_addf(struct buffer *record, const char *key, const char *format, ...)
{
	va_list arguments;
	char value[512];

	va_start(arguments, format);
	vsnprintf(value, sizeof(value), format, arguments);
	va_end(arguments);
	record_add(record, key, value);
}

bool record_next(const struct buffer *record, const char **key, const char **value)
{
	const char *end;

	if (!record->length)
		return false;
	end = record->data + record->length;
	*key = *key ? *value + strlen(*value) + 1 : record->data;
	if (*key >= end)
		return false;
	*value = *key + strlen(*key) + 1;
	return *value < end;
}

const char *record_get(const struct buffer *record, const char *wanted)
{
	for (const char *key = NULL, *value = NULL; record_next(record, &key, &value);)
		if (!strcmp(key, wanted))
			return value;
	return "";
}
