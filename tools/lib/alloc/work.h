/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The state of one allocation, all of it in the caller's scratch.
 *
 * Every free CPU has a tier, which says how much it is wanted ahead of any policy. Tiers are taken
 * whole, best first, until one has more than is still needed: there a policy chooses. It sees the
 * tier as a list of offers, one for each core, in the order of the topology's tree.
 */
#ifndef PMUTAB_ALLOC_WORK_H
#define PMUTAB_ALLOC_WORK_H

#include "tools/lib/base/error.h"
#include "tools/lib/topology/layout.h"

#include <pmutab/alloc.h>

/* A tier is the distance from the preferred nodes, plus TIER_FRESH unless the CPU is reused. */
#define TIER_PREFERRED 0
#define TIER_NO_MEMORY (1U << 29)
#define TIER_NO_NODE (1U << 30)
#define TIER_FRESH (1U << 31)
#define TIER_NOT_FREE UINT32_MAX

/* So many CPUs are placed by exact search. Its time and memory grow with this number. */
#define EXACT_LIMIT 32

struct offer {
	const struct pmutab__leaf *core;
	uint32_t count; /* threads that the policy may take */
	uint32_t busy; /* threads that are not free in any tier */
	uint8_t parting; /* for the search: pmutab__parting() from the offer before */
	bool eligible; /* for a policy's own use */
};

/* A policy may reorder, change or drop the offers that it is given. */
struct offers {
	struct offer *at;
	uint32_t count;
};

/* What one group, or one run of cores, has on offer. */
struct tally {
	uint64_t key; /* to sort by, before @id */
	uint32_t id;
	uint32_t first; /* its first offer */
	uint32_t room; /* in threads */
	uint32_t whole; /* of those, the ones that make up whole cores */
	uint32_t package_room; /* of a node: what all nodes of its package offer */
	uint32_t share;
};

struct work {
	const struct pmutab_topology *topology;
	const struct pmutab_request *request;
	const struct pmutab_cpu *cpus;
	const uint32_t *threads;
	bool whole_cores;
	bool splits_are_free;
	uint32_t tier; /* the one being taken from */

	/* By CPU. */
	uint32_t *tiers;
	bool *chosen;
	/* By group, with one more for none. */
	uint32_t *taken[PMUTAB__LEVELS];
	uint32_t *slots; /* zero between uses */

	struct offer *offers;
	struct tally *tallies;
	struct tally *shares; /* tallies that must outlast a call of pmutab__pack() */
	uint8_t *choices; /* EXACT_LIMIT + 1 for each core */
	/* By number of threads, for whole cores. */
	uint32_t *widths, *via, *uses;
	uint32_t *spare; /* as long as those, for use within one function */
};

/* A policy takes @need of the CPUs on offer. Only whole cores of unequal widths can defeat it. */
typedef bool pmutab__policy_fn(struct work *work, struct offers offers, uint32_t need);
pmutab__policy_fn pmutab__pack, pmutab__spread, pmutab__balance, pmutab__take_runs;
/* The exact part of pmutab__pack(), for at most EXACT_LIMIT. */
pmutab__policy_fn pmutab__search;

/* work.c */
size_t pmutab__work_size(const struct pmutab_topology *topology);
void pmutab__work_init(struct work *work, const struct pmutab_topology *topology,
		       const struct pmutab_request *request, void *scratch);
/* What the current tier still has. Replaces the offers of the call before. */
struct offers pmutab__gather(struct work *work);
uint32_t pmutab__room(struct offers offers);
void pmutab__take_cpu(struct work *work, struct offer *offer, uint32_t cpu);
/* Takes the lowest @count threads of an offer. */
void pmutab__take(struct work *work, struct offer *offer, uint32_t count);
/* Undoes all taking in the current tier. */
void pmutab__give_back(struct work *work);

/* tally.c */
/* One tally for each group that has an offer (an eligible one, if @only_eligible). */
uint32_t pmutab__tally(struct work *work, struct offers offers, enum pmutab_level level,
		       bool only_eligible, struct tally *tallies);
/* As that for nodes, and fills in @package_room. */
uint32_t pmutab__tally_nodes(struct work *work, struct offers offers, struct tally *tallies);
void pmutab__sort_tallies(struct tally *tallies, uint32_t count);

/* tiers.c: gives every CPU its tier, or says why the request cannot be met. */
int pmutab__assign_tiers(struct work *work, struct pmutab_error *error);

/* memoryless.c: moves CPUs to TIER_NO_MEMORY, for a request that names no nodes. */
void pmutab__defer_memoryless_nodes(struct work *work);

/* whole-cores.c */
/* Whether some of the free cores of @kind (PMUTAB_NONE: any) have just @need threads in all. */
bool pmutab__cores_add_up(struct work *work, uint32_t kind, uint32_t need);
/* The most that the current tier can give of @need, such that later tiers can give the rest. */
uint32_t pmutab__whole_share(struct work *work, uint32_t need);
/* Runs @policy on the cores of one width after another, where it cannot fail. */
void pmutab__take_by_width(struct work *work, pmutab__policy_fn *policy, uint32_t need);

/* explain.c */
PMUTAB__PRINTF(2, 3) void pmutab__explain(const struct work *work, const char *format, ...);
void pmutab__explain_tier(const struct work *work, uint32_t share, uint32_t room);
void pmutab__explain_answer(const struct work *work);

static inline const char *plural(uint32_t count)
{
	return count == 1 ? "" : "s";
}

static inline uint32_t least(uint32_t a, uint32_t b)
{
	return a < b ? a : b;
}

/* The index of one of a core's CPUs. */
static inline uint32_t thread_of(const struct work *work, const struct pmutab__leaf *core,
				 uint32_t thread)
{
	return work->threads[core->first + thread];
}

static inline bool is_on_offer(const struct work *work, uint32_t cpu)
{
	return work->tiers[cpu] == work->tier && !work->chosen[cpu];
}

/* How many CPUs have been taken from the core's group at @level. */
static inline uint32_t taken_at(const struct work *work, const struct pmutab__leaf *core,
				enum pmutab_level level)
{
	return work->taken[level][core->group[level]];
}

/* Whether taking all of the offer leaves no split core. */
static inline bool is_whole(const struct work *work, const struct offer *offer)
{
	return work->splits_are_free ||
	       offer->count + taken_at(work, offer->core, PMUTAB_CORE) == offer->core->width;
}

/* 0 for a core of the fastest kind, 1 for the next, and so on up to 63. */
static inline uint32_t slowness(const struct work *work, const struct pmutab__leaf *core)
{
	return least(work->topology->nr_groups[PMUTAB_KIND] - 1 - core->group[PMUTAB_KIND], 63);
}

#endif
