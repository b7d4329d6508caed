// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Made-up machines. */
#include "tests/unit/alloc/machines.h"
#include "tests/unit/unit.h"
#include "tools/lib/topology/draft.h"

#include <stdlib.h>
#include <string.h>

static const struct pmutab_kind kinds[] = {
	{ .name = "efficiency", .core_name = "Blizzard", .pmu = "little", .mhz = 2424 },
	{ .name = "performance", .core_name = "Avalanche", .pmu = "big", .mhz = 3504 },
};

static void *present(void *pointer)
{
	if (!pointer)
		abort();
	return pointer;
}

void parse_or_abort(struct pmutab_cpuset *set, const char *list)
{
	if (pmutab_cpuset_parse(set, list, NULL))
		abort();
}

static void add_group(struct pmutab__draft *draft, enum pmutab_level level, unsigned int number,
		      const struct pmutab_cpuset *cpus)
{
	if (level == PMUTAB_NODE)
		pmutab__draft_node(draft, number, cpus);
	else if (level == PMUTAB_KIND)
		pmutab__draft_kind(draft, &kinds[number != 0], cpus);
	else
		pmutab__draft_group(draft, level, cpus);
}

static struct pmutab_topology *finish(struct pmutab__draft *draft, struct pmutab_cpuset *set)
{
	struct pmutab_topology *topology;

	draft->llc_level = 3;
	topology = present(pmutab__draft_finish(draft));
	pmutab__draft_release(draft);
	pmutab_cpuset_release(set);
	return topology;
}

struct pmutab_topology *sketched_machine(const struct sketch *sketch)
{
	const char *levels[] = { sketch->cores, sketch->llcs, sketch->packages, sketch->nodes,
				 sketch->kinds };
	char *distances = (char *)sketch->distances;
	struct pmutab_cpuset set = PMUTAB_CPUSET_INIT;
	struct pmutab__draft draft;
	unsigned int nodes;

	parse_or_abort(&set, sketch->online);
	pmutab__draft_init(&draft, &set);
	for (int level = 0; level < PMUTAB__LEVELS; level++) {
		char *lists = levels[level] ? present(strdup(levels[level])) : NULL;
		char *rest = lists, *list;

		for (unsigned int number = 0; (list = strsep(&rest, "|")); number++) {
			parse_or_abort(&set, list);
			add_group(&draft, level, number, &set);
		}
		free(lists);
	}
	nodes = draft.nr_groups[PMUTAB_NODE];
	for (unsigned int i = 0; distances && i < nodes * nodes; i++)
		pmutab__draft_distance(&draft, i / nodes, i % nodes,
				       strtoul(distances, &distances, 10));
	parse_or_abort(&draft.isolated, sketch->isolated ?: "");
	parse_or_abort(&draft.memoryless_nodes, sketch->memoryless ?: "");
	parse_or_abort(&draft.allowed, sketch->allowed ?: sketch->online);
	return finish(&draft, &set);
}

struct pmutab_topology *listed_machine(const struct pmutab_cpu *cpus, unsigned int count)
{
	struct pmutab_cpuset set = PMUTAB_CPUSET_INIT, numbers = PMUTAB_CPUSET_INIT;
	struct pmutab__draft draft;
	int number;

	for (unsigned int i = 0; i < count; i++)
		pmutab_cpuset_add(&set, cpus[i].id);
	pmutab__draft_init(&draft, &set);
	for (int level = 0; level < PMUTAB__LEVELS; level++) {
		pmutab_cpuset_clear(&numbers);
		for (unsigned int i = 0; i < count; i++)
			if (cpus[i].group[level] != PMUTAB_NONE)
				pmutab_cpuset_add(&numbers, cpus[i].group[level]);
		pmutab_cpuset_for_each(number, &numbers) {
			pmutab_cpuset_clear(&set);
			for (unsigned int i = 0; i < count; i++)
				if (cpus[i].group[level] == (uint32_t)number)
					pmutab_cpuset_add(&set, cpus[i].id);
			add_group(&draft, level, number, &set);
		}
	}
	pmutab_cpuset_release(&numbers);
	return finish(&draft, &set);
}

struct pmutab_topology *regular_machine(unsigned int count)
{
	struct pmutab_cpu *cpus = present(calloc(count, sizeof(*cpus)));
	struct pmutab_topology *topology;

	for (unsigned int i = 0; i < count; i++) {
		unsigned int core = i % (count / 2);

		cpus[i] = (struct pmutab_cpu){ i, 0, { core, core / 8, core / 64, core / 32, 1 } };
	}
	topology = listed_machine(cpus, count);
	free(cpus);
	return topology;
}

static void swap(uint32_t *a, uint32_t *b)
{
	uint32_t held = *a;

	*a = *b;
	*b = held;
}

/* Moves on to the next core: starting a group of one level starts one of each level within it. */
static void next_core(uint64_t *seed, struct pmutab_cpu *cpu, const uint32_t *nesting,
		      unsigned int rarity, unsigned int features)
{
	bool starts = false;

	cpu->group[PMUTAB_CORE]++;
	for (unsigned int depth = 0; depth < 3; depth++) {
		starts &= !(features & RANDOM_TANGLED);
		starts |= !random_below(seed, rarity * (3 - depth));
		cpu->group[nesting[depth]] += starts;
	}
	cpu->group[PMUTAB_KIND] = features & RANDOM_KINDS ? random_below(seed, 2) : 1;
}

struct pmutab_topology *random_machine(uint64_t *seed, unsigned int most, unsigned int features)
{
	static const unsigned int widths[] = { 1, 2, 2, 2, 3, 4, 8 };
	unsigned int count = most - random_below(seed, most / 2 + 1);
	unsigned int width = widths[random_below(seed, 7)],
		     rarity = 1 + random_below(seed, most / 4 + 1);
	uint32_t nesting[] = { PMUTAB_PACKAGE, PMUTAB_NODE, PMUTAB_LLC };
	struct pmutab_cpu *cpus = present(calloc(count, sizeof(*cpus))), next = { 0 };
	bool ragged = !random_below(seed, 3), shuffled = random_below(seed, 2), homeless = false;
	struct pmutab_topology *topology;

	swap(&nesting[random_below(seed, 3)], &nesting[random_below(seed, 3)]);
	swap(&nesting[random_below(seed, 3)], &nesting[random_below(seed, 3)]);
	for (unsigned int i = 0, left = 0; i < count; i++, left--) {
		if (!left) {
			next_core(seed, &next, nesting, rarity, features);
			left = ragged ? 1 + random_below(seed, width) : width;
			homeless = i && features & RANDOM_TANGLED && !random_below(seed, 16);
		}
		cpus[i] = next;
		if (homeless)
			cpus[i].group[PMUTAB_NODE] = cpus[i].group[PMUTAB_LLC] = PMUTAB_NONE;
		next.id += random_below(seed, 8) ? 1 : 2;
	}
	for (unsigned int i = 1; shuffled && i < count; i++)
		swap(&cpus[i].id, &cpus[random_below(seed, i + 1)].id);
	topology = listed_machine(cpus, count);
	free(cpus);
	return topology;
}
