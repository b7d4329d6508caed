// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Prints each kind of core, and how many of its CPUs it takes to supply 5000 MHz. */
#include <pmutab/pmutab.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	struct pmutab_topology_options options = {
		.size = sizeof(options),
		.sysroot = argc > 1 ? argv[1] : NULL,
		.tables = pmutab_builtin_tables(),
	};
	const struct pmutab_kind *kind;
	struct pmutab_topology *topology;
	struct pmutab_error error;

	topology = pmutab_topology_discover(&options, &error);
	if (!topology) {
		fprintf(stderr, "%s\n", error.message);
		return 1;
	}
	puts(pmutab_topology_fingerprint(topology)->model);
	for (unsigned int i = 0; (kind = pmutab_topology_kind(topology, i)); i++) {
		int cpus = pmutab_kind_cpus_for_mhz(kind, 5000);

		printf("%s: %u cores", kind->name, kind->nr_cores);
		if (cpus > 0)
			printf(", 5000 MHz takes %d", cpus);
		putchar('\n');
	}
	pmutab_topology_free(topology);
	return 0;
}
