// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Chooses the best free CPU of this machine, and moves there. Compile with -D_GNU_SOURCE. */
#include <pmutab/pmutab.h>
#include <sched.h>
#include <stdio.h>

int main(void)
{
	struct pmutab_request request = { .size = sizeof(request), .count = 1 };
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;
	struct pmutab_topology *topology;
	struct pmutab_error error;
	int status = 1;

	topology = pmutab_topology_discover(NULL, &error);
	if (!topology || pmutab_alloc(topology, &request, &cpus, &error))
		fprintf(stderr, "%s\n", error.message);
	else if (sched_setaffinity(0, cpus.nr_words * sizeof(*cpus.words), (cpu_set_t *)cpus.words))
		perror("sched_setaffinity");
	else
		status = printf("running on CPU %d\n", sched_getcpu()) < 0;
	pmutab_cpuset_release(&cpus);
	pmutab_topology_free(topology);
	return status;
}
