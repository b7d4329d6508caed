// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What comes ahead of any policy: which CPUs may be taken at all, of which kind, in what order. */
#include "tools/lib/alloc/work.h"
#include "tools/lib/topology/query.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

/* What a kind could give to the request. */
struct supply {
	uint32_t free, reused, preferred;
};

static bool wants_isolated(const struct work *work)
{
	return work->request->flags & PMUTAB_ALLOC_ISOLATED;
}

static bool names_a_kind(const struct pmutab_request *request)
{
	return request->kind && strcasecmp(request->kind, "any");
}

static bool is_free(const struct work *work, const struct pmutab_cpu *cpu)
{
	const struct pmutab_request *request = work->request;
	bool isolated = cpu->flags & PMUTAB_CPU_ISOLATED;

	if (request->busy && pmutab_cpuset_has(request->busy, cpu->id))
		return false;
	if (request->pool)
		return pmutab_cpuset_has(request->pool, cpu->id) &&
		       (isolated || !wants_isolated(work));
	return cpu->flags & PMUTAB_CPU_ALLOWED && isolated == wants_isolated(work);
}

/* Sets @tiers[node] to how far each node is from the nearest preferred one. */
static int rank_nodes(const struct work *work, uint32_t *tiers, struct pmutab_error *error)
{
	const struct pmutab_topology *topology = work->topology;
	uint32_t count = topology->nr_groups[PMUTAB_NODE];
	int id;

	for (uint32_t node = 0; node < count; node++)
		tiers[node] = work->request->nodes ? TIER_NO_NODE - 1 : TIER_PREFERRED;
	if (!work->request->nodes)
		return 0;
	pmutab_cpuset_for_each(id, work->request->nodes) {
		int preferred = pmutab_topology_find_node(topology, id);

		if (preferred < 0)
			return pmutab__fail(error, -ENOENT, "the machine has no NUMA node %d", id);
		for (uint32_t node = 0; node < count; node++)
			tiers[node] = least(tiers[node],
					    pmutab_topology_distance(topology, preferred, node));
		tiers[preferred] = TIER_PREFERRED;
	}
	return 0;
}

static int rank_cpus(struct work *work, struct pmutab_error *error)
{
	const struct pmutab_cpuset *reuse = work->request->reuse;
	int err = rank_nodes(work, work->slots, error);

	for (uint32_t i = 0; !err && i < work->topology->nr_cpus; i++) {
		const struct pmutab_cpu *cpu = &work->cpus[i];
		uint32_t node = cpu->group[PMUTAB_NODE];

		work->tiers[i] = node == PMUTAB_NONE ? TIER_NO_NODE : work->slots[node];
		if (!reuse || !pmutab_cpuset_has(reuse, cpu->id))
			work->tiers[i] |= TIER_FRESH;
		if (!is_free(work, cpu))
			work->tiers[i] = TIER_NOT_FREE;
	}
	memset(work->slots, 0, work->topology->nr_groups[PMUTAB_NODE] * sizeof(*work->slots));
	return err;
}

/* A core is free only if all its threads are, and is wanted as much as the best of them. */
static void rank_whole_cores(struct work *work)
{
	const struct pmutab__leaf *core =
		pmutab__array(work->topology, struct pmutab__leaf, leaves);
	const struct pmutab__leaf *end = core + work->topology->nr_groups[PMUTAB_CORE];

	for (; core < end; core++) {
		uint32_t best = TIER_NOT_FREE;
		bool whole = true;

		for (uint32_t i = 0; i < core->width; i++) {
			uint32_t cpu = thread_of(work, core, i);

			best = least(best, work->tiers[cpu]);
			whole &= work->tiers[cpu] != TIER_NOT_FREE &&
				 work->cpus[cpu].group[PMUTAB_KIND] == core->group[PMUTAB_KIND];
		}
		for (uint32_t i = 0; i < core->width; i++)
			work->tiers[thread_of(work, core, i)] = whole ? best : TIER_NOT_FREE;
	}
}

static int no_such_kind(const struct work *work, struct pmutab_error *error)
{
	const struct pmutab_kind *kind;
	char names[256] = "";
	size_t length = 0;

	for (uint32_t i = 0; (kind = pmutab_topology_kind(work->topology, i)); i++)
		if (length < sizeof(names))
			length += snprintf(names + length, sizeof(names) - length, "%s%s%s%s%s",
					   i ? ", " : "", kind->name, *kind->core_name ? " (" : "",
					   kind->core_name, *kind->core_name ? ")" : "");
	return pmutab__fail(error, -ENOENT, "the machine has no kind '%.64s', only: %s",
			    work->request->kind, names);
}

/* Drops the CPUs of each kind whose slot is not set, and clears the slots. */
static void keep_marked_kinds(struct work *work)
{
	for (uint32_t i = 0; i < work->topology->nr_cpus; i++)
		if (!work->slots[work->cpus[i].group[PMUTAB_KIND]])
			work->tiers[i] = TIER_NOT_FREE;
	memset(work->slots, 0, work->topology->nr_groups[PMUTAB_KIND] * sizeof(*work->slots));
}

static int keep_named_kinds(struct work *work, struct pmutab_error *error)
{
	if (pmutab_topology_find_kind(work->topology, work->request->kind) < 0)
		return no_such_kind(work, error);
	for (uint32_t i = 0; i < work->topology->nr_groups[PMUTAB_KIND]; i++)
		work->slots[i] = pmutab__kind_is_called(pmutab_topology_kind(work->topology, i),
							work->request->kind);
	keep_marked_kinds(work);
	return 0;
}

/* @kind may be PMUTAB_NONE for all. Reuse and preference count only as far as they are needed. */
static struct supply supply_of(const struct work *work, uint32_t kind)
{
	struct supply supply = { 0 };

	for (uint32_t i = 0; i < work->topology->nr_cpus; i++) {
		uint32_t tier = work->tiers[i];

		if (tier == TIER_NOT_FREE ||
		    (kind != PMUTAB_NONE && kind != work->cpus[i].group[PMUTAB_KIND]))
			continue;
		supply.free++;
		supply.reused += tier < TIER_FRESH;
		supply.preferred += work->request->nodes && tier == (TIER_FRESH | TIER_PREFERRED);
	}
	supply.reused = least(supply.reused, work->request->count);
	supply.preferred = least(supply.preferred, work->request->count - supply.reused);
	return supply;
}

static bool can_serve(struct work *work, uint32_t kind, uint32_t free)
{
	uint32_t need = work->request->count;

	return free >= need && (!work->whole_cores || pmutab__cores_add_up(work, kind, need));
}

static void keep_best_kind(struct work *work)
{
	uint32_t best = PMUTAB_NONE;
	struct supply most = { 0 };
	const char *why = "";

	for (uint32_t kind = work->topology->nr_groups[PMUTAB_KIND]; kind--;) {
		struct supply supply = supply_of(work, kind);

		if (!can_serve(work, kind, supply.free))
			continue;
		if (best == PMUTAB_NONE)
			why = "the fastest that can serve alone";
		else if (supply.reused > most.reused)
			why = "which has the most CPUs to reuse";
		else if (supply.reused == most.reused && supply.preferred > most.preferred)
			why = "which has the most CPUs on the preferred nodes";
		else
			continue;
		best = kind;
		most = supply;
	}
	if (best == PMUTAB_NONE) {
		pmutab__explain(work, "kind: none can serve alone, so they are mixed");
		return;
	}
	pmutab__explain(work, "kind: %s, %s", pmutab_topology_kind(work->topology, best)->name,
			why);
	work->slots[best] = 1;
	keep_marked_kinds(work);
}

/* Where a user might look for the CPUs that are missing from the default pool. */
static void hint_at_others(const struct work *work, char *hint, size_t size)
{
	uint32_t isolated = 0, forbidden = 0;

	for (uint32_t i = 0; i < work->topology->nr_cpus; i++) {
		uint32_t flags = work->cpus[i].flags;

		isolated += !!(flags & PMUTAB_CPU_ISOLATED);
		forbidden += !(flags & PMUTAB_CPU_ALLOWED) &&
			     !!(flags & PMUTAB_CPU_ISOLATED) == wants_isolated(work);
	}
	*hint = '\0';
	if (wants_isolated(work) && !isolated)
		snprintf(hint, size, " (the machine isolates none)");
	else if (!work->request->pool && forbidden)
		snprintf(hint, size, " (the caller's cpuset or affinity excludes %u)", forbidden);
	else if (!work->request->pool && isolated && !wants_isolated(work))
		snprintf(hint, size, " (the machine isolates %u)", isolated);
}

static int refuse(const struct work *work, uint32_t free, struct pmutab_error *error)
{
	const struct pmutab_request *request = work->request;
	bool named = names_a_kind(request);
	char asked[160], hint[80];

	snprintf(asked, sizeof(asked), "asked for %u %s%.64s%sCPU%s%s", request->count,
		 wants_isolated(work) ? "isolated " : "", named ? request->kind : "",
		 named ? " " : "", plural(request->count),
		 work->whole_cores ? " in whole cores" : "");
	if (free >= request->count)
		return pmutab__fail(error, -ENOSPC,
				    "%s, but no set of the free cores has just %u thread%s", asked,
				    request->count, plural(request->count));
	hint_at_others(work, hint, sizeof(hint));
	return pmutab__fail(error, -ENOSPC, "%s, %u %s free%s", asked, free,
			    free == 1 ? "is" : "are", hint);
}

int pmutab__assign_tiers(struct work *work, struct pmutab_error *error)
{
	const struct pmutab_request *request = work->request;
	int err = rank_cpus(work, error);
	uint32_t free;

	if (!err && names_a_kind(request))
		err = keep_named_kinds(work, error);
	if (err)
		return err;
	if (work->whole_cores)
		rank_whole_cores(work);

	free = supply_of(work, PMUTAB_NONE).free;
	pmutab__explain(work, "pool: %u of the %u online CPUs %s free%s", free,
			work->topology->nr_cpus, free == 1 ? "is" : "are",
			work->whole_cores || wants_isolated(work) || names_a_kind(request)
				? " within the constraints"
				: "");
	if (!can_serve(work, PMUTAB_NONE, free))
		return refuse(work, free, error);
	if (work->topology->nr_groups[PMUTAB_KIND] > 1 && (!request->kind || names_a_kind(request)))
		keep_best_kind(work);
	if (!request->nodes)
		pmutab__defer_memoryless_nodes(work);
	return 0;
}
