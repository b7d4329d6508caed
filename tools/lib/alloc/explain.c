// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The reasons for a choice, in words. */
#include "tools/lib/alloc/work.h"

#include <stdarg.h>
#include <stdio.h>

void pmutab__explain(const struct work *work, const char *format, ...)
{
	va_list arguments;
	char reason[256];

	if (!work->request->explain)
		return;
	va_start(arguments, format);
	vsnprintf(reason, sizeof(reason), format, arguments);
	va_end(arguments);
	work->request->explain(work->request->context, reason);
}

void pmutab__explain_tier(const struct work *work, uint32_t share, uint32_t room)
{
	uint32_t distance = work->tier & ~TIER_FRESH;
	char where[64] = "";

	if (!work->request->explain)
		return;
	if (distance == TIER_NO_NODE)
		snprintf(where, sizeof(where), " on no known node");
	else if (distance == TIER_NO_MEMORY)
		snprintf(where, sizeof(where), " on nodes without memory");
	else if (distance == TIER_PREFERRED && work->request->nodes)
		snprintf(where, sizeof(where), " on the preferred nodes");
	else if (distance != TIER_PREFERRED)
		snprintf(where, sizeof(where), " at distance %u from the preferred nodes",
			 distance);
	pmutab__explain(work, "take: %u of the %u %s%s", share, room,
			work->tier & TIER_FRESH ? "free" : "to reuse", where);
}

static uint32_t groups_used(const struct work *work, enum pmutab_level level)
{
	uint32_t count = 0;

	for (uint32_t group = 0; group < work->topology->nr_groups[level]; group++)
		count += work->taken[level][group] != 0;
	return count;
}

static void explain_cores(const struct work *work)
{
	const struct pmutab__leaf *core =
		pmutab__array(work->topology, struct pmutab__leaf, leaves);
	const struct pmutab__leaf *end = core + work->topology->nr_groups[PMUTAB_CORE];
	uint32_t whole = 0, shared = 0, broken = 0;

	for (; core < end; core++) {
		uint32_t taken = taken_at(work, core, PMUTAB_CORE);
		bool all_free = true;

		for (uint32_t i = 0; i < core->width; i++)
			all_free &= work->tiers[thread_of(work, core, i)] != TIER_NOT_FREE;
		whole += taken == core->width;
		shared += taken && !all_free;
		broken += taken && all_free && taken < core->width;
	}
	pmutab__explain(work, "cores: %u whole, %u split already, %u split by this", whole, shared,
			broken);
}

static void explain_nodes(const struct work *work)
{
	for (uint32_t node = 0; node < work->topology->nr_groups[PMUTAB_NODE]; node++) {
		uint32_t taken = work->taken[PMUTAB_NODE][node], free = 0;

		for (uint32_t i = 0; taken && i < work->topology->nr_cpus; i++)
			free += work->cpus[i].group[PMUTAB_NODE] == node &&
				work->tiers[i] != TIER_NOT_FREE;
		if (taken)
			pmutab__explain(work, "node %d: gives %u of its %u",
					pmutab_topology_node_id(work->topology, node), taken, free);
	}
}

void pmutab__explain_answer(const struct work *work)
{
	uint32_t nodes, packages, caches;

	if (!work->request->explain)
		return;
	nodes = groups_used(work, PMUTAB_NODE);
	packages = groups_used(work, PMUTAB_PACKAGE);
	caches = groups_used(work, PMUTAB_LLC);
	explain_nodes(work);
	explain_cores(work);
	pmutab__explain(work, "spans: %u node%s, %u package%s, %u last-level cache%s", nodes,
			plural(nodes), packages, plural(packages), caches, plural(caches));
}
