// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Splits the ranges that hold a change. Suspects are ranked by how many suspects they descend from;
 * those being tested, or untestable, cut the ranking into gaps; and the free workers are dealt out
 * to the gaps so that the longest piece left is as short as it can be.
 */
#include <math.h>

#include "tools/sweep/plan/planner.h"

struct mark {
	uint32_t commit, rank;
	bool open;
};

/* Open suspects in a row, with ranks between "low" and "high". */
struct gap {
	struct task *task;
	const struct change *change;
	size_t first, count; /* in the marks */
	uint32_t low, high;
	unsigned int cuts;
	double priority;
	bool closed;
};

struct splitter {
	struct planner *planner;
	const struct graph *graph;
	uint32_t *rank; /* by commit; 0 but for the suspects being ranked */
	bool *counted;
	ARRAY(struct mark) marks;
	ARRAY(struct gap) gaps;
};

/* A commit that changes nothing that the task reads is one suspect with its parent. */
static bool repeats_a_suspect(const struct splitter *splitter, const struct task *task,
			      uint32_t commit)
{
	for_each_parent(parent, splitter->graph, commit)
		if (splitter->rank[parent] && task->key[parent] == task->key[commit])
			return true;
	return false;
}

static uint32_t deepest_parent(const struct splitter *splitter, uint32_t commit)
{
	uint32_t deepest = NONE;

	for_each_parent(parent, splitter->graph, commit)
		if (splitter->rank[parent] &&
		    (deepest == NONE || splitter->rank[parent] > splitter->rank[deepest]))
			deepest = parent;
	return deepest;
}

static void rank_by_depth(struct splitter *splitter, const struct task *task, uint32_t commit)
{
	uint32_t parent = deepest_parent(splitter, commit);

	splitter->rank[commit] = (parent == NONE ? 0 : splitter->rank[parent]) +
				 !repeats_a_suspect(splitter, task, commit);
}

/* The suspects behind this one, itself included, that were not counted before. */
static uint32_t count_new(struct splitter *splitter, const struct task *task, uint32_t commit,
			  struct commits *stack)
{
	uint32_t count = 0;

	for (commits_add(stack, commit); stack->count;) {
		commit = stack->at[--stack->count];
		if (!splitter->rank[commit] || splitter->counted[commit])
			continue;
		splitter->counted[commit] = true;
		count += !repeats_a_suspect(splitter, task, commit);
		for_each_parent(parent, splitter->graph, commit)
			commits_add(stack, parent);
	}
	return count;
}

/*
 * Exact ranks for all would take quadratic time. They are exact along the longest line of descent,
 * and off it they are lower bounds, until the search narrows to that branch.
 */
static void rank_suspects(struct splitter *splitter, const struct task *task,
			  const struct change *change)
{
	struct commits line = { 0 }, stack = { 0 };
	uint32_t total = 0;

	array_for_each(suspect, &change->suspects)
		rank_by_depth(splitter, task, suspect->commit);
	for (uint32_t commit = change->commit; (commit = deepest_parent(splitter, commit)) != NONE;)
		commits_add(&line, commit);
	array_for_each(suspect, &change->suspects) {
		if (line.count && suspect->commit == line.at[line.count - 1]) {
			total += count_new(splitter, task, line.at[--line.count], &stack);
			splitter->rank[suspect->commit] = total;
		} else {
			rank_by_depth(splitter, task, suspect->commit);
		}
	}
	free(line.at);
	free(stack.at);
}

static int compare_marks(const void *left, const void *right)
{
	const struct mark *a = left, *b = right;

	if (a->rank != b->rank)
		return a->rank < b->rank ? -1 : 1;
	return (a->commit > b->commit) - (a->commit < b->commit);
}

static void add_marks(struct splitter *splitter, const struct task *task,
		      const struct change *change)
{
	size_t first = splitter->marks.count;

	rank_suspects(splitter, task, change);
	array_for_each(suspect, &change->suspects) {
		const struct evidence *evidence = task_evidence(task, suspect->commit);

		if (!repeats_a_suspect(splitter, task, suspect->commit))
			*array_push(&splitter->marks) =
				(struct mark){ suspect->commit, splitter->rank[suspect->commit],
					       suspect->cell == CELL_OPEN &&
						       !(evidence && evidence->queued) };
	}
	array_for_each(suspect, &change->suspects) {
		splitter->rank[suspect->commit] = 0;
		splitter->counted[suspect->commit] = false;
	}
	sort(splitter->marks.at + first, splitter->marks.count - first, sizeof(struct mark),
	     compare_marks);
}

static void add_gaps(struct splitter *splitter, struct task *task, const struct change *change)
{
	size_t first = splitter->marks.count, end;
	const struct mark *marks;

	add_marks(splitter, task, change);
	marks = splitter->marks.at;
	end = splitter->marks.count;
	for (size_t start = first, stop; start < end; start = stop + 1) {
		for (stop = start; stop < end && marks[stop].open;)
			stop++;
		if (stop == start)
			continue;
		*array_push(&splitter->gaps) = (struct gap){
			.task = task,
			.change = change,
			.first = start,
			.count = stop - start,
			.low = start == first ? 0 : marks[start - 1].rank,
			.high = stop == end ? end - first + 1 : marks[stop].rank,
			.priority = board_spec(splitter->planner->board, task, change->commit)
					    ->priority,
		};
	}
}

/* Of equal gaps, the last is in the newest range. */
static struct gap *neediest_gap(const struct splitter *splitter)
{
	struct gap *neediest = NULL;
	double most = 0;

	array_for_each(gap, &splitter->gaps) {
		double need = gap->priority * (gap->count + 1) / (gap->cuts + 1);

		if (!gap->closed && gap->cuts < gap->count && need >= most) {
			most = need;
			neediest = gap;
		}
	}
	return neediest;
}

/* Deals on a copy of the workers, since a gap's commits depend on how many cuts it gets. */
static void deal_cuts(struct splitter *splitter)
{
	const struct planner *planner = splitter->planner;
	struct workers workers = { 0 };
	unsigned int starts = planner->left.starts;
	struct gap *gap;

	array_for_each(worker, planner->workers)
		*array_push(&workers) = *worker;
	while (starts && (gap = neediest_gap(splitter))) {
		uint32_t middle = splitter->marks.at[gap->first + gap->count / 2].commit;
		struct worker *worker = planner_choose(planner, &workers, gap->task, middle);

		gap->closed = !worker;
		if (worker) {
			worker->state = WORKER_BUSY;
			gap->cuts++;
			starts--;
		}
	}
	free(workers.at);
}

static void cut_gap(struct splitter *splitter, const struct gap *gap, unsigned int cuts)
{
	double stride = (double)(gap->high - gap->low) / (cuts + 1);

	for (unsigned int cut = 1; cut <= cuts; cut++) {
		struct entry entry = { .task = gap->task,
				       .reason = REASON_SPLIT,
				       .change = gap->change };
		struct mark *best = NULL;
		double least = INFINITY;

		for (size_t i = gap->first; i < gap->first + gap->count; i++) {
			struct mark *mark = &splitter->marks.at[i];
			double cost = fabs(mark->rank - (gap->low + cut * stride));

			/* A commit that is already built is worth a detour. */
			if (gap->task->state[mark->commit] == TASK_UNPREPARED)
				cost += stride / 2;
			if (mark->open && cost < least) {
				least = cost;
				best = mark;
			}
		}
		if (!best)
			return;
		best->open = false;
		entry.commit = best->commit;
		planner_add(splitter->planner, &entry, 1);
	}
}

void plan_splits(struct planner *planner)
{
	struct board *board = planner->board;
	struct splitter splitter = { .planner = planner, .graph = &board->graph };

	if (!planner->left.starts && !planner->left.waiting)
		return;
	splitter.rank = xcalloc(graph_size(&board->graph), sizeof(uint32_t));
	splitter.counted = xcalloc(graph_size(&board->graph), sizeof(bool));
	array_for_each(task, &board->tasks)
		array_for_each(change, &planner->verdicts[task - board->tasks.at].changes)
			if (change->state == CHANGE_SEARCHING)
				add_gaps(&splitter, task, change);
	deal_cuts(&splitter);
	array_for_each(gap, &splitter.gaps)
		cut_gap(&splitter, gap, gap->cuts);
	array_for_each(gap, &splitter.gaps)
		if (!gap->cuts && planner->left.waiting)
			cut_gap(&splitter, gap, 1);
	free(splitter.marks.at);
	free(splitter.gaps.at);
	free(splitter.rank);
	free(splitter.counted);
}
