// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Turning a draft into the finished block: defaults, canonical numbers, indices and totals. */
#include "tools/lib/topology/draft.h"

#include <stdlib.h>
#include <string.h>

#define LOCAL_DISTANCE 10
#define REMOTE_DISTANCE 20

#define writable(topology, type, name) ((type *)(void *)((char *)(topology) + (topology)->name))

uint32_t pmutab__cpu_index(const struct pmutab_cpu *cpus, uint32_t count, uint32_t id)
{
	uint32_t low = 0, high = count;

	/* Most machines number their CPUs from 0 without gaps. */
	if (id < count && cpus[id].id == id)
		return id;
	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (cpus[middle].id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return low < count && cpus[low].id == id ? low : PMUTAB_NONE;
}

bool pmutab__topology_is_text(const struct pmutab_topology *topology, size_t offset)
{
	size_t fingerprint = offsetof(struct pmutab_topology, fingerprint);

	if (offset >= topology->notes)
		return true;
	if (offset >= topology->kinds)
		return (offset - topology->kinds) % sizeof(struct pmutab_kind) <
		       offsetof(struct pmutab_kind, mhz);
	return offset >= fingerprint &&
	       offset < fingerprint + offsetof(struct pmutab_fingerprint, nr_cores);
}

static void fill_gaps(struct pmutab__draft *draft)
{
	static const struct pmutab_kind plain = { .name = "performance" };
	static const struct pmutab_kind other = { .name = "other" };

	for (uint32_t i = 0; i < draft->nr_cpus; i++)
		if (draft->cpus[i].group[PMUTAB_CORE] == PMUTAB_NONE)
			draft->cpus[i].group[PMUTAB_CORE] = draft->nr_groups[PMUTAB_CORE]++;
	if (!draft->nr_groups[PMUTAB_NODE])
		pmutab__draft_node(draft, 0, &draft->online);
	pmutab__draft_group(draft, PMUTAB_PACKAGE, &draft->online);
	pmutab__draft_kind(draft, draft->nr_groups[PMUTAB_KIND] ? &other : &plain, &draft->online);
}

static void number_by_lowest_cpu(struct pmutab__draft *draft, enum pmutab_level level,
				 uint32_t *numbers)
{
	uint32_t next = 0;

	memset(numbers, 0xff, draft->nr_groups[level] * sizeof(*numbers));
	for (uint32_t i = 0; i < draft->nr_cpus; i++) {
		uint32_t *group = &draft->cpus[i].group[level];

		if (*group == PMUTAB_NONE)
			continue;
		if (numbers[*group] == PMUTAB_NONE)
			numbers[*group] = next++;
		*group = numbers[*group];
	}
}

static uint32_t place(size_t *size, size_t bytes)
{
	size_t start = *size;

	*size += (bytes + 3) & ~(size_t)3;
	return start;
}

static struct pmutab_topology *new_block(const struct pmutab__draft *draft)
{
	size_t cores = draft->nr_groups[PMUTAB_CORE], nodes = draft->nr_groups[PMUTAB_NODE];
	size_t size = sizeof(struct pmutab_topology), word = sizeof(uint32_t);
	struct pmutab_topology *topology, head = {
		.layout = PMUTAB__TOPOLOGY_LAYOUT,
		.nr_cpus = draft->nr_cpus,
		.llc_level = draft->nr_groups[PMUTAB_LLC] ? draft->llc_level : 0,
		.nr_notes = draft->nr_notes,
		.quota = draft->quota,
	};

	memcpy(head.nr_groups, draft->nr_groups, sizeof(head.nr_groups));
	head.cpus = place(&size, draft->nr_cpus * sizeof(struct pmutab_cpu));
	head.threads = place(&size, draft->nr_cpus * word);
	head.core_starts = place(&size, (cores + 1) * word);
	head.leaves = place(&size, cores * sizeof(struct pmutab__leaf));
	head.nodes = place(&size, nodes * sizeof(struct pmutab__node));
	head.distances = place(&size, nodes * nodes * word);
	head.kinds = place(&size, draft->nr_groups[PMUTAB_KIND] * sizeof(struct pmutab_kind));
	head.notes = place(&size, draft->notes_size);
	head.size = size;

	topology = calloc(1, size);
	if (topology)
		*topology = head;
	return topology;
}

static void write_cpus(struct pmutab_topology *topology, const struct pmutab__draft *draft)
{
	struct pmutab_cpu *cpus = writable(topology, struct pmutab_cpu, cpus);

	for (uint32_t i = 0; i < draft->nr_cpus; i++) {
		cpus[i] = draft->cpus[i];
		if (pmutab_cpuset_has(&draft->allowed, cpus[i].id))
			cpus[i].flags |= PMUTAB_CPU_ALLOWED;
		if (pmutab_cpuset_has(&draft->isolated, cpus[i].id))
			cpus[i].flags |= PMUTAB_CPU_ISOLATED;
	}
}

static void write_nodes(struct pmutab_topology *topology, const struct pmutab__draft *draft,
			uint32_t *numbers)
{
	struct pmutab__node *nodes = writable(topology, struct pmutab__node, nodes);
	struct pmutab_cpu *cpus = writable(topology, struct pmutab_cpu, cpus);
	uint32_t *distances = writable(topology, uint32_t, distances);
	uint32_t count = draft->nr_groups[PMUTAB_NODE];

	for (uint32_t i = 0; i < count; i++) {
		uint32_t id = draft->node_ids[i];

		numbers[i] = 0;
		for (uint32_t j = 0; j < count; j++) {
			uint32_t given = draft->distances ? draft->distances[i * count + j] : 0;

			numbers[i] += draft->node_ids[j] < id;
			distances[i * count + j] = given
							   ?: i == j ? LOCAL_DISTANCE
								     : REMOTE_DISTANCE;
		}
		nodes[numbers[i]].id = id;
		if (pmutab_cpuset_has(&draft->memoryless_nodes, id))
			nodes[numbers[i]].flags = PMUTAB__NODE_MEMORYLESS;
		else if (pmutab_cpuset_has(&draft->allowed_nodes, id))
			nodes[numbers[i]].flags = PMUTAB__NODE_ALLOWED;
	}
	for (uint32_t i = 0; i < draft->nr_cpus; i++)
		if (cpus[i].group[PMUTAB_NODE] != PMUTAB_NONE)
			cpus[i].group[PMUTAB_NODE] = numbers[cpus[i].group[PMUTAB_NODE]];
}

static void index_cores(struct pmutab_topology *topology, uint32_t *filled)
{
	const struct pmutab_cpu *cpus = pmutab__array(topology, struct pmutab_cpu, cpus);
	uint32_t *starts = writable(topology, uint32_t, core_starts);
	uint32_t *threads = writable(topology, uint32_t, threads);
	uint32_t count = topology->nr_groups[PMUTAB_CORE];

	for (uint32_t i = 0; i < topology->nr_cpus; i++)
		starts[cpus[i].group[PMUTAB_CORE] + 1]++;
	for (uint32_t core = 0; core < count; core++) {
		starts[core + 1] += starts[core];
		filled[core] = starts[core];
	}
	for (uint32_t i = 0; i < topology->nr_cpus; i++)
		threads[filled[cpus[i].group[PMUTAB_CORE]]++] = i;
}

/* Leaves the rest of @to zero, so that equal machines give equal bytes. */
#define copy_text(to, from, otherwise)                               \
	({                                                           \
		const char *text_ = *(from) ? (from) : (otherwise);  \
		memcpy((to), text_, strnlen(text_, sizeof(to) - 1)); \
	})

static void write_kinds(struct pmutab_topology *topology, const struct pmutab__draft *draft)
{
	struct pmutab_kind *to = writable(topology, struct pmutab_kind, kinds);
	const struct pmutab_kind *from = draft->kinds;

	for (uint32_t i = 0; i < draft->nr_groups[PMUTAB_KIND]; i++, to++, from++) {
		copy_text(to->name, from->name, "");
		copy_text(to->core_name, from->core_name, "");
		copy_text(to->pmu, from->pmu, "");
		copy_text(to->mhz_source, from->mhz_source, from->mhz ? "machine file" : "unknown");
		to->mhz = from->mhz;
		to->base_mhz = from->base_mhz;
		to->max_mhz = from->max_mhz;
		to->capacity = from->capacity;
	}
}

static void add_up(struct pmutab_topology *topology)
{
	const struct pmutab_cpu *cpus = pmutab__array(topology, struct pmutab_cpu, cpus);
	const uint32_t *starts = pmutab__array(topology, uint32_t, core_starts);
	const uint32_t *threads = pmutab__array(topology, uint32_t, threads);
	struct pmutab_kind *kinds = writable(topology, struct pmutab_kind, kinds);
	struct pmutab_fingerprint *fingerprint = &topology->fingerprint;
	uint64_t total_mhz = 0, reservable_mhz = 0;
	bool known = true;

	fingerprint->nr_cores = topology->nr_groups[PMUTAB_CORE];
	fingerprint->nr_cpus = topology->nr_cpus;
	for (uint32_t core = 0; core < fingerprint->nr_cores; core++) {
		bool all_reservable = true;

		kinds[cpus[threads[starts[core]]].group[PMUTAB_KIND]].nr_cores++;
		for (uint32_t i = starts[core]; i < starts[core + 1]; i++) {
			struct pmutab_kind *kind = &kinds[cpus[threads[i]].group[PMUTAB_KIND]];
			bool reservable = cpus[threads[i]].flags == PMUTAB_CPU_ALLOWED;

			kind->nr_cpus++;
			total_mhz += kind->mhz;
			known &= kind->mhz != 0;
			fingerprint->reservable_cpus += reservable;
			reservable_mhz += reservable ? kind->mhz : 0;
			all_reservable &= reservable;
		}
		fingerprint->reservable_cores += all_reservable;
	}
	if (known && total_mhz <= UINT32_MAX) {
		fingerprint->total_mhz = total_mhz;
		fingerprint->reservable_mhz = reservable_mhz;
	}
}

struct pmutab_topology *pmutab__draft_finish(struct pmutab__draft *draft)
{
	struct pmutab_topology *topology = NULL;
	uint32_t *scratch;

	fill_gaps(draft);
	scratch = calloc((size_t)draft->nr_cpus + draft->nr_groups[PMUTAB_NODE] + 1,
			 sizeof(*scratch));
	if (!scratch)
		return NULL;
	for (int level = PMUTAB_CORE; level < PMUTAB_NODE; level++)
		number_by_lowest_cpu(draft, level, scratch);

	if (!draft->out_of_memory)
		topology = new_block(draft);
	if (topology) {
		write_cpus(topology, draft);
		write_nodes(topology, draft, scratch);
		index_cores(topology, scratch);
		write_kinds(topology, draft);
		copy_text(topology->fingerprint.architecture, draft->architecture, "unknown");
		copy_text(topology->fingerprint.model, draft->model, "unknown");
		add_up(topology);
		if (draft->notes)
			memcpy(writable(topology, char, notes), draft->notes, draft->notes_size);
	}
	free(scratch);
	if (topology &&
	    pmutab__topology_grow_tree(topology, writable(topology, struct pmutab__leaf, leaves))) {
		free(topology);
		return NULL;
	}
	return topology;
}
