// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Working out how nodes, packages and caches nest, and sorting the cores to match. */
#include "tools/lib/topology/layout.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define UNSEEN UINT32_MAX
#define SEVERAL (UINT32_MAX - 1)

/* Sets @holds[g] where group g of @outer is made of whole groups of @inner. */
static void find_holders(const struct pmutab__leaf *leaves, uint32_t count, enum pmutab_level outer,
			 enum pmutab_level inner, uint32_t *parents, bool *holds)
{
	for (uint32_t i = 0; i < count; i++) {
		parents[leaves[i].group[inner]] = UNSEEN;
		holds[leaves[i].group[outer]] = true;
	}
	for (uint32_t i = 0; i < count; i++) {
		uint32_t *parent = &parents[leaves[i].group[inner]];
		uint32_t group = leaves[i].group[outer];

		*parent = *parent == UNSEEN || *parent == group ? group : SEVERAL;
	}
	for (uint32_t i = 0; i < count; i++)
		if (parents[leaves[i].group[inner]] == SEVERAL)
			holds[leaves[i].group[outer]] = false;
}

static void nest(struct pmutab__leaf *leaf, bool package_holds_nodes, bool cache_holds_nodes,
		 bool cache_holds_packages)
{
	bool cache_first =
		cache_holds_nodes == package_holds_nodes ? cache_holds_packages : cache_holds_nodes;
	unsigned int node = package_holds_nodes + cache_holds_nodes;

	leaf->nesting[node] = PMUTAB_NODE;
	leaf->nesting[node == 0 ? 1 : 0] = cache_first ? PMUTAB_LLC : PMUTAB_PACKAGE;
	leaf->nesting[node == 2 ? 1 : 2] = cache_first ? PMUTAB_PACKAGE : PMUTAB_LLC;
}

static int compare_leaves(const void *left, const void *right)
{
	const struct pmutab__leaf *a = left, *b = right;
	unsigned int depth = pmutab__parting(a, b);
	enum pmutab_level level = depth < PMUTAB__DEPTH ? a->nesting[depth] : PMUTAB_CORE;

	if (depth < PMUTAB__DEPTH && level != b->nesting[depth])
		return level < b->nesting[depth] ? -1 : 1;
	return (a->group[level] > b->group[level]) - (a->group[level] < b->group[level]);
}

static void describe_cores(const struct pmutab_topology *topology, struct pmutab__leaf *leaves)
{
	const struct pmutab_cpu *cpus = pmutab__array(topology, struct pmutab_cpu, cpus);
	const uint32_t *starts = pmutab__array(topology, uint32_t, core_starts);
	const uint32_t *threads = pmutab__array(topology, uint32_t, threads);

	for (uint32_t core = 0; core < topology->nr_groups[PMUTAB_CORE]; core++) {
		const uint32_t *group = cpus[threads[starts[core]]].group;

		leaves[core].first = starts[core];
		leaves[core].width = starts[core + 1] - starts[core];
		for (int level = 0; level < PMUTAB__LEVELS; level++)
			leaves[core].group[level] = group[level] == PMUTAB_NONE
							    ? topology->nr_groups[level]
							    : group[level];
	}
}

int pmutab__topology_grow_tree(const struct pmutab_topology *topology, struct pmutab__leaf *leaves)
{
	size_t most = (size_t)topology->nr_cpus + topology->nr_groups[PMUTAB_NODE] + 1;
	uint32_t count = topology->nr_groups[PMUTAB_CORE];
	uint32_t *parents = calloc(most, sizeof(*parents) + 3 * sizeof(bool));
	bool *package_nodes, *cache_nodes, *cache_packages;

	if (!parents)
		return -ENOMEM;
	package_nodes = (bool *)(parents + most);
	cache_nodes = package_nodes + most;
	cache_packages = cache_nodes + most;

	describe_cores(topology, leaves);
	find_holders(leaves, count, PMUTAB_PACKAGE, PMUTAB_NODE, parents, package_nodes);
	find_holders(leaves, count, PMUTAB_LLC, PMUTAB_NODE, parents, cache_nodes);
	find_holders(leaves, count, PMUTAB_LLC, PMUTAB_PACKAGE, parents, cache_packages);
	for (uint32_t i = 0; i < count; i++) {
		const uint32_t *group = leaves[i].group;

		nest(&leaves[i], package_nodes[group[PMUTAB_PACKAGE]],
		     cache_nodes[group[PMUTAB_LLC]], cache_packages[group[PMUTAB_LLC]]);
	}
	qsort(leaves, count, sizeof(*leaves), compare_leaves);
	free(parents);
	return 0;
}
