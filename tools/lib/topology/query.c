// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Questions to a finished topology. */
#include "tools/lib/topology/query.h"
#include "tools/lib/cpuset/cpuset.h"
#include "tools/lib/topology/layout.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct pmutab_cpu *cpus_of(const struct pmutab_topology *topology)
{
	return pmutab__array(topology, struct pmutab_cpu, cpus);
}

static const struct pmutab__node *nodes_of(const struct pmutab_topology *topology)
{
	return pmutab__array(topology, struct pmutab__node, nodes);
}

void pmutab_topology_free(struct pmutab_topology *topology)
{
	free(topology);
}

unsigned int pmutab_topology_nr_cpus(const struct pmutab_topology *topology)
{
	return topology->nr_cpus;
}

const struct pmutab_cpu *pmutab_topology_cpu(const struct pmutab_topology *topology,
					     unsigned int index)
{
	return index < topology->nr_cpus ? &cpus_of(topology)[index] : NULL;
}

const struct pmutab_cpu *pmutab_topology_find_cpu(const struct pmutab_topology *topology,
						  unsigned int id)
{
	return pmutab_topology_cpu(topology,
				   pmutab__cpu_index(cpus_of(topology), topology->nr_cpus, id));
}

unsigned int pmutab_topology_count(const struct pmutab_topology *topology, enum pmutab_level level)
{
	return (unsigned int)level < PMUTAB__LEVELS ? topology->nr_groups[level] : 0;
}

static int add_group(const struct pmutab_topology *topology, enum pmutab_level level,
		     uint32_t index, struct pmutab_cpuset *set)
{
	const uint32_t *starts = pmutab__array(topology, uint32_t, core_starts);
	const uint32_t *threads = pmutab__array(topology, uint32_t, threads);
	const struct pmutab_cpu *cpus = cpus_of(topology);
	int err = 0;

	if (level == PMUTAB_CORE) {
		for (uint32_t i = starts[index]; !err && i < starts[index + 1]; i++)
			err = pmutab_cpuset_add(set, cpus[threads[i]].id);
		return err;
	}
	for (uint32_t i = 0; !err && i < topology->nr_cpus; i++)
		if (cpus[i].group[level] == index)
			err = pmutab_cpuset_add(set, cpus[i].id);
	return err;
}

int pmutab_topology_group(const struct pmutab_topology *topology, enum pmutab_level level,
			  unsigned int index, struct pmutab_cpuset *cpus)
{
	if (index >= pmutab_topology_count(topology, level))
		return -ENOENT;
	pmutab_cpuset_clear(cpus);
	return add_group(topology, level, index, cpus);
}

int pmutab_topology_widen(const struct pmutab_topology *topology, enum pmutab_level level,
			  struct pmutab_cpuset *cpus)
{
	const struct pmutab_cpu *all = cpus_of(topology);
	struct pmutab_cpuset groups = PMUTAB_CPUSET_INIT;
	int err = (unsigned int)level < PMUTAB__LEVELS ? 0 : -EINVAL;

	for (uint32_t i = 0; !err && i < topology->nr_cpus; i++)
		if (all[i].group[level] != PMUTAB_NONE && pmutab_cpuset_has(cpus, all[i].id))
			err = pmutab_cpuset_add(&groups, all[i].group[level]);
	/* From the top, so that if there is no room nothing has changed yet. */
	for (uint32_t i = topology->nr_cpus; !err && i--;)
		if (pmutab_cpuset_has(&groups, all[i].group[level]))
			err = pmutab_cpuset_add(cpus, all[i].id);
	pmutab_cpuset_release(&groups);
	return err;
}

static int add_nodes(const struct pmutab_topology *topology, uint32_t flag,
		     struct pmutab_cpuset *set)
{
	int err = 0;

	for (uint32_t i = 0; !err && i < topology->nr_groups[PMUTAB_NODE]; i++)
		if (nodes_of(topology)[i].flags & flag)
			err = pmutab_cpuset_add(set, nodes_of(topology)[i].id);
	return err;
}

int pmutab_topology_set(const struct pmutab_topology *topology, enum pmutab_set which,
			struct pmutab_cpuset *set)
{
	static const struct {
		uint32_t mask, value;
	} flags[] = {
		[PMUTAB_ONLINE] = { 0, 0 },
		[PMUTAB_ALLOWED] = { PMUTAB_CPU_ALLOWED, PMUTAB_CPU_ALLOWED },
		[PMUTAB_ISOLATED] = { PMUTAB_CPU_ISOLATED, PMUTAB_CPU_ISOLATED },
		[PMUTAB_RESERVABLE] = { PMUTAB_CPU_ALLOWED | PMUTAB_CPU_ISOLATED,
					PMUTAB_CPU_ALLOWED },
	};
	const struct pmutab_cpu *cpus = cpus_of(topology);
	int err = 0;

	if ((unsigned int)which > PMUTAB_MEMORYLESS_NODES)
		return -EINVAL;
	pmutab_cpuset_clear(set);
	if (which == PMUTAB_ALLOWED_NODES)
		return add_nodes(topology, PMUTAB__NODE_ALLOWED, set);
	if (which == PMUTAB_MEMORYLESS_NODES)
		return add_nodes(topology, PMUTAB__NODE_MEMORYLESS, set);
	for (uint32_t i = 0; !err && i < topology->nr_cpus; i++)
		if ((cpus[i].flags & flags[which].mask) == flags[which].value)
			err = pmutab_cpuset_add(set, cpus[i].id);
	return err;
}

double pmutab_topology_cpu_quota(const struct pmutab_topology *topology)
{
	if (topology->cpus <= offsetof(struct pmutab_topology, quota))
		return 0;
	return topology->quota / 1000.0;
}

int pmutab_topology_node_id(const struct pmutab_topology *topology, unsigned int index)
{
	if (index >= topology->nr_groups[PMUTAB_NODE])
		return -ENOENT;
	return nodes_of(topology)[index].id;
}

int pmutab_topology_find_node(const struct pmutab_topology *topology, unsigned int id)
{
	for (uint32_t i = 0; i < topology->nr_groups[PMUTAB_NODE]; i++)
		if (nodes_of(topology)[i].id == id)
			return i;
	return -ENOENT;
}

int pmutab_topology_nodes_of(const struct pmutab_topology *topology,
			     const struct pmutab_cpuset *cpus, struct pmutab_cpuset *nodes)
{
	const struct pmutab_cpu *all = cpus_of(topology);
	int err = 0;

	pmutab_cpuset_clear(nodes);
	for (uint32_t i = 0; !err && i < topology->nr_cpus; i++) {
		uint32_t node = all[i].group[PMUTAB_NODE];

		if (node != PMUTAB_NONE && pmutab_cpuset_has(cpus, all[i].id))
			err = pmutab_cpuset_add(nodes, nodes_of(topology)[node].id);
	}
	return err;
}

unsigned int pmutab_topology_distance(const struct pmutab_topology *topology, unsigned int from,
				      unsigned int to)
{
	uint32_t count = topology->nr_groups[PMUTAB_NODE];

	if (from >= count || to >= count)
		return 0;
	return pmutab__array(topology, uint32_t, distances)[from * count + to];
}

unsigned int pmutab_topology_llc_level(const struct pmutab_topology *topology)
{
	return topology->llc_level;
}

const char *pmutab_topology_note(const struct pmutab_topology *topology, unsigned int index)
{
	const char *note = pmutab__array(topology, char, notes);

	if (index >= topology->nr_notes)
		return NULL;
	while (index--)
		note += strlen(note) + 1;
	return note;
}

const struct pmutab_kind *pmutab_topology_kind(const struct pmutab_topology *topology,
					       unsigned int index)
{
	if (index >= topology->nr_groups[PMUTAB_KIND])
		return NULL;
	return &pmutab__array(topology, struct pmutab_kind, kinds)[index];
}

bool pmutab__kind_is_called(const struct pmutab_kind *kind, const char *name)
{
	return *name && (!strcasecmp(kind->name, name) || !strcasecmp(kind->core_name, name) ||
			 !strcasecmp(kind->pmu, name));
}

int pmutab_topology_find_kind(const struct pmutab_topology *topology, const char *name)
{
	for (uint32_t i = topology->nr_groups[PMUTAB_KIND]; i--;)
		if (pmutab__kind_is_called(&pmutab__array(topology, struct pmutab_kind, kinds)[i],
					   name))
			return i;
	return -ENOENT;
}

int pmutab_kind_cpus_for_mhz(const struct pmutab_kind *kind, uint32_t mhz)
{
	uint32_t cpus;

	if (!kind->mhz)
		return -ENODATA;
	cpus = mhz / kind->mhz + (mhz % kind->mhz != 0);
	return cpus > INT_MAX ? -ERANGE : (int)cpus;
}

uint64_t pmutab_kind_mhz_of_cpus(const struct pmutab_kind *kind, unsigned int cpus)
{
	return (uint64_t)kind->mhz * cpus;
}

const struct pmutab_fingerprint *pmutab_topology_fingerprint(const struct pmutab_topology *topology)
{
	return &topology->fingerprint;
}
