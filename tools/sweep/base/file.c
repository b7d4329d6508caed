// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Whole files, folders and locks. */
#include "tools/sweep/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "tools/lib/base/text.h"

#define BYTES_FOR_A_FILE 65536

bool file_read(const char *path, struct buffer *content)
{
	int err = pmutab__file_read(path, SIZE_MAX / 4, &content->data, &content->size);

	content->capacity = content->size + !err;
	errno = -err;
	return !err;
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

bool remove_in(const char *folder, const char *name)
{
	char *path = xasprintf("%s/%s", folder, name);
	bool good = remove_tree(path);

	free(path);
	return good;
}

bool write_line(const char *folder, const char *name, const char *line)
{
	char *path = xasprintf("%s/%s", folder, name), *text = xasprintf("%s\n", line);
	bool good = make_parent_folders(path) && file_write(path, text, strlen(text));

	free(text);
	free(path);
	return good;
}

void list_folder(const char *folder, struct string_list *paths)
{
	DIR *listing = opendir(folder);
	const struct dirent *entry;

	if (!listing)
		return;
	while ((entry = readdir(listing)))
		if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, ".."))
			strings_adopt(paths, xasprintf("%s/%s", folder, entry->d_name));
	closedir(listing);
}

/* A file system that has no limit gives a total of 0. */
bool is_short_of_room(const char *path, uint64_t bytes)
{
	struct statvfs disk;

	if (statvfs(path, &disk))
		return false;
	return (disk.f_blocks &&
		(uint64_t)(geteuid() ? disk.f_bavail : disk.f_bfree) * disk.f_frsize < bytes) ||
	       (disk.f_files && (uint64_t)disk.f_favail * BYTES_FOR_A_FILE < bytes);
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
