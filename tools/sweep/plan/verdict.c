// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Judges every task: first how it ends, then each of its figures. */
#include "tools/sweep/plan/judge.h"

static unsigned int count_fresh(const struct judge *judge, uint32_t commit)
{
	const struct evidence *evidence = task_evidence(judge->task, commit);
	unsigned int count = 0;

	if (evidence)
		array_for_each(run, &evidence->runs)
			count += run_has_result(run) && run->id >= judge->board->fresh_from;
	return count;
}

/* What a watch has settled stands, until one of the two is run again. */
int64_t judge_since(const struct judge *judge, uint32_t a, uint32_t b)
{
	return count_fresh(judge, a) || count_fresh(judge, b) ? judge->board->fresh_from
							      : judge->board->began;
}

bool judge_may_measure(const struct judge *judge, uint32_t commit, size_t values)
{
	return count_fresh(judge, commit) < values + MAX_RUNS_OF_A_COMMIT;
}

void judge_wish(struct judge *judge, uint32_t commit, unsigned int runs, enum reason reason)
{
	if (runs && count_fresh(judge, commit) < MAX_RUNS_OF_A_COMMIT)
		*array_push(&judge->verdict->wishes) = (struct wish){ commit, runs, reason };
}

/* Commits that lack a task which earlier and later ones have are a gap, in which a change can hide.
 */
static void bridge_gaps(struct series *series)
{
	uint32_t count = graph_size(series->graph);
	bool *follows_task;

	if (!memchr(series->cell, CELL_ABSENT, count))
		return;
	follows_task = xcalloc(count, sizeof(bool));
	for (uint32_t commit = 0; commit < count; commit++)
		for_each_parent(parent, series->graph, commit)
			follows_task[commit] |=
				follows_task[parent] || series->cell[parent] != CELL_ABSENT;
	for (uint32_t commit = count; commit--;)
		for_each_parent(parent, series->graph, commit)
			if (series->cell[commit] != CELL_ABSENT &&
			    series->cell[parent] == CELL_ABSENT && follows_task[parent])
				series->cell[parent] = CELL_UNTESTABLE;
	free(follows_task);
}

void judge_trace(struct judge *judge, struct trace *trace)
{
	bridge_gaps(&judge->series);
	trace_series(trace, &judge->series);
	array_for_each(commit, &trace->newest)
		judge_wish(judge, *commit, 1, REASON_NEWEST);
	array_for_each(commit, &trace->oldest)
		judge_wish(judge, *commit, 1, REASON_BASE);
}

struct change *judge_add_change(struct judge *judge, const struct step *step, enum change_kind kind)
{
	struct change *change = array_push(&judge->verdict->changes);

	change->kind = kind;
	change->state = CHANGE_UNCONFIRMED;
	change->commit = step->commit;
	change->before = step->before;
	change->figure = NONE;
	array_for_each(commit, &step->suspects) {
		enum cell cell = judge->series.cell[*commit];

		*array_push(&change->suspects) = (struct suspect){ *commit, cell };
		if (cell != CELL_UNTESTABLE)
			change->state = CHANGE_SEARCHING;
	}
	return change;
}

/* What made the suspects skip may be mended by now, so the newest of them is asked again. */
void change_confirm(struct judge *judge, struct change *change)
{
	for (size_t i = change->suspects.count; i--;) {
		uint32_t commit = change->suspects.at[i].commit;

		if (judge->task->state[commit] != TASK_SKIPPED)
			continue;
		if (evidence_has_trusted(task_evidence(judge->task, commit), RUN_STATES,
					 judge->board->began))
			break;
		judge_wish(judge, commit, 1, REASON_CONFIRM);
		return;
	}
	change->state = change->suspects.count ? CHANGE_HIDDEN : CHANGE_PINNED;
}

/* Counts the runs, and compares figures on the class that reported some last. */
static void survey_runs(const struct board *board, const struct task *task, struct verdict *verdict)
{
	int64_t latest = -1, latest_result = -1;

	verdict->class = -1;
	for (uint32_t key = 0; key < task->keys.count; key++) {
		const struct evidence *evidence = task->evidence[key];

		if (!evidence)
			continue;
		verdict->runs += evidence_results(evidence);
		verdict->active += evidence->count[RUN_ACTIVE];
		array_for_each(run, &evidence->runs) {
			verdict->remembered += run_has_result(run) && run->id < board->began;
			if (run_has_result(run) && run->id > latest_result) {
				latest_result = run->id;
				verdict->cpus = run->cpus;
			}
			if (run->state == RUN_PASSED && run->samples.count && run->id > latest) {
				latest = run->id;
				verdict->class = run->class;
			}
		}
	}
}

/*
 * Tasks are numbered as they first appear, so those that a task needs are mostly judged before it.
 */
struct verdict *verdicts_new(struct board *board, unsigned int confirm)
{
	struct verdict *verdicts = xcalloc(board->tasks.count, sizeof(*verdicts));
	uint32_t count = graph_size(&board->graph);
	struct judge judge = {
		.board = board,
		.verdicts = verdicts,
		.confirm = confirm,
		.series = { &board->graph, xcalloc(count, 1), xcalloc(count, sizeof(uint64_t)) },
	};

	board_refresh(board);
	for (size_t i = 0; i < board->tasks.count; i++) {
		judge.task = &board->tasks.at[i];
		judge.verdict = &verdicts[i];
		verdicts[i].gauges = xcalloc(judge.task->figures.count, sizeof(struct gauge));
		survey_runs(board, judge.task, judge.verdict);
		judge_outcomes(&judge);
		for (uint32_t figure = 0; figure < judge.task->figures.count; figure++)
			judge_figure(&judge, figure);
	}
	free(judge.series.cell);
	free(judge.series.level);
	return verdicts;
}

void verdicts_free(struct verdict *verdicts, const struct board *board)
{
	for (size_t i = 0; verdicts && i < board->tasks.count; i++) {
		array_for_each(change, &verdicts[i].changes)
			free(change->suspects.at);
		free(verdicts[i].changes.at);
		free(verdicts[i].wishes.at);
		free(verdicts[i].gauges);
		free(verdicts[i].hopeless);
	}
	free(verdicts);
}

bool verdicts_settled(const struct verdict *verdicts, const struct board *board)
{
	for (size_t i = 0; i < board->tasks.count; i++) {
		if (verdicts[i].wishes.count || verdicts[i].outdated)
			return false;
		array_for_each(change, &verdicts[i].changes)
			if (change->state == CHANGE_SEARCHING)
				return false;
	}
	return true;
}

bool verdicts_suspect(const struct verdict *verdicts, const struct board *board, uint32_t commit)
{
	for (size_t i = 0; i < board->tasks.count; i++) {
		array_for_each(wish, &verdicts[i].wishes)
			if (wish->commit == commit)
				return true;
		array_for_each(change, &verdicts[i].changes)
			array_for_each(suspect, &change->suspects)
				if (suspect->commit == commit)
					return true;
	}
	return false;
}
