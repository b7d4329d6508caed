// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* /proc/stat; and /proc/self/cgroup, '|' and /proc/self/mountinfo. */
#include "tools/lib/cgroup/hierarchy.h"
#include "tools/lib/host/cputime.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size), *mounts = text;
	struct pmutab__cputimes times = { 0 };
	struct pmutab__hierarchy hierarchy;
	struct pmutab__cpu_spent spent;

	if (!text)
		return 0;
	if (!pmutab__cputimes_parse(&times, text) &&
	    !pmutab__cputimes_between(&times, &times, times.cpus[times.count - 1].cpu, &spent))
		abort();
	strsep(&mounts, "|");
	if (mounts)
		pmutab__hierarchy_parse(&hierarchy, "cpuset", text, mounts);
	free(times.cpus);
	free(text);
	return 0;
}
