/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Made-up machines for tests and benchmarks. Running out of memory aborts. */
#ifndef PMUTAB_TESTS_ALLOC_MACHINES_H
#define PMUTAB_TESTS_ALLOC_MACHINES_H

#include <pmutab/alloc.h>

/* Lists are separated by '|'. What is left out gets the builder's default. */
struct sketch {
	const char *online, *cores, *llcs, *packages;
	const char *nodes; /* numbered from 0 */
	const char *kinds; /* efficiency, then performance */
	const char *isolated, *allowed;
	const char *memoryless; /* nodes */
	const char *distances; /* row after row */
};

struct pmutab_topology *sketched_machine(const struct sketch *sketch);

/* From each CPU's id and groups, whose numbers need not be dense. Nodes keep theirs as ids. */
struct pmutab_topology *listed_machine(const struct pmutab_cpu *cpus, unsigned int count);

/* Two threads a core numbered n and n + count / 2, 16 CPUs a cache, 64 a node, 128 a package. */
struct pmutab_topology *regular_machine(unsigned int count);

enum {
	RANDOM_KINDS = 1, /* two kinds of core */
	RANDOM_TANGLED = 2, /* groups that overlap without nesting, and CPUs on no node */
};

/* Up to @most CPUs, with ragged cores, gaps in the numbers, and levels that nest either way. */
struct pmutab_topology *random_machine(uint64_t *seed, unsigned int most, unsigned int features);

void parse_or_abort(struct pmutab_cpuset *set, const char *list);

#endif
