// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/paths.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gen/base/store.h"
#include "tools/common/memory.h"

#define MOST_LINKS 40

const char *path_join(const char *folder, const char *name)
{
	size_t size = strlen(folder);
	char *path = store_alloc(size + strlen(name) + 2), *at = stpcpy(path, folder);

	if (size && at[-1] != '/')
		*at++ = '/';
	stpcpy(at, name);
	return path;
}

const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *path_folder(const char *path)
{
	const char *slash = strrchr(path, '/');

	if (!slash)
		return ".";
	return slash == path ? "/" : store_copy(path, slash - path);
}

int path_descriptor(const char *path)
{
	static const char *const folders[] = { "/proc/self/fd/", "/dev/fd/" };
	size_t length = path_name(path) - path;
	char *end;
	long fd = strtol(path + length, &end, 10);

	if (!strcmp(path, "/dev/stdout"))
		return STDOUT_FILENO;
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		if (length == strlen(folders[i]) && !strncmp(path, folders[i], length) && !*end &&
		    end != path + length && fd >= 0 && fd <= INT_MAX)
			return fd;
	}
	return -1;
}

const char *path_follow(const char *path)
{
	for (int links = 0; links <= MOST_LINKS; links++) {
		char target[PATH_MAX];
		ssize_t size;

		if (path_descriptor(path) >= 0 ||
		    (size = readlink(path, target, sizeof(target))) <= 0)
			return path;
		path = store_printf("%.*s%.*s",
				    target[0] == '/' ? 0 : (int)(path_name(path) - path), path,
				    (int)size, target);
	}
	errno = ELOOP;
	return NULL;
}

const char *path_resolve(const char *path)
{
	char folder[PATH_MAX];

	path = path_follow(path);
	if (!path || !realpath(path_folder(path), folder))
		return NULL;
	return path_join(folder, path_name(path));
}

const char *path_within(const char *folder, const char *resolved)
{
	char real[PATH_MAX];
	const char *start = realpath(folder, real) ? path_join(real, "") : NULL;

	return start && !strncmp(resolved, start, strlen(start)) ? resolved + strlen(start) : NULL;
}

bool path_is_dead_link(const char *path)
{
	struct stat status;

	return !lstat(path, &status) && S_ISLNK(status.st_mode) && stat(path, &status);
}
