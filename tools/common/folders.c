// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/common/folders.h"
#include "tools/common/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
