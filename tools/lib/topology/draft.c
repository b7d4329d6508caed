// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Collecting a machine's groups, in whatever order they are learnt. */
#include "tools/lib/topology/draft.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int no_memory(struct pmutab__draft *draft)
{
	draft->out_of_memory = true;
	return -ENOMEM;
}

int pmutab__draft_init(struct pmutab__draft *draft, const struct pmutab_cpuset *online)
{
	struct pmutab_cpu *cpu;
	int id;

	*draft = (struct pmutab__draft){ .nr_cpus = pmutab_cpuset_count(online) };
	if (!draft->nr_cpus)
		return -EINVAL;
	cpu = draft->cpus = calloc(draft->nr_cpus, sizeof(*cpu));
	if (!cpu || pmutab_cpuset_copy(&draft->online, online) ||
	    pmutab_cpuset_copy(&draft->allowed, online))
		return no_memory(draft);
	pmutab_cpuset_for_each(id, online) {
		cpu->id = id;
		for (int level = 0; level < PMUTAB__LEVELS; level++)
			cpu->group[level] = PMUTAB_NONE;
		cpu++;
	}
	return 0;
}

void pmutab__draft_release(struct pmutab__draft *draft)
{
	pmutab_cpuset_release(&draft->allowed);
	pmutab_cpuset_release(&draft->isolated);
	pmutab_cpuset_release(&draft->allowed_nodes);
	pmutab_cpuset_release(&draft->memoryless_nodes);
	pmutab_cpuset_release(&draft->online);
	pmutab_cpuset_release(&draft->nodes);
	free(draft->cpus);
	free(draft->node_ids);
	free(draft->distances);
	free(draft->kinds);
	free(draft->notes);
}

struct pmutab_cpu *pmutab__draft_cpu(const struct pmutab__draft *draft, unsigned int id)
{
	uint32_t index = pmutab__cpu_index(draft->cpus, draft->nr_cpus, id);

	return index == PMUTAB_NONE ? NULL : &draft->cpus[index];
}

/* Gives the group the next number of its level, and counts it only if it got a CPU or @always. */
static int claim(struct pmutab__draft *draft, enum pmutab_level level,
		 const struct pmutab_cpuset *cpus, bool always)
{
	bool used = always;
	int id, err = 0;

	pmutab_cpuset_for_each(id, cpus) {
		struct pmutab_cpu *cpu = pmutab__draft_cpu(draft, id);

		if (cpu && cpu->group[level] != PMUTAB_NONE) {
			err = -EEXIST;
		} else if (cpu) {
			cpu->group[level] = draft->nr_groups[level];
			used = true;
		}
	}
	draft->nr_groups[level] += used;
	return err;
}

int pmutab__draft_group(struct pmutab__draft *draft, enum pmutab_level level,
			const struct pmutab_cpuset *cpus)
{
	return level < PMUTAB_NODE ? claim(draft, level, cpus, false) : -EINVAL;
}

int pmutab__draft_node(struct pmutab__draft *draft, unsigned int id,
		       const struct pmutab_cpuset *cpus)
{
	unsigned int count = draft->nr_groups[PMUTAB_NODE];
	uint32_t *ids;

	if (draft->distances || count >= PMUTAB__NODE_LIMIT || id >= PMUTAB_CPU_LIMIT ||
	    pmutab_cpuset_has(&draft->nodes, id))
		return -EINVAL;
	ids = realloc(draft->node_ids, (count + 1) * sizeof(*ids));
	if (!ids)
		return no_memory(draft);
	draft->node_ids = ids;
	ids[count] = id;
	if (pmutab_cpuset_add(&draft->nodes, id) || pmutab_cpuset_add(&draft->allowed_nodes, id))
		return no_memory(draft);
	return claim(draft, PMUTAB_NODE, cpus, true);
}

int pmutab__draft_kind(struct pmutab__draft *draft, const struct pmutab_kind *kind,
		       const struct pmutab_cpuset *cpus)
{
	unsigned int count = draft->nr_groups[PMUTAB_KIND];
	struct pmutab_kind *kinds = realloc(draft->kinds, (count + 1) * sizeof(*kinds));

	if (!kinds)
		return no_memory(draft);
	draft->kinds = kinds;
	kinds[count] = *kind;
	return claim(draft, PMUTAB_KIND, cpus, false);
}

int pmutab__draft_distance(struct pmutab__draft *draft, unsigned int from, unsigned int to,
			   uint32_t distance)
{
	size_t count = draft->nr_groups[PMUTAB_NODE];

	if (from >= count || to >= count)
		return -EINVAL;
	if (!draft->distances)
		draft->distances = calloc(count * count, sizeof(*draft->distances));
	if (!draft->distances)
		return no_memory(draft);
	draft->distances[from * count + to] = distance;
	return 0;
}

void pmutab__draft_note(struct pmutab__draft *draft, const char *format, ...)
{
	va_list arguments;
	char text[512];
	size_t size;
	char *notes;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	size = strlen(text) + 1;
	notes = realloc(draft->notes, draft->notes_size + size);
	if (!notes) {
		no_memory(draft);
		return;
	}
	memcpy(notes + draft->notes_size, text, size);
	draft->notes = notes;
	draft->notes_size += size;
	draft->nr_notes++;
}
