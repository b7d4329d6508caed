// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* NUMA nodes, their memory, and the distances between them. */
#include "tools/lib/topology/survey.h"

#include <stdlib.h>
#include <string.h>

/* Reads a node's online CPUs, from its list, its mask or its links. */
static void read_node_cpus(struct survey *survey, struct pmutab__sysfs *nodes, int id)
{
	struct pmutab_cpuset *cpus = &survey->set;
	struct pmutab__sysfs node;

	if (pmutab__sysfs_list(nodes, cpus, "node%d/cpulist", id) &&
	    pmutab__sysfs_mask(nodes, cpus, "node%d/cpumap", id)) {
		pmutab_cpuset_clear(cpus);
		if (!pmutab__sysfs_enter(&node, nodes, "node%d", id))
			pmutab__sysfs_numbered(&node, cpus, "cpu");
		nodes->failure = nodes->failure ?: node.failure;
		pmutab__sysfs_close(&node);
	}
	pmutab_cpuset_and(cpus, &survey->draft.online);
}

/* Adds the nodes to the draft, and leaves in @homeless the CPUs that none of them has. */
static void read_nodes(struct survey *survey, struct pmutab__sysfs *nodes,
		       const struct pmutab_cpuset *listed, struct pmutab_cpuset *homeless)
{
	struct pmutab_cpuset overlapping = PMUTAB_CPUSET_INIT;
	struct pmutab_cpuset *cpus = &survey->set;
	int id;

	pmutab_cpuset_for_each(id, listed) {
		read_node_cpus(survey, nodes, id);
		if (!pmutab_cpuset_is_subset(cpus, homeless)) {
			checked(survey, pmutab_cpuset_add(&overlapping, id));
			/* With nothing of its own, it is only an echo of another node. */
			if (!pmutab_cpuset_intersects(cpus, homeless))
				continue;
		}
		if (pmutab__draft_node(&survey->draft, id, cpus) == -EINVAL) {
			pmutab__draft_note(&survey->draft, "nodes past the first %d are ignored",
					   PMUTAB__NODE_LIMIT);
			break;
		}
		pmutab_cpuset_subtract(homeless, cpus);
	}
	pmutab__note_set(survey, "node", &overlapping,
			 "CPUs that a lower node also claims are left to that one");
	pmutab_cpuset_release(&overlapping);
}

static unsigned int count_distances(const char *text)
{
	unsigned int count = 0;
	char *end;

	for (;; text = end, count++) {
		unsigned long distance = strtoul(text, &end, 10);

		if (end == text || !distance || distance > UINT16_MAX)
			return *text ? 0 : count;
	}
}

/*
 * A row has a column for each node that the kernel lists. Where a node has gone since, it may
 * instead have one for each id up to the last.
 */
static bool read_distances(struct survey *survey, char *text, unsigned int from,
			   const struct pmutab_cpuset *listed)
{
	unsigned int columns = count_distances(text), to = 0;
	bool by_id = columns != pmutab_cpuset_count(listed);

	if (by_id && (int)columns <= pmutab_cpuset_last(listed))
		return false;
	for (int id = -1; columns--;) {
		unsigned long distance = strtoul(text, &text, 10);

		id = by_id ? id + 1 : pmutab_cpuset_next(listed, id);
		if (pmutab_cpuset_has(&survey->draft.nodes, id))
			pmutab__draft_distance(&survey->draft, from, to++, distance);
	}
	return true;
}

static void read_all_distances(struct survey *survey, struct pmutab__sysfs *nodes,
			       const struct pmutab_cpuset *listed)
{
	struct pmutab_cpuset *unknown = &survey->set;
	unsigned int from = 0;
	int id;

	pmutab_cpuset_clear(unknown);
	pmutab_cpuset_for_each(id, &survey->draft.nodes) {
		if (pmutab__sysfs_read(nodes, "node%d/distance", id) ||
		    !read_distances(survey, nodes->text, from, listed))
			checked(survey, pmutab_cpuset_add(unknown, id));
		from++;
	}
	pmutab__note_set(survey, "node", unknown,
			 "no usable distances; all others count as 20 away");
}

/* Its first line is "Node 1 MemTotal: 0 kB". */
static bool meminfo_says_none(struct pmutab__sysfs *nodes, int id)
{
	const char *total = NULL;

	if (!pmutab__sysfs_read(nodes, "node%d/meminfo", id))
		total = strstr(nodes->text, "MemTotal:");
	return total && !strtoull(total + strlen("MemTotal:"), NULL, 10);
}

static void read_memory(struct survey *survey, struct pmutab__sysfs *nodes)
{
	struct pmutab__draft *draft = &survey->draft;
	bool is_listed = !pmutab__sysfs_list(nodes, &survey->set, "has_memory");
	int id;

	pmutab_cpuset_for_each(id, &draft->nodes)
		if (is_listed ? !pmutab_cpuset_has(&survey->set, id) : meminfo_says_none(nodes, id))
			checked(survey, pmutab_cpuset_add(&draft->memoryless_nodes, id));
	/* That cannot be true of them all. */
	if (pmutab_cpuset_equal(&draft->memoryless_nodes, &draft->nodes))
		pmutab_cpuset_clear(&draft->memoryless_nodes);
	pmutab__note_set(survey, "node", &draft->memoryless_nodes,
			 "no memory; CPUs of nodes with memory are allocated first");
}

void pmutab__survey_nodes(struct survey *survey)
{
	struct pmutab_cpuset listed = PMUTAB_CPUSET_INIT, homeless = PMUTAB_CPUSET_INIT;
	struct pmutab__draft *draft = &survey->draft;
	struct pmutab__sysfs nodes;

	if (!pmutab__sysfs_enter(&nodes, &survey->root, "sys/devices/system/node"))
		pmutab__sysfs_numbered(&nodes, &listed, "node");
	if (pmutab_cpuset_is_empty(&listed)) {
		pmutab__draft_note(draft, "no NUMA nodes in sysfs: node 0 is assumed");
		pmutab__draft_node(draft, 0, &draft->online);
	} else {
		checked(survey, pmutab_cpuset_copy(&homeless, &draft->online));
		read_nodes(survey, &nodes, &listed, &homeless);
		pmutab__note_set(survey, "CPU", &homeless, "on no NUMA node; allocated last");
		if (draft->nr_groups[PMUTAB_NODE] > 1) {
			read_all_distances(survey, &nodes, &listed);
			read_memory(survey, &nodes);
		}
	}
	survey->root.failure = survey->root.failure ?: nodes.failure;
	pmutab__sysfs_close(&nodes);
	pmutab_cpuset_release(&listed);
	pmutab_cpuset_release(&homeless);
}
