/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A scratch folder for each test, which is its working folder. */
#ifndef PMUTAB_TESTS_UNIT_LEASE_SCRATCH_H
#define PMUTAB_TESTS_UNIT_LEASE_SCRATCH_H

#include "tests/unit/unit.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static inline int enter_scratch(void **state)
{
	char *path;

	if (asprintf(&path, "%s/pmutab-test.XXXXXX", getenv("TMPDIR") ?: "/tmp") < 0)
		return -1;
	*state = path;
	setenv("PMUTAB_STATE_DIR", "state", 1);
	setenv("PMUTAB_CONFIG", "/dev/null", 1);
	unsetenv("PMUTAB_LEASE");
	return mkdtemp(path) ? chdir(path) : -1;
}

static inline int remove_entry(const char *path, const struct stat *status, int type,
			       struct FTW *walk)
{
	(void)status;
	(void)type;
	(void)walk;
	return remove(path);
}

static inline int leave_scratch(void **state)
{
	int failed = chdir("/") || nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);

	free(*state);
	return failed;
}

#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

static inline void write_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");

	assert_non_null(file);
	fputs(text, file);
	assert_int_equal(fclose(file), 0);
}

#endif
