// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/sysfs.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdarg.h>
#include <unistd.h>

char *read_small_file(const char *path, ...)
{
	char name[PATH_MAX], text[4096];
	va_list arguments;
	ssize_t size;
	int fd;

	va_start(arguments, path);
	vsnprintf(name, sizeof(name), path, arguments);
	va_end(arguments);
	fd = open(name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	size = read(fd, text, sizeof(text));
	close(fd);
	return size > 0 ? xstrndup(text, size - (text[size - 1] == '\n')) : NULL;
}

void list_folder(struct string_list *names, const char *folder, const char *pattern)
{
	struct dirent **entries;
	int count = scandir(folder, &entries, NULL, versionsort);

	for (int i = 0; i < count; i++) {
		if (!fnmatch(pattern, entries[i]->d_name, FNM_PERIOD))
			strings_add(names, entries[i]->d_name);
		free(entries[i]);
	}
	if (count >= 0)
		free((void *)entries);
}
