// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* topology NAME [SYSROOT]: times discovery beside hwloc's, in turns within one process. */
#include "tests/bench/topology-timing.h"

#include <hwloc.h>
#include <pmutab/tables.h>
#include <pmutab/topology.h>
#include <stdio.h>

#define ROUNDS 101
#define TARGET 5

static unsigned int load_ours(const char *sysroot)
{
	struct pmutab_topology_options options = { sizeof(options), sysroot,
						   pmutab_builtin_tables() };
	struct pmutab_topology *topology = pmutab_topology_discover(&options, NULL);
	unsigned int cpus = topology ? pmutab_topology_nr_cpus(topology) : 0;

	pmutab_topology_free(topology);
	return cpus;
}

/* hwloc's defaults leave out I/O devices and instruction caches. */
static unsigned int load_hwloc(void)
{
	hwloc_topology_t topology;
	unsigned int cpus = 0;

	if (hwloc_topology_init(&topology))
		return 0;
	hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
	if (!hwloc_topology_load(topology))
		cpus = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
	hwloc_topology_destroy(topology);
	return cpus;
}

int main(int argc, char **argv)
{
	const char *sysroot = argc > 2 ? argv[2] : NULL;
	double ours[ROUNDS], theirs[ROUNDS], ratio;
	hwloc_topology_t keeps_components_loaded;
	unsigned int cpus = 0;

	if (sysroot) {
		setenv("HWLOC_FSROOT", sysroot, 1);
		setenv("HWLOC_COMPONENTS", "linux,stop", 1);
	}
	if (argc < 2 || hwloc_topology_init(&keeps_components_loaded))
		return 2;
	for (int round = 0; round < ROUNDS; round++) {
		double start = microseconds();

		cpus = load_ours(sysroot);
		ours[round] = microseconds() - start;
		if (!cpus || cpus != load_hwloc()) {
			fprintf(stderr, "%s: hwloc does not find our %u CPUs\n", argv[1], cpus);
			return 2;
		}
		theirs[round] = microseconds() - start - ours[round];
	}
	hwloc_topology_destroy(keeps_components_loaded);
	ratio = median(theirs, ROUNDS) / median(ours, ROUNDS);
	printf("discovery, %s (%u CPUs): %.0f us, hwloc %.0f us, %.1f times faster, target %d: %s\n",
	       argv[1], cpus, median(ours, ROUNDS), median(theirs, ROUNDS), ratio, TARGET,
	       ratio >= TARGET ? "met" : "MISSED");
	return ratio < TARGET;
}
