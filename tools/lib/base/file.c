// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A file's size is not asked for: that of a pipe, or of a file in /proc, says nothing. */
#include "tools/lib/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/lib/base/retry.h"

static int read_all(int fd, size_t limit, char **bytes, size_t *size)
{
	size_t room = 0;

	while (*size <= limit) {
		ssize_t got;

		if (*size + 1 >= room) {
			char *grown = realloc(*bytes, room = 2 * room + 4096);

			if (!grown)
				return -ENOMEM;
			*bytes = grown;
		}
		got = UNINTERRUPTED(read(fd, *bytes + *size, room - 1 - *size));
		if (got < 0)
			return -errno;
		if (!got) {
			(*bytes)[*size] = '\0';
			return 0;
		}
		*size += got;
	}
	return -EFBIG;
}

int pmutab__file_read(const char *path, size_t limit, char **bytes, size_t *size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY), err;

	*bytes = NULL;
	*size = 0;
	if (fd < 0)
		return -errno;
	err = read_all(fd, limit, bytes, size);
	close(fd);
	if (err) {
		free(*bytes);
		*bytes = NULL;
		*size = 0;
	}
	return err;
}
