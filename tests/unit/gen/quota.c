// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "gen/os/cpus.h"
#include "tests/unit/unit.h"
#include "tools/common/memory.h"

#define CGROUP "proc/self/cgroup"
#define MOUNTS "proc/self/mountinfo"
#define MOUNT_2 "30 1 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw\n"

/* clang-format off */
static const struct {
	const char *name;
	unsigned int cpus;
	const char *files[7][2];
} machines[] = {
	{ "no /proc", UINT_MAX, { { NULL } } },
	{ "version 2 without a limit", UINT_MAX,
	  { { CGROUP, "0::/a\n" }, { MOUNTS, MOUNT_2 }, { "cg/a/cpu.max", "max 100000\n" } } },
	{ "a fraction is rounded up", 3,
	  { { CGROUP, "0::/a\n" }, { MOUNTS, MOUNT_2 }, { "cg/a/cpu.max", "250000 100000\n" } } },
	{ "an ancestor is tighter", 2,
	  { { CGROUP, "0::/a/b:c\n" }, { MOUNTS, MOUNT_2 }, { "cg/a/b:c/cpu.max", "800000 100000\n" },
	    { "cg/a/cpu.max", "100000 50000\n" } } },
	{ "a namespace's root", 1,
	  { { CGROUP, "0::/\n" }, { MOUNTS, MOUNT_2 }, { "cg/cpu.max", "1000 100000\n" } } },
	{ "version 1, in a container that mounts only its own cgroup", 4,
	  { { CGROUP, "3:cpuset:/\n2:cpu,cpuacct:/pod/x\n0::/\n" },
	    { MOUNTS, "1 1 0:1 / /set rw - cgroup cgroup rw,cpuset\n"
		      "2 1 0:2 /pod/x /c\\040g rw - cgroup cgroup rw,cpu,cpuacct\n" },
	    { "c g/cpu.cfs_quota_us", "400000\n" }, { "c g/cpu.cfs_period_us", "100000\n" },
	    { "set/cpu.cfs_quota_us", "1\n" }, { "set/cpu.cfs_period_us", "1\n" } } },
	{ "version 1 without a limit", UINT_MAX,
	  { { CGROUP, "1:cpu:/\n" }, { MOUNTS, "2 1 0:2 / /cg rw - cgroup cgroup rw,cpu\n" },
	    { "cg/cpu.cfs_quota_us", "-1\n" }, { "cg/cpu.cfs_period_us", "100000\n" } } },
};
/* clang-format on */

static void put_file(const char *root, const char *name, const char *text)
{
	char path[PATH_MAX];
	FILE *file;

	snprintf(path, sizeof(path), "%s/%s", root, name);
	for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
	file = fopen(path, "w");
	assert_non_null(file);
	fputs(text, file);
	fclose(file);
}

static int remove_item(const char *path, const struct stat *status, int type, struct FTW *where)
{
	return remove(path);
}

static void the_tightest_quota_counts(void **state)
{
	for (size_t i = 0; i < ARRAY_SIZE(machines); i++) {
		char root[] = "/tmp/pmutab-quota-XXXXXX";
		unsigned int cpus;

		assert_non_null(mkdtemp(root));
		for (size_t j = 0; machines[i].files[j][0]; j++)
			put_file(root, machines[i].files[j][0], machines[i].files[j][1]);
		cpus = cpus_quota(root);
		nftw(root, remove_item, 8, FTW_DEPTH | FTW_PHYS);
		if (cpus != machines[i].cpus)
			fail_msg("%s: %u CPUs", machines[i].name, cpus);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(the_tightest_quota_counts) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
