// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Nothing can be done without memory, so its lack ends the program. */
#include "tools/cli/memory.h"
#include "tools/cli/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void must(int err)
{
	if (err < 0) {
		report_error("%s", strerror(-err));
		exit(STATUS_TROUBLE);
	}
}

void *must_have(void *pointer)
{
	must(pointer ? 0 : -ENOMEM);
	return pointer;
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

void *with_room(void *array, size_t count, size_t size)
{
	return count & (count - 1) ? array : must_have(reallocarray(array, 2 * count + 1, size));
}
