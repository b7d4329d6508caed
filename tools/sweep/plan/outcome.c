// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Judges how a task ends. A broken commit never passes, so one pass outweighs any failures, which
 * then measure how flaky the task is: the flakier, the more failures in a row it takes to blame.
 */
#include <math.h>

#include "tools/sweep/plan/judge.h"

#define LEVEL_PASS 0
/* The chance that bad luck alone gives the failures on which a flaky task's culprit rests. */
#define FALSE_BLAME_CHANCE 1e-4

static unsigned int count_alike(const struct evidence *evidence, const struct run *model)
{
	unsigned int count = 0;

	array_for_each(run, &evidence->runs)
		count += run->state == RUN_FAILED && run->signature == model->signature;
	return count;
}

const struct run *typical_failure(const struct evidence *evidence)
{
	const struct run *typical = NULL;
	unsigned int most = 0;

	array_for_each(run, &evidence->runs) {
		unsigned int count = run->state == RUN_FAILED ? count_alike(evidence, run) : 0;

		if (count && count >= most) {
			most = count;
			typical = run;
		}
	}
	return typical;
}

/* Notes how the task disagrees with itself, and returns how many failures prove a commit broken. */
static unsigned int measure_flakiness(struct judge *judge)
{
	unsigned int passes = 0, failures = 0, needed = judge->confirm + 1;
	double chance;

	for (uint32_t key = 0; key < judge->task->keys.count; key++) {
		const struct evidence *evidence = judge->task->evidence[key];

		if (!evidence)
			continue;
		if (evidence->count[RUN_PASSED]) {
			passes += evidence->count[RUN_PASSED];
			failures += evidence->count[RUN_FAILED];
		} else if (evidence->count[RUN_FAILED] >= 3) {
			unsigned int alike = count_alike(evidence, typical_failure(evidence));

			judge->verdict->wordy |= 2 * alike < evidence->count[RUN_FAILED];
		}
	}
	judge->verdict->flaky = failures;
	if (!failures || !judge->confirm)
		return needed;
	/* Laplace's estimate errs on the high side while the runs are few. */
	chance = (failures + 1.0) / (passes + failures + 2.0);
	return fmax(needed, ceil(log(FALSE_BLAME_CHANCE) / log(chance)));
}

static bool needs_the_hopeless(const struct judge *judge, uint32_t commit)
{
	array_for_each(need, &board_spec(judge->board, judge->task, commit)->needs) {
		const bool *hopeless = judge->verdicts[(*need)->task].hopeless;

		if (hopeless && hopeless[commit])
			return true;
	}
	return false;
}

static enum cell cell_at(const struct judge *judge, uint32_t commit, uint64_t *level)
{
	const struct run *failure;

	switch (judge->task->state[commit]) {
	case TASK_ABSENT:
		return CELL_ABSENT;
	case TASK_UNPREPARED:
		return needs_the_hopeless(judge, commit) ? CELL_UNTESTABLE : CELL_OPEN;
	case TASK_READY:
		return CELL_OPEN;
	case TASK_WAITING:
	case TASK_RUNNING:
		return CELL_PENDING;
	case TASK_PASSED:
	case TASK_FLAKY:
		*level = LEVEL_PASS;
		return CELL_KNOWN;
	case TASK_FAILED:
		failure = typical_failure(task_evidence(judge->task, commit));
		*level = (judge->verdict->wordy ? (uint64_t)failure->status : failure->signature)
				 << 1 |
			 1;
		return CELL_KNOWN;
	default:
		return CELL_UNTESTABLE;
	}
}

/* How many runs back the commit's level. */
static unsigned int support(const struct judge *judge, uint32_t commit)
{
	const struct evidence *evidence = task_evidence(judge->task, commit);

	if (evidence->count[RUN_PASSED])
		return evidence->count[RUN_PASSED];
	if (judge->verdict->wordy)
		return evidence->count[RUN_FAILED];
	return count_alike(evidence, typical_failure(evidence));
}

/* The runs that a commit still lacks, to stand for its level beside the other. */
static unsigned int count_lacking(const struct judge *judge, uint32_t commit, uint32_t other,
				  unsigned int failures_needed)
{
	const struct evidence *own = task_evidence(judge->task, commit);
	const struct evidence *theirs = task_evidence(judge->task, other);
	bool passes = judge->series.level[commit] == LEVEL_PASS;
	unsigned int needed = passes ? judge->confirm + 1 : failures_needed;
	unsigned int have = support(judge, commit);

	if (have < needed)
		return needed - have;
	/* If all its runs came before the other's, something else may have changed in between. */
	return !evidence_has_trusted(own, passes ? RUN_PASSED : RUN_FAILED,
				     judge_since(judge, commit, other)) ||
	       (judge->confirm && own->runs.at[own->runs.count - 1].id < theirs->runs.at[0].id);
}

/* Wishes for what the two lack, in turns. True if that is nothing. */
static bool confirm_pair(struct judge *judge, uint32_t failing, uint32_t other,
			 unsigned int failures_needed)
{
	const uint32_t commits[] = { failing, other };
	const unsigned int lacking[] = { count_lacking(judge, failing, other, failures_needed),
					 count_lacking(judge, other, failing, failures_needed) };
	/* Of equals the failing side goes first: one pass there saves the rest. */
	int first = lacking[1] > lacking[0];

	for (unsigned int runs = 1;
	     runs <= lacking[first] && failures_needed <= MAX_RUNS_OF_A_COMMIT; runs++) {
		judge_wish(judge, commits[first], runs, REASON_CONFIRM);
		if (runs <= lacking[!first])
			judge_wish(judge, commits[!first], runs, REASON_CONFIRM);
	}
	return !lacking[first];
}

/* A failure seen just once may be a fluke, and one re-run is cheaper than a search for nothing. */
static void question_if_new(struct judge *judge, uint32_t commit)
{
	const struct series *series = &judge->series;

	if (!judge->confirm || series->level[commit] == LEVEL_PASS || support(judge, commit) > 1)
		return;
	for (uint32_t other = 0; other < graph_size(series->graph); other++)
		if (series->cell[other] == CELL_KNOWN &&
		    series->level[other] == series->level[commit] &&
		    judge->task->key[other] != judge->task->key[commit])
			return;
	judge_wish(judge, commit, 1, REASON_CONFIRM);
}

/* A fluke at one end that looks like the real failure at the other would hide all between them. */
static void question_ends(struct judge *judge, const struct trace *trace)
{
	const struct series *series = &judge->series;
	uint32_t tip = graph_size(series->graph) - 1;

	for (uint32_t commit = 0; judge->confirm && commit <= tip; commit++)
		if (series->cell[commit] == CELL_KNOWN && series->level[commit] != LEVEL_PASS &&
		    (commit == tip || trace->expected[commit] == NONE) &&
		    task_evidence(judge->task, commit)->count[RUN_FAILED] == 1)
			judge_wish(judge, commit, 1, REASON_CONFIRM);
}

static void judge_step(struct judge *judge, const struct step *step, unsigned int failures_needed)
{
	const uint64_t *level = judge->series.level;
	struct change *change;
	bool confirmed;

	if (level[step->commit] == LEVEL_PASS)
		change = judge_add_change(judge, step, CHANGE_FIXED);
	else if (level[step->before] == LEVEL_PASS)
		change = judge_add_change(judge, step, CHANGE_BROKE);
	else
		change = judge_add_change(judge, step, CHANGE_CHANGED);

	if (change->state == CHANGE_SEARCHING) {
		question_if_new(judge, step->commit);
		question_if_new(judge, step->before);
		return;
	}
	if (change->kind == CHANGE_FIXED)
		confirmed = confirm_pair(judge, step->before, step->commit, failures_needed);
	else
		confirmed = confirm_pair(judge, step->commit, step->before, failures_needed);
	if (confirmed)
		change_confirm(judge, change);
}

void judge_outcomes(struct judge *judge)
{
	uint32_t count = graph_size(&judge->board->graph);
	unsigned int failures_needed = measure_flakiness(judge);
	struct series *series = &judge->series;
	bool *hopeless = xcalloc(count, sizeof(bool));
	struct trace trace;

	for (uint32_t commit = 0; commit < count; commit++) {
		series->cell[commit] = cell_at(judge, commit, &series->level[commit]);
		if (judge->task->state[commit] == TASK_FAILED &&
		    board_is_candidate(judge->board, judge->task, commit))
			judge_wish(judge, commit, 1, REASON_RETRY);
	}
	judge_trace(judge, &trace);
	judge_remembered(judge, &trace);
	question_ends(judge, &trace);
	array_for_each(step, &trace.steps)
		judge_step(judge, step, failures_needed);

	for (uint32_t commit = 0; commit < count; commit++)
		hopeless[commit] = series->cell[commit] == CELL_UNTESTABLE ||
				   (trace.steady[commit] &&
				    series->level[trace.expected[commit]] != LEVEL_PASS);
	judge->verdict->hopeless = hopeless;
	trace_free(&trace);
}
