// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/cpusets.h"

void must(int err)
{
	if (err < 0)
		fatal("%s", strerror(-err));
}

const char *list_of(const struct pmutab_cpuset *set)
{
	static char *lists[4];
	static unsigned int turn;
	char **list = &lists[turn++ % 4];

	free(*list);
	*list = must_have(pmutab_cpuset_string(set));
	return *list;
}
