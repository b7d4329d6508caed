/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the generator's fuzz targets share. */
#ifndef PMUTAB_TESTS_FUZZ_GEN_H
#define PMUTAB_TESTS_FUZZ_GEN_H

#include <sys/mman.h>
#include <unistd.h>

#include "gen/base/intern.h"
#include "gen/model/dialect.h"
#include "gen/read/report.h"
#include "tests/fuzz/fuzz.h"

/* Each input starts from an empty store. */
static inline void start_afresh(void)
{
	store_open(false);
	intern_reset();
}

/* The input's size picks the release, so that any input is a space away from the next. */
static inline const struct release *release_for(size_t size)
{
	return &releases[size % (release_newest() - releases + 1)];
}

/* The path of a file that holds these bytes, until the next call. */
static inline const char *file_holding(const void *bytes, size_t size)
{
	static char path[32];
	static int fd;

	if (!*path) {
		fd = memfd_create("input", MFD_CLOEXEC);
		require(fd >= 0);
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	}
	require(pwrite(fd, bytes, size, 0) == (ssize_t)size && !ftruncate(fd, size));
	return path;
}

/* Bad input is the input's fault, and each error is one line that says where. */
static inline void require_clear_errors(struct diags *diags)
{
	diags_settle(diags);
	for (const struct diag *diag = diags->first; diag; diag = diag->next) {
		require(!diag->trouble);
		require(diag->place.line || diag->place.offset == NO_OFFSET);
		require(*diag->message && !strpbrk(diag->message, "\n\r\033"));
	}
}

#endif
