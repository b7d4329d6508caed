// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Fills the rest of the queue: takes the best score, acts as if it had run, and scores again. */
#include "tools/sweep/plan/planner.h"

void planner_score(const struct planner *planner, const struct blame *blame, struct entry *entry)
{
	const struct board *board = planner->board;
	double age = (double)planner->left.now - board->graph.nodes.at[entry->commit].time;

	entry->gain = blame_gain(blame, entry->commit);
	entry->score = entry->gain * board_spec(board, entry->task, entry->commit)->priority *
		       time_decay(planner->left.decay, age);
}

/* Old commits all score 0, and then the plain gain still spreads their runs evenly. */
static bool is_better(const struct entry *a, const struct entry *b)
{
	if (!a->task || !b->task)
		return a->task;
	if (a->score != b->score)
		return a->score > b->score;
	if (a->gain != b->gain)
		return a->gain > b->gain;
	return a->commit > b->commit;
}

/* An entry with no task if there is no candidate. */
static struct entry best_candidate(const struct planner *planner, struct task *task)
{
	const struct board *board = planner->board;
	const struct spec *judged = NULL;
	struct entry best = { 0 };
	bool has_place = false;
	struct blame blame;

	board_blame(board, task, &blame);
	blame_measure(&blame);
	for (uint32_t commit = 0; commit < graph_size(&board->graph); commit++) {
		struct entry entry = { .task = task, .commit = commit, .reason = REASON_BACKFILL };
		const struct spec *spec;

		if (graph_role(&board->graph, commit) == ROLE_OUTSIDE ||
		    !board_is_candidate(board, task, commit))
			continue;
		spec = board_spec(board, task, commit);
		if (spec != judged)
			has_place = planner->left.waiting ||
				    planner_choose(planner, planner->workers, task, commit);
		judged = spec;
		planner_score(planner, &blame, &entry);
		if (has_place && is_better(&entry, &best))
			best = entry;
	}
	blame_free(&blame);
	return best;
}

static bool has_room(const struct planner *planner)
{
	return planner->left.starts || planner->left.waiting;
}

void plan_backfill(struct planner *planner)
{
	ARRAY(struct entry) bests = { 0 };

	if (!has_room(planner))
		return;
	array_for_each(task, &planner->board->tasks)
		*array_push(&bests) = best_candidate(planner, task);
	while (bests.count) {
		struct entry *best = bests.at;

		array_for_each(entry, &bests)
			if (is_better(entry, best))
				best = entry;
		if (!best->task)
			break;
		planner_add(planner, best, 1);
		if (!has_room(planner))
			break;
		*best = best_candidate(planner, best->task);
	}
	free(bests.at);
}
