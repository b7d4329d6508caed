// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Builds the queue in three stages: what the verdicts wish for, then splits, then backfill. */
#include "tools/sweep/plan/planner.h"

const char *reason_name(enum reason reason)
{
	static const char *const names[] = {
		[REASON_NEWEST] = "newest",	[REASON_BASE] = "base",
		[REASON_RETRY] = "retry",	[REASON_NOISE] = "noise",
		[REASON_CONFIRM] = "confirm",	[REASON_SPLIT] = "split",
		[REASON_BACKFILL] = "backfill",
	};

	return names[reason];
}

/* A task with figures keeps to one class for as long as a worker of that class lives. */
struct worker *planner_choose(const struct planner *planner, const struct workers *workers,
			      const struct task *task, uint32_t commit)
{
	const struct board *board = planner->board;
	const struct spec *spec = board_spec(board, task, commit);
	int class = planner->verdicts[task - board->tasks.at].class;

	if (class >= 0)
		array_for_each(worker, workers)
			if ((worker->state == WORKER_FREE || worker->state == WORKER_BUSY) &&
			    worker_suits(worker, spec, board->classes.at[class]))
				return worker_choose(workers, spec, board->classes.at[class]);
	return worker_choose(workers, spec, NULL);
}

static bool add_one(struct planner *planner, const struct entry *entry)
{
	struct worker *worker = NULL;
	struct entry *added;

	if (planner->left.starts)
		worker = planner_choose(planner, planner->workers, entry->task, entry->commit);
	if (worker) {
		worker->state = WORKER_BUSY;
		planner->left.starts--;
	} else if (planner->left.waiting) {
		planner->left.waiting--;
	} else {
		return false;
	}
	added = array_push(planner->queue);
	*added = *entry;
	added->worker = worker;
	return true;
}

/* Queues the unstarted tasks that this one rests on. True if all that it needs has passed. */
static bool prepare(struct planner *planner, const struct entry *entry, const struct spec *spec,
		    bool *visited)
{
	bool ready = true;

	array_for_each(need, &spec->needs) {
		struct task *task = &planner->board->tasks.at[(*need)->task];
		enum task_state state = task->state[entry->commit];
		struct entry first = *entry;

		ready &= state_passed(state);
		if (visited[(*need)->task])
			continue;
		visited[(*need)->task] = true;
		first.task = task;
		first.needed_by = entry->needed_by ? entry->needed_by : entry->task;
		if (state == TASK_READY)
			planner_add(planner, &first, 1);
		else if (state == TASK_UNPREPARED)
			prepare(planner, entry, *need, visited);
	}
	return ready;
}

/* A task whose outputs reach this one and come from no trusted run, the earliest first; or NULL. */
static struct task *untrusted_supplier(struct board *board, const struct spec *spec,
				       uint32_t commit, bool *visited)
{
	array_for_each(need, &spec->needs) {
		struct task *task = &board->tasks.at[(*need)->task], *earlier;
		const struct evidence *evidence = task_evidence(task, commit);

		if (visited[(*need)->task])
			continue;
		visited[(*need)->task] = true;
		earlier = untrusted_supplier(board, *need, commit, visited);
		if (earlier)
			return earlier;
		if ((*need)->outputs.count &&
		    !(evidence && evidence_has_trusted(evidence, RUN_PASSED, board->fresh_from)))
			return task;
	}
	return NULL;
}

void planner_add(struct planner *planner, const struct entry *entry, unsigned int runs)
{
	const struct spec *spec = board_spec(planner->board, entry->task, entry->commit);
	bool *visited = xcalloc(planner->board->tasks.count, sizeof(bool));
	bool ready = prepare(planner, entry, spec, visited);
	struct entry next = *entry;
	struct evidence *evidence;
	struct task *supplier;

	memset(visited, 0, planner->board->tasks.count * sizeof(bool));
	supplier = untrusted_supplier(planner->board, spec, entry->commit, visited);
	free(visited);
	if (!ready)
		return;
	if (supplier && entry->must_be_clean) {
		next.task = supplier;
		next.needed_by = entry->needed_by ? entry->needed_by : entry->task;
		planner_add(planner, &next, 1);
		return;
	}
	next.unclean =
		!entry->must_be_clean && (supplier || board_is_incremental(planner->board, spec));
	evidence = task_open_evidence(entry->task, entry->task->key[entry->commit]);
	if (evidence_exhausted(evidence, spec))
		return;
	while (evidence->count[RUN_ACTIVE] + evidence->queued < runs && add_one(planner, &next))
		evidence->queued++;
}

struct ranked_wish {
	const struct wish *wish;
	struct task *task;
	double priority;
	size_t order;
};

static int compare_wishes(const void *left, const void *right)
{
	const struct ranked_wish *a = left, *b = right;

	if (a->wish->reason != b->wish->reason)
		return a->wish->reason < b->wish->reason ? -1 : 1;
	if (a->priority != b->priority)
		return a->priority > b->priority ? -1 : 1;
	return (a->order > b->order) - (a->order < b->order);
}

/* The newest commit goes first whatever its score, but "plan" shows it all the same. */
static void score_newest(const struct planner *planner, struct entry *entry)
{
	struct blame blame;

	board_blame(planner->board, entry->task, &blame);
	blame_measure(&blame);
	planner_score(planner, &blame, entry);
	blame_free(&blame);
}

/* An incremental task's first run of an end is incremental too, and starts its build off. */
static bool must_be_clean(const struct board *board, const struct entry *entry)
{
	const struct evidence *evidence = task_evidence(entry->task, entry->commit);

	return entry->reason > REASON_BASE || (evidence && evidence_results(evidence)) ||
	       !board_is_incremental(board, board_spec(board, entry->task, entry->commit));
}

static void plan_wishes(struct planner *planner)
{
	struct board *board = planner->board;
	ARRAY(struct ranked_wish) ranked = { 0 };

	array_for_each(task, &board->tasks) {
		array_for_each(wish, &planner->verdicts[task - board->tasks.at].wishes) {
			struct ranked_wish next = { wish, task,
						    board_spec(board, task, wish->commit)->priority,
						    ranked.count };

			*array_push(&ranked) = next;
		}
	}
	array_sort(&ranked, compare_wishes);
	array_for_each(next, &ranked) {
		struct entry entry = { .task = next->task,
				       .commit = next->wish->commit,
				       .reason = next->wish->reason };

		if (!planner->left.starts && !planner->left.waiting)
			break;
		if (entry.reason == REASON_NEWEST && entry.task->state[entry.commit] == TASK_READY)
			score_newest(planner, &entry);
		entry.must_be_clean = must_be_clean(board, &entry);
		planner_add(planner, &entry, next->wish->runs);
	}
	free(ranked.at);
}

void plan_queue(struct queue *queue, struct board *board, const struct verdict *verdicts,
		struct workers *workers, const struct plan_options *options)
{
	struct planner planner = { board, verdicts, workers, *options, queue };
	unsigned int free_workers = 0;

	array_for_each(worker, workers)
		free_workers += worker->state == WORKER_FREE;
	if (planner.left.starts > free_workers)
		planner.left.starts = free_workers;

	queue->count = 0;
	plan_wishes(&planner);
	plan_splits(&planner);
	if (!options->bisect)
		plan_backfill(&planner);
	array_for_each(entry, queue)
		task_evidence(entry->task, entry->commit)->queued = 0;
}
