// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * One pass up the history works out what each commit should be like, merging expectations as git
 * merges files: the side that changed wins. A known commit that defies its expectation is a step.
 * Guesses only steer the search: a step is left without suspects only once its parents are known.
 */
#include "tools/sweep/plan/trace.h"

/* So many untestable commits at an end are stepped over one by one; more are bisected. */
#define FEW_UNTESTABLE 3

struct tracer {
	const struct series *series;
	const struct graph *graph;
	struct trace *trace;
	uint32_t *origin; /* by known commit: the known commit where its level began */
	uint32_t *claim; /* by commit: the last walk that took it, or 0 */
	uint32_t walk;
	bool *has_child;
	struct ancestry ancestry;
};

static bool is_known(const struct tracer *tracer, uint32_t commit)
{
	return tracer->series->cell[commit] == CELL_KNOWN;
}

static bool is_unknown(const struct tracer *tracer, uint32_t commit)
{
	return !is_known(tracer, commit) && tracer->series->cell[commit] != CELL_ABSENT;
}

static bool alike(const struct tracer *tracer, uint32_t a, uint32_t b)
{
	return a != NONE && b != NONE && tracer->series->level[a] == tracer->series->level[b];
}

/* Whether the level of "side" has been there from the start. */
static bool is_original(const struct tracer *tracer, uint32_t side)
{
	return tracer->trace->expected[tracer->origin[side]] == NONE;
}

/* The base has seen all that came before the range. Between older commits, no order is known. */
static bool has_seen_the_past(struct tracer *tracer, uint32_t side)
{
	return graph_role(tracer->graph, 0) != ROLE_BASE ||
	       is_ancestor(&tracer->ancestry, tracer->graph, 0, side);
}

/* Whether "other" has already seen the level of "side" and moved on. */
static bool is_outdated(struct tracer *tracer, uint32_t side, uint32_t other)
{
	bool is_from_the_past = graph_role(tracer->graph, tracer->origin[side]) == ROLE_OUTSIDE;

	return (is_original(tracer, side) &&
		(!is_from_the_past || has_seen_the_past(tracer, other))) ||
	       is_ancestor(&tracer->ancestry, tracer->graph, tracer->origin[side], other);
}

static uint32_t merge_sides(struct tracer *tracer, uint32_t merge, uint32_t a, uint32_t b)
{
	const uint32_t *origin = tracer->origin;
	bool a_outdated;

	if (a == NONE || b == NONE || a == b)
		return a == NONE ? b : a;
	if (is_original(tracer, a) && is_original(tracer, b) && origin[a] != origin[b]) {
		bool a_has_seen = has_seen_the_past(tracer, a);

		if (a_has_seen != has_seen_the_past(tracer, b))
			return a_has_seen ? a : b;
		if (!a_has_seen && is_known(tracer, merge) && !alike(tracer, a, b))
			return alike(tracer, merge, b) ? b : a;
		return origin[a] < origin[b] ? a : b; /* the base comes first */
	}
	if (alike(tracer, a, b)) {
		if (origin[a] == origin[b])
			return a > b ? a : b;
		return origin[a] > origin[b] ? a : b;
	}
	a_outdated = is_outdated(tracer, a, b);
	if (a_outdated != is_outdated(tracer, b, a))
		return a_outdated ? b : a;
	/* Both sides changed, so the merge may fairly take after either. */
	return is_known(tracer, merge) && alike(tracer, merge, b) ? b : a;
}

static void find_expectations(struct tracer *tracer)
{
	const struct graph *graph = tracer->graph;
	uint32_t *expected = tracer->trace->expected;

	for (uint32_t commit = 0; commit < graph_size(graph); commit++) {
		uint32_t model = NONE;

		expected[commit] = NONE;
		if (tracer->series->cell[commit] == CELL_ABSENT)
			continue;
		for_each_parent(parent, graph, commit) {
			tracer->has_child[parent] = true;
			model = merge_sides(tracer, commit, model,
					    is_known(tracer, parent) ? parent : expected[parent]);
		}
		/* Until it is run, an old fork point is taken to be like the base. */
		if (graph_role(graph, commit) == ROLE_OUTSIDE && !is_known(tracer, commit) &&
		    is_known(tracer, 0))
			model = 0;
		expected[commit] = model;
		if (is_known(tracer, commit))
			tracer->origin[commit] =
				alike(tracer, commit, model) ? tracer->origin[model] : commit;
	}
}

/* From the top down: an unknown parent is steady if its steady child is as it expects. */
static void find_steady_ground(struct tracer *tracer)
{
	const uint32_t *expected = tracer->trace->expected;
	bool *steady = tracer->trace->steady;

	for (uint32_t commit = graph_size(tracer->graph); commit--;) {
		if (is_known(tracer, commit) ? !alike(tracer, commit, expected[commit])
					     : !steady[commit])
			continue;
		for_each_parent(parent, tracer->graph, commit)
			if (is_unknown(tracer, parent) &&
			    alike(tracer, expected[parent], expected[commit]))
				steady[parent] = true;
	}
}

/* Lists, oldest first, the unknown ancestors that neither steady ground nor an earlier walk has. */
static void claim_ancestors(struct tracer *tracer, uint32_t top, struct commits *found)
{
	tracer->walk++;
	for (size_t next = 0;; top = found->at[next++]) {
		for_each_parent(parent, tracer->graph, top) {
			if (!is_unknown(tracer, parent) || tracer->claim[parent] ||
			    tracer->trace->steady[parent] ||
			    graph_role(tracer->graph, parent) == ROLE_OUTSIDE)
				continue;
			tracer->claim[parent] = tracer->walk;
			commits_add(found, parent);
		}
		if (next == found->count)
			break;
	}
	commits_sort(found);
}

/* Lists the untestable commits right behind "top" and the unknown ones that border on them. */
static void find_border(struct tracer *tracer, uint32_t top, struct commits *found)
{
	tracer->walk++;
	found->count = 0;
	for (size_t next = 0;; top = found->at[next++]) {
		if (!next || tracer->series->cell[top] == CELL_UNTESTABLE) {
			for_each_parent(parent, tracer->graph, top) {
				if (!is_unknown(tracer, parent) ||
				    tracer->claim[parent] == tracer->walk)
					continue;
				tracer->claim[parent] = tracer->walk;
				commits_add(found, parent);
			}
		}
		if (next == found->count)
			break;
	}
	commits_sort(found);
}

static size_t count_cells(const struct tracer *tracer, const struct commits *commits,
			  enum cell cell)
{
	size_t count = 0;

	array_for_each(commit, commits)
		count += tracer->series->cell[*commit] == cell;
	return count;
}

static void add_step(struct tracer *tracer, uint32_t commit)
{
	struct step *step = array_push(&tracer->trace->steps);

	step->commit = commit;
	step->before = tracer->trace->expected[commit];
	claim_ancestors(tracer, commit, &step->suspects);
	if (count_cells(tracer, &step->suspects, CELL_UNTESTABLE) == step->suspects.count)
		find_border(tracer, commit, &step->suspects);
}

/* One question at a time: picks the commit that is being tested, if there is one. */
static bool pick_pending(const struct tracer *tracer, const struct commits *line,
			 struct commits *picks)
{
	array_for_each(commit, line) {
		if (tracer->series->cell[*commit] == CELL_PENDING) {
			commits_add(picks, *commit);
			return true;
		}
	}
	return false;
}

/*
 * "line" runs from a known commit out to an end that is untestable. Picks a commit that brings the
 * known ground nearer to that end.
 */
static void approach_end(struct tracer *tracer, const struct commits *line, struct commits *picks)
{
	size_t untestable = count_cells(tracer, line, CELL_UNTESTABLE), open = 0;

	if (!untestable || pick_pending(tracer, line, picks))
		return;
	if (untestable < FEW_UNTESTABLE) {
		for (size_t i = line->count; i--;) {
			if (tracer->series->cell[line->at[i]] == CELL_OPEN) {
				commits_add(picks, line->at[i]);
				return;
			}
		}
	}
	while (tracer->series->cell[line->at[open]] == CELL_OPEN)
		open++;
	if (open)
		commits_add(picks, line->at[open / 2]);
}

static void approach_bottom(struct tracer *tracer, uint32_t known)
{
	struct commits line = { 0 }, reversed = { 0 };

	claim_ancestors(tracer, known, &line);
	if (line.count && tracer->series->cell[line.at[0]] == CELL_UNTESTABLE) {
		while (line.count)
			commits_add(&reversed, line.at[--line.count]);
		approach_end(tracer, &reversed, &tracer->trace->oldest);
	}
	free(line.at);
	free(reversed.at);
}

/* With nothing known, tries the middle of the longest range that is still open. */
static void find_foothold(struct tracer *tracer, const struct commits *line)
{
	size_t longest = 0, end = 0, length = 0;

	if (pick_pending(tracer, line, &tracer->trace->newest))
		return;
	for (size_t i = 0; i < line->count; i++) {
		length = tracer->series->cell[line->at[i]] == CELL_OPEN ? length + 1 : 0;
		if (length > longest) {
			longest = length;
			end = i;
		}
	}
	if (longest)
		commits_add(&tracer->trace->newest, line->at[end - longest / 2]);
}

static void approach_top(struct tracer *tracer, uint32_t top)
{
	struct commits line = { 0 };

	claim_ancestors(tracer, top, &line);
	commits_add(&line, top);
	if (tracer->trace->expected[top] != NONE ||
	    count_cells(tracer, &line, CELL_UNTESTABLE) < FEW_UNTESTABLE)
		approach_end(tracer, &line, &tracer->trace->newest);
	else
		find_foothold(tracer, &line);
	free(line.at);
}

static bool has_parent(const struct tracer *tracer, uint32_t commit)
{
	for_each_parent(parent, tracer->graph, commit)
		if (tracer->series->cell[parent] != CELL_ABSENT)
			return true;
	return false;
}

static void visit(struct tracer *tracer, uint32_t commit)
{
	enum role role = graph_role(tracer->graph, commit);
	bool is_top = role == ROLE_INSIDE && !tracer->has_child[commit];
	struct trace *trace = tracer->trace;

	if (role == ROLE_OUTSIDE)
		return;
	switch (tracer->series->cell[commit]) {
	case CELL_OPEN:
	case CELL_PENDING:
		if (is_top)
			commits_add(&trace->newest, commit);
		else if (!has_parent(tracer, commit))
			commits_add(&trace->oldest, commit);
		break;
	case CELL_UNTESTABLE:
		if (is_top)
			approach_top(tracer, commit);
		break;
	case CELL_KNOWN:
		if (trace->expected[commit] == NONE)
			approach_bottom(tracer, commit);
		else if (!alike(tracer, commit, trace->expected[commit]))
			add_step(tracer, commit);
		break;
	default:
		break;
	}
}

void trace_series(struct trace *trace, const struct series *series)
{
	uint32_t count = graph_size(series->graph);
	struct tracer tracer = {
		.series = series,
		.graph = series->graph,
		.trace = trace,
		.origin = xcalloc(count, sizeof(uint32_t)),
		.claim = xcalloc(count, sizeof(uint32_t)),
		.has_child = xcalloc(count, sizeof(bool)),
	};

	*trace = (struct trace){
		.expected = xcalloc(count, sizeof(uint32_t)),
		.steady = xcalloc(count, sizeof(bool)),
	};
	find_expectations(&tracer);
	find_steady_ground(&tracer);
	for (uint32_t commit = 0; commit < count; commit++)
		visit(&tracer, commit);
	ancestry_free(&tracer.ancestry);
	free(tracer.origin);
	free(tracer.claim);
	free(tracer.has_child);
}

void trace_free(struct trace *trace)
{
	array_for_each(step, &trace->steps)
		free(step->suspects.at);
	free(trace->steps.at);
	free(trace->newest.at);
	free(trace->oldest.at);
	free(trace->expected);
	free(trace->steady);
}
