// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The packed ranking, term by term. */
#include "tests/unit/alloc/rank.h"

#include <stdlib.h>
#include <string.h>

#define GROUP_LIMIT 1024

const char *const term_names[TERMS] = {
	"fewest nodes",	     "fewest split cores",   "fewest newly split cores",
	"fewest packages",   "fewest caches",	     "fastest kinds",
	"best fit of nodes", "best fit of packages", "best fit of caches",
	"best fit of cores", "lowest numbers",
};

struct group {
	int size, free, taken;
};

static void rank_level(struct rank *rank, enum pmutab_level level, const struct group *groups,
		       unsigned int count)
{
	static const enum term used[] = { SPLIT_CORES, CACHES, PACKAGES, NODES };
	static const enum term holes[] = { CORE_HOLES, CACHE_HOLES, PACKAGE_HOLES, NODE_HOLES };

	for (const struct group *group = groups; group < groups + count; group++) {
		bool counts = group->taken && (level != PMUTAB_CORE || group->taken < group->size);

		rank->of[used[level]] += counts;
		if (level == PMUTAB_CORE)
			rank->of[NEWLY_SPLIT_CORES] += counts && group->free == group->size;
		rank->of[holes[level]] -=
			(group->free - group->taken) * (group->free - group->taken);
	}
}

struct rank rank_answer(const struct pmutab_topology *topology, const struct pmutab_cpuset *free,
			const struct pmutab_cpuset *answer)
{
	unsigned int counts[PMUTAB_KIND],
		fastest = pmutab_topology_count(topology, PMUTAB_KIND) - 1;
	static struct group groups[PMUTAB_KIND][GROUP_LIMIT + 1];
	const struct pmutab_cpu *cpu;
	struct rank rank = { 0 };

	for (int level = 0; level < PMUTAB_KIND; level++) {
		counts[level] = pmutab_topology_count(topology, level);
		if (counts[level] > GROUP_LIMIT)
			abort();
		memset(groups[level], 0, (counts[level] + 1) * sizeof(struct group));
	}
	for (unsigned int i = 0; (cpu = pmutab_topology_cpu(topology, i)); i++) {
		bool is_free = pmutab_cpuset_has(free, cpu->id);
		bool is_taken = pmutab_cpuset_has(answer, cpu->id);

		for (int level = 0; level < PMUTAB_KIND; level++) {
			uint32_t index = cpu->group[level];
			struct group *group =
				&groups[level][index == PMUTAB_NONE ? counts[level] : index];

			group->size++;
			group->free += is_free;
			group->taken += is_taken;
		}
		rank.of[SLOWNESS] += is_taken ? fastest - cpu->group[PMUTAB_KIND] : 0;
		rank.of[NUMBERS] += is_taken ? i : 0;
	}
	for (int level = 0; level < PMUTAB_KIND; level++)
		rank_level(&rank, level, groups[level], counts[level] + 1);
	return rank;
}

enum term rank_difference(const struct rank *a, const struct rank *b)
{
	enum term term = 0;

	while (term < TERMS && a->of[term] == b->of[term])
		term++;
	return term;
}
