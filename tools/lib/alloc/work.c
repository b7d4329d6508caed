// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Carving up the scratch, and keeping count of what is on offer and what is taken. */
#include "tools/lib/alloc/work.h"

#include <string.h>

#define ALIGNMENT 8

/* Without a @base it only measures. */
struct arena {
	char *base;
	size_t used;
};

static void *carve(struct arena *arena, size_t count, size_t size)
{
	size_t start = arena->used;

	arena->used += (count * size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
	return arena->base ? arena->base + start : NULL;
}

#define carve_array(arena, array, count) ((array) = carve(arena, count, sizeof(*(array))))

/* Returns the size of the first part, which must start as zeros. */
static size_t lay_out(struct work *work, const struct pmutab_topology *topology,
		      struct arena *arena)
{
	size_t cpus = topology->nr_cpus, cores = topology->nr_groups[PMUTAB_CORE];
	size_t zeroed;

	carve_array(arena, work->chosen, cpus);
	for (int level = 0; level < PMUTAB__LEVELS; level++)
		carve_array(arena, work->taken[level], topology->nr_groups[level] + 1);
	carve_array(arena, work->slots, cpus + topology->nr_groups[PMUTAB_NODE] + 1);
	zeroed = arena->used;

	carve_array(arena, work->tiers, cpus);
	carve_array(arena, work->offers, cores);
	carve_array(arena, work->tallies, cpus);
	carve_array(arena, work->shares, topology->nr_groups[PMUTAB_NODE] + 1);
	carve_array(arena, work->choices, cores * (EXACT_LIMIT + 1));
	carve_array(arena, work->widths, cpus + 1);
	carve_array(arena, work->via, cpus + 1);
	carve_array(arena, work->uses, cpus + 1);
	carve_array(arena, work->spare, cpus + 1);
	return zeroed;
}

size_t pmutab__work_size(const struct pmutab_topology *topology)
{
	struct arena arena = { NULL, 0 };
	struct work work;

	lay_out(&work, topology, &arena);
	return arena.used + ALIGNMENT - 1;
}

void pmutab__work_init(struct work *work, const struct pmutab_topology *topology,
		       const struct pmutab_request *request, void *scratch)
{
	char *base = (char *)scratch + (-(uintptr_t)scratch & (ALIGNMENT - 1));
	struct arena arena = { base, 0 };

	*work = (struct work){
		.topology = topology,
		.request = request,
		.cpus = pmutab__array(topology, struct pmutab_cpu, cpus),
		.threads = pmutab__array(topology, uint32_t, threads),
		.whole_cores = request->flags & PMUTAB_ALLOC_WHOLE_CORES,
	};
	memset(base, 0, lay_out(work, topology, &arena));
}

struct offers pmutab__gather(struct work *work)
{
	const struct pmutab__leaf *core =
		pmutab__array(work->topology, struct pmutab__leaf, leaves);
	const struct pmutab__leaf *end = core + work->topology->nr_groups[PMUTAB_CORE];
	struct offers offers = { work->offers, 0 };

	for (; core < end; core++) {
		struct offer offer = { .core = core };

		for (uint32_t i = 0; i < core->width; i++) {
			uint32_t cpu = thread_of(work, core, i);

			offer.count += is_on_offer(work, cpu);
			offer.busy += work->tiers[cpu] == TIER_NOT_FREE;
		}
		if (offer.count)
			offers.at[offers.count++] = offer;
	}
	return offers;
}

uint32_t pmutab__room(struct offers offers)
{
	uint32_t room = 0;

	for (uint32_t i = 0; i < offers.count; i++)
		room += offers.at[i].count;
	return room;
}

static void count_taken(struct work *work, const struct pmutab__leaf *core, int change)
{
	for (int level = 0; level < PMUTAB__LEVELS; level++)
		work->taken[level][core->group[level]] += change;
}

void pmutab__take_cpu(struct work *work, struct offer *offer, uint32_t cpu)
{
	work->chosen[cpu] = true;
	offer->count--;
	count_taken(work, offer->core, 1);
}

void pmutab__take(struct work *work, struct offer *offer, uint32_t count)
{
	for (uint32_t i = 0, left = offer->count - count; offer->count > left; i++)
		if (is_on_offer(work, thread_of(work, offer->core, i)))
			pmutab__take_cpu(work, offer, thread_of(work, offer->core, i));
}

void pmutab__give_back(struct work *work)
{
	const struct pmutab__leaf *core =
		pmutab__array(work->topology, struct pmutab__leaf, leaves);
	const struct pmutab__leaf *end = core + work->topology->nr_groups[PMUTAB_CORE];

	for (; core < end; core++) {
		for (uint32_t i = 0; i < core->width; i++) {
			uint32_t cpu = thread_of(work, core, i);

			if (work->chosen[cpu] && work->tiers[cpu] == work->tier) {
				work->chosen[cpu] = false;
				count_taken(work, core, -1);
			}
		}
	}
}
