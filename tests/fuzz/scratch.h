/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A temporary folder, for the fuzz targets whose input is several files. */
#ifndef PMUTAB_TESTS_FUZZ_SCRATCH_H
#define PMUTAB_TESTS_FUZZ_SCRATCH_H

#include <fcntl.h>
#include <ftw.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"

static char *scratch; /* its path, once it is open */
static int scratch_fd;

static int remove_item(const char *path, const struct stat *status, int type, struct FTW *where)
{
	return remove(path);
}

static void scratch_remove(void)
{
	nftw(scratch, remove_item, 16, FTW_DEPTH | FTW_PHYS);
	free(scratch);
}

static inline void scratch_open(void)
{
	require(asprintf(&scratch, "%s/pmutab-fuzz.XXXXXX", getenv("TMPDIR") ?: "/tmp") > 0);
	require(mkdtemp(scratch) && !atexit(scratch_remove));
	scratch_fd = open(scratch, O_DIRECTORY | O_CLOEXEC);
}

static inline void scratch_make_folders_for(const char *path)
{
	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		char *folder = strndup(path, slash - path);

		mkdirat(scratch_fd, folder, 0700);
		free(folder);
	}
}

/* Writes the text and a newline, or without a text removes the file. */
static inline void scratch_put(const char *path, const char *text)
{
	int fd;

	if (!text) {
		unlinkat(scratch_fd, path, 0);
		return;
	}
	fd = openat(scratch_fd, path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	require(fd >= 0 && !ftruncate(fd, dprintf(fd, "%s\n", text)));
	close(fd);
}

#endif
