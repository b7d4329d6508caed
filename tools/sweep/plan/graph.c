// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The commit graph, and ancestry in it. */
#include "tools/sweep/plan/graph.h"

uint32_t graph_add(struct graph *graph, enum role role, int64_t time)
{
	*array_push(&graph->nodes) =
		(struct node){ .first_edge = graph->edges.count, .time = time, .role = role };
	return graph_size(graph) - 1;
}

void graph_add_parent(struct graph *graph, uint32_t parent)
{
	commits_add(&graph->edges, parent);
	graph->nodes.at[graph_size(graph) - 1].parent_count++;
}

void graph_free(struct graph *graph)
{
	free(graph->nodes.at);
	free(graph->edges.at);
	*graph = (struct graph){ 0 };
}

void commits_add(struct commits *commits, uint32_t commit)
{
	*array_push(commits) = commit;
}

static int compare_commits(const void *left, const void *right)
{
	const uint32_t *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

void commits_sort(struct commits *commits)
{
	array_sort(commits, compare_commits);
}

/*
 * Commits from before the range have no edges, but come newest first. Two sides that meet only
 * there part at the older of their newest.
 */
uint32_t graph_fork_point(const struct graph *graph, uint32_t a, uint32_t b)
{
	uint8_t *reached = xcalloc(graph_size(graph), 1);
	uint32_t newest[] = { NONE, NONE }, fork = NONE;

	reached[a] |= 1;
	reached[b] |= 2;
	for (uint32_t commit = (a > b ? a : b) + 1; fork == NONE && commit--;) {
		bool is_inside = graph_role(graph, commit) == ROLE_INSIDE;

		if (is_inside && reached[commit] == 3)
			fork = commit;
		for (int side = 0; side < 2; side++)
			if (!is_inside && reached[commit] & 1 << side)
				newest[side] = commit;
		for_each_parent(parent, graph, commit)
			reached[parent] |= reached[commit];
	}
	free(reached);
	if (fork != NONE)
		return fork;
	return newest[0] > newest[1] ? newest[0] : newest[1];
}

static struct lineage *lineage_of(struct ancestry *ancestry, uint32_t ancestor)
{
	struct lineage *lineage;

	for (size_t i = 0; i < ARRAY_SIZE(ancestry->recent); i++)
		if (ancestry->recent[i].descends.count && ancestry->recent[i].ancestor == ancestor)
			return &ancestry->recent[i];
	lineage = &ancestry->recent[ancestry->next++ % ARRAY_SIZE(ancestry->recent)];
	lineage->ancestor = ancestor;
	lineage->descends.count = 0;
	*array_push(&lineage->descends) = true;
	return lineage;
}

bool is_ancestor(struct ancestry *ancestry, const struct graph *graph, uint32_t ancestor,
		 uint32_t commit)
{
	struct lineage *lineage;

	if (ancestor >= commit)
		return ancestor == commit;
	lineage = lineage_of(ancestry, ancestor);
	for (uint32_t next = ancestor + lineage->descends.count; next <= commit; next++) {
		bool descends = false;

		for_each_parent(parent, graph, next)
			descends |= parent >= ancestor && lineage->descends.at[parent - ancestor];
		*array_push(&lineage->descends) = descends;
	}
	return lineage->descends.at[commit - ancestor];
}

void ancestry_free(struct ancestry *ancestry)
{
	for (size_t i = 0; i < ARRAY_SIZE(ancestry->recent); i++)
		free(ancestry->recent[i].descends.at);
}
