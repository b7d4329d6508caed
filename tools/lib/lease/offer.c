// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* From queues, reservations and the caller's own limits to a question for the allocator. */
#include "tools/lib/lease/offer.h"
#include "tools/lib/process/scoped.h"

static int add_neighbours(const struct pmutab_topology *topology, enum pmutab_quiet quiet,
			  struct pmutab_cpuset *cpus)
{
	int err = quiet ? pmutab_topology_widen(topology, PMUTAB_CORE, cpus) : 0;

	return err
		       ?: quiet == PMUTAB_QUIET_CACHE
			  ? pmutab_topology_widen(topology, PMUTAB_LLC, cpus)
			  : 0;
}

/* Narrows @room to what may be held at all, whether to run on or to keep idle. */
static int find_room(const struct pmutab__limits *limits, struct pmutab_cpuset *room)
{
	SCOPED_CPUSET(inherited);

	if (limits->queue)
		pmutab_cpuset_and(room, &limits->queue->cpus);
	pmutab_cpuset_subtract(room, limits->foreign);
	if (!limits->parent) {
		pmutab_cpuset_subtract(room, &limits->config->reserved);
		return 0;
	}
	if (pmutab_cpuset_copy(&inherited, &limits->parent->cpus) ||
	    pmutab_cpuset_or(&inherited, &limits->parent->idle))
		return -ENOMEM;
	pmutab_cpuset_and(room, &inherited);
	return 0;
}

int pmutab__offer_make(struct pmutab__offer *offer, const struct pmutab__limits *limits,
		       const struct pmutab_request *request, enum pmutab_quiet quiet)
{
	const struct pmutab_topology *topology = limits->topology;
	struct pmutab_cpuset *pool = &offer->pool;
	SCOPED_CPUSET(isolated);
	SCOPED_CPUSET(room);

	if (pmutab_topology_set(topology, PMUTAB_ISOLATED, &isolated) ||
	    pmutab_topology_set(topology, PMUTAB_ONLINE, &room) ||
	    pmutab_cpuset_copy(&offer->loud, &room) || find_room(limits, &room) ||
	    pmutab_cpuset_copy(pool, &room))
		return -ENOMEM;

	pmutab_cpuset_and(pool, limits->permitted);
	if (limits->parent)
		pmutab_cpuset_and(pool, &limits->parent->cpus);
	if (request->pool)
		pmutab_cpuset_and(pool, request->pool);
	/* Isolated CPUs are given only where somebody has named them. */
	if (request->flags & PMUTAB_ALLOC_ISOLATED)
		pmutab_cpuset_and(pool, &isolated);
	else if (!request->pool && !limits->queue && !limits->parent)
		pmutab_cpuset_subtract(pool, &isolated);

	pmutab_cpuset_subtract(&offer->loud, &room);
	if (add_neighbours(topology, quiet, &offer->loud) ||
	    pmutab_cpuset_copy(&offer->reach, pool))
		return -ENOMEM;
	pmutab_cpuset_and(&offer->loud, pool);
	pmutab_cpuset_subtract(&offer->reach, &offer->loud);
	return add_neighbours(topology, quiet, &offer->reach);
}

void pmutab__offer_release(struct pmutab__offer *offer)
{
	pmutab_cpuset_release(&offer->pool);
	pmutab_cpuset_release(&offer->reach);
	pmutab_cpuset_release(&offer->loud);
}

int pmutab__offer_choose(const struct pmutab__offer *offer, const struct pmutab_topology *topology,
			 const struct pmutab_request *request, enum pmutab_quiet quiet,
			 const struct pmutab_cpuset *busy, struct pmutab_cpuset *cpus,
			 struct pmutab_cpuset *idle, struct pmutab_error *error)
{
	struct pmutab_request narrowed = *request;
	SCOPED_CPUSET(taken);
	int err;

	if (pmutab_cpuset_copy(&taken, busy) ||
	    (request->busy && pmutab_cpuset_or(&taken, request->busy)) ||
	    add_neighbours(topology, quiet, &taken) || pmutab_cpuset_or(&taken, &offer->loud))
		return pmutab__no_memory(error);
	narrowed.pool = &offer->pool;
	narrowed.busy = &taken;
	err = pmutab_alloc(topology, &narrowed, cpus, error);
	if (err)
		return err;
	if (pmutab_cpuset_copy(idle, cpus) || add_neighbours(topology, quiet, idle))
		return pmutab__no_memory(error);
	pmutab_cpuset_subtract(idle, cpus);
	return 0;
}
