/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The commits of a sweep as plain numbers: every parent has a lower number than its children. */
#ifndef PMUTAB_SWEEP_PLAN_GRAPH_H
#define PMUTAB_SWEEP_PLAN_GRAPH_H

#include "tools/common/memory.h"
#include "tools/sweep/base/catalog.h"

enum role {
	ROLE_INSIDE,
	ROLE_BASE, /* the A of A..B: always run, never blamed */
	ROLE_OUTSIDE, /* where a merged branch left the older history: run only to settle blame */
};

struct node {
	uint32_t first_edge, parent_count;
	int64_t time; /* seconds since 1970 */
	enum role role;
};

struct commits {
	uint32_t *at;
	size_t count, capacity;
};

struct graph {
	ARRAY(struct node) nodes;
	struct commits edges;
};

static inline uint32_t graph_size(const struct graph *graph)
{
	return graph->nodes.count;
}

static inline enum role graph_role(const struct graph *graph, uint32_t commit)
{
	return graph->nodes.at[commit].role;
}

/* Declares "parent" as each parent of the commit in turn, the first parent first. */
#define for_each_parent(parent, graph, commit)                                         \
	for (uint32_t edge_ = (graph)->nodes.at[commit].first_edge,                    \
		      end_ = edge_ + (graph)->nodes.at[commit].parent_count, (parent); \
	     edge_ < end_ && ((parent) = (graph)->edges.at[edge_], true); edge_++)

uint32_t graph_add(struct graph *graph, enum role role, int64_t time);
/* Gives a parent to the commit that was added last. */
void graph_add_parent(struct graph *graph, uint32_t parent);
void graph_free(struct graph *graph);

/* Where the histories of two commits part, or NONE if they have nothing in common. */
uint32_t graph_fork_point(const struct graph *graph, uint32_t a, uint32_t b);

void commits_add(struct commits *commits, uint32_t commit);
void commits_sort(struct commits *commits);

/* Answers ancestry questions, quickly when they keep to a few ancestors. Starts all zero. */
struct ancestry {
	struct lineage {
		uint32_t ancestor;
		ARRAY(bool) descends; /* for the commits from the ancestor up */
	} recent[32];
	unsigned int next;
};

/* A commit is its own ancestor. */
bool is_ancestor(struct ancestry *ancestry, const struct graph *graph, uint32_t ancestor,
		 uint32_t commit);
void ancestry_free(struct ancestry *ancestry);

#endif
