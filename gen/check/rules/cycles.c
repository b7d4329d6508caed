// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The rule on metrics that reach themselves. */
#include "gen/check/rules.h"
#include "tools/common/memory.h"

#define LONGEST_RING_SHOWN 32

/* A depth-first search, with its own stack since a chain of metrics can be long. */
struct node {
	size_t next_use, end_use;
	size_t depth; /* from 1, while it is on the path */
	bool seen;
};

/* Each use on the path leads to the metric of the next, and the last back to the first. */
static void report_ring(struct model_view *view, const struct use *const *ring, size_t size)
{
	const struct symbol *symbols = view->names.symbols.at;
	intern_id least = symbols[ring[0]->symbol].name;
	struct buffer names = { 0 };
	size_t first = 0;
	const char *name;
	struct diag *diag;

	for (size_t i = 1; i < size; i++) {
		first = ring[i]->symbol < ring[first]->symbol ? i : first;
		if (text_compare(symbols[ring[i]->symbol].name, least) < 0)
			least = symbols[ring[i]->symbol].name;
	}
	for (size_t i = 0; i < size && i < LONGEST_RING_SHOWN; i++)
		buffer_printf(&names, "%s -> ",
			      quoted(symbols[ring[(first + i) % size]->symbol].name));
	name = quoted(symbols[ring[first]->symbol].name);
	diag = diag_error(view->diags, use_place(view, ring[first]), view->rule,
			  "%s: MetricExpr leads back to this metric: %s%s%s", name,
			  buffer_string(&names), size > LONGEST_RING_SHOWN ? "... -> " : "", name);
	/* Where the ring is entered must not matter to a baseline. */
	diag->subject = quoted(least);
	buffer_free(&names);
}

static void search_rings(struct model_view *view, struct node *nodes, size_t root)
{
	ARRAY(const struct use *) path = { 0 };
	size_t at = root, reported = 0; /* the depth down to which the path is in a reported ring */

	nodes[root].seen = true;
	nodes[root].depth = 1;
	for (;;) {
		const struct use *use;
		struct node *next;

		if (nodes[at].next_use == nodes[at].end_use) {
			nodes[at].depth = 0;
			if (!path.count)
				break;
			reported = reported < path.count ? reported : path.count;
			at = path.at[--path.count]->symbol;
			continue;
		}
		use = &view->uses.at[nodes[at].next_use++];
		if (use->in_threshold || use->resolution.meaning != MEANS_METRIC)
			continue;
		next = &nodes[use->resolution.symbol];
		*array_push(&path) = use;
		if (!next->seen) {
			next->seen = true;
			next->depth = path.count + 1;
			at = use->resolution.symbol;
			continue;
		}
		if (next->depth > reported) {
			report_ring(view, path.at + next->depth - 1, path.count - next->depth + 1);
			reported = path.count;
		}
		path.count--;
	}
	free(path.at);
}

void check_metric_cycle(struct model_view *view)
{
	struct node *nodes = xcalloc(view->names.symbols.count + 1, sizeof(*nodes));

	for (size_t i = view->uses.count; i--;) {
		struct node *node = &nodes[view->uses.at[i].symbol];

		node->next_use = i;
		node->end_use = node->end_use ? node->end_use : i + 1;
	}
	for (size_t i = 0; i < view->names.symbols.count; i++) {
		if (!nodes[i].seen && nodes[i].end_use)
			search_rings(view, nodes, i);
	}
	free(nodes);
}
