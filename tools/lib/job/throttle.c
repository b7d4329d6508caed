// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* How long CPU quotas have held the job's cgroup back. Each cgroup counts for its own quota. */
#include "tools/lib/job/job.h"
#include "tools/lib/process/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void pmutab__throttle_prepare(struct pmutab_job *job)
{
	const struct pmutab_lease *lease = job->lease;

	/* A lease's cgroup may lie under other quotas than its caller does. */
	bool is_moved = lease && lease->hierarchy.version == 2 && *lease->record.info.cgroup;

	if (lease && !is_moved && !pmutab_topology_cpu_quota(lease->topology))
		return;
	pmutab__hierarchy_find(&job->quotas, "cpu");
	if (is_moved && job->quotas.version == 2)
		memcpy(job->quotas.own, lease->place.path, sizeof(job->quotas.own));
}

uint64_t pmutab__throttled_ns(struct pmutab_job *job)
{
	const struct pmutab__hierarchy *quotas = &job->quotas;
	const char *key = quotas->version == 1 ? "\nthrottled_time " : "\nthrottled_usec ";
	char path[CGROUP_PATH_SIZE], *slash;
	uint64_t sum = 0;

	memcpy(path, quotas->own, sizeof(path));
	while (pmutab__path_is_within(path, quotas->mount) && (slash = strrchr(path, '/'))) {
		const char *line = NULL;

		if (!pmutab__sysfs_read(&job->root, "%s/cpu.stat", path))
			line = strstr(job->root.text, key);
		if (line)
			sum += strtoull(line + strlen(key), NULL, 10);
		*slash = '\0';
	}
	return quotas->version == 1 ? sum : sum * NS_PER_US;
}
