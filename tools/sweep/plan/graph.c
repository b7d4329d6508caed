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
