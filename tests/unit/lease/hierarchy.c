// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Finding the caller's cpuset among the mounts of hosts and containers. */
#include "tools/lib/cgroup/hierarchy.h"
#include "tests/unit/unit.h"

#include <stdio.h>

#define V2 "30 20 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n"
#define V1(root, mount, options) "31 20 0:27 " root " " mount " rw - cgroup cgroup rw," options "\n"

static void the_callers_folder_is_found(void **state)
{
	static const struct {
		const char *cgroups, *mounts;
		int version;
		const char *own;
	} cases[] = {
		{ "0::/", V2, 2, "/sys/fs/cgroup" },
		{ "0::/user.slice/a:b.scope", V2, 2, "/sys/fs/cgroup/user.slice/a:b.scope" },
		{ "3:cpu,cpuset:/a\n0::/b", V2 V1("/", "/c", "cpu,cpuset"), 1, "/c/a" },
		{ "3:cpu:/a\n0::/b", V1("/", "/c", "cpu") V2, 2, "/sys/fs/cgroup/b" },
		{ "3:cpuset:/docker/x/job", V1("/docker/x", "/my\\040sets", "cpuset"), 1,
		  "/my sets/job" },
		{ "3:cpuset:/docker/xy", V1("/docker/x", "/c", "cpuset"), 0, "" },
		{ "3:cpuset:/a\n0::/", V2, 0, "" },
		{ "0::/../outside", V2, 0, "" },
		{ "", "", 0, "" },
	};
	struct pmutab__hierarchy hierarchy;
	char cgroups[256], mounts[256];

	(void)state;
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		snprintf(cgroups, sizeof(cgroups), "%s", cases[i].cgroups);
		snprintf(mounts, sizeof(mounts), "%s", cases[i].mounts);
		pmutab__hierarchy_parse(&hierarchy, "cpuset", cgroups, mounts);
		assert_string_equal(hierarchy.own, cases[i].own);
		assert_int_equal(hierarchy.version, cases[i].version);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(the_callers_folder_is_found) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
