// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Nodes without memory come after the others, as every access from there is remote. */
#include "tools/lib/alloc/work.h"

static bool has_memoryless_nodes(const struct pmutab_topology *topology)
{
	const struct pmutab__node *nodes = pmutab__array(topology, struct pmutab__node, nodes);

	for (uint32_t node = 0; node < topology->nr_groups[PMUTAB_NODE]; node++)
		if (nodes[node].flags & PMUTAB__NODE_MEMORYLESS)
			return true;
	return false;
}

static bool lacks_memory(const struct work *work, const struct pmutab__leaf *core)
{
	const struct pmutab__node *nodes =
		pmutab__array(work->topology, struct pmutab__node, nodes);
	uint32_t node = core->group[PMUTAB_NODE];

	return node < work->topology->nr_groups[PMUTAB_NODE] &&
	       nodes[node].flags & PMUTAB__NODE_MEMORYLESS;
}

void pmutab__defer_memoryless_nodes(struct work *work)
{
	const struct pmutab__leaf *cores =
		pmutab__array(work->topology, struct pmutab__leaf, leaves);
	const struct pmutab__leaf *end = cores + work->topology->nr_groups[PMUTAB_CORE], *core;
	uint32_t others = 0, deferred = 0;

	if (!has_memoryless_nodes(work->topology))
		return;
	for (core = cores; core < end; core++)
		for (uint32_t i = 0; i < core->width; i++) {
			uint32_t tier = work->tiers[thread_of(work, core, i)];

			if (tier == TIER_FRESH && lacks_memory(work, core))
				deferred++;
			else if (tier <= TIER_FRESH)
				others++;
		}
	/* If they are needed anyway, a policy that shares CPUs out must see all nodes at once. */
	if (!deferred || (others < work->request->count && work->request->policy != PMUTAB_PACKED))
		return;
	pmutab__explain(work, "memory: nodes that have none come last");
	for (core = cores; core < end; core++)
		for (uint32_t i = 0; i < core->width && lacks_memory(work, core); i++) {
			uint32_t *tier = &work->tiers[thread_of(work, core, i)];

			if ((*tier & ~TIER_FRESH) == TIER_PREFERRED)
				*tier |= TIER_NO_MEMORY;
		}
}
