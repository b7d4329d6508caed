// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A script, a variable, the compiler or the machine may have changed since a result was stored, and
 * an incremental build may be wrong. So the ends are run afresh, and wherever a commit has both
 * kinds of run, the trusted ones must bear the others out.
 */
#include "tools/sweep/plan/judge.h"

static bool have_same_figures(const struct run *a, const struct run *b)
{
	size_t shared = 0;

	array_for_each(one, &a->samples)
		array_for_each(other, &b->samples)
			shared += one->figure == other->figure;
	return shared == a->samples.count && shared == b->samples.count;
}

static bool agree(const struct judge *judge, const struct run *a, const struct run *b)
{
	if (a->state != b->state)
		return false;
	if (a->state == RUN_PASSED)
		return have_same_figures(a, b);
	return a->state == RUN_SKIPPED ||
	       (judge->verdict->wordy ? a->status == b->status : a->signature == b->signature);
}

/* How many trusted results there are, if none agrees with what the others say. Otherwise 0. */
static unsigned int count_dissent(const struct judge *judge, const struct evidence *evidence)
{
	int64_t since = judge->board->fresh_from;
	enum run_state believed = RUN_STATES;
	unsigned int count = 0;

	/* A pass outweighs a failure, and that a skip. */
	array_for_each(run, &evidence->runs)
		if (run_has_result(run) && !run_is_trusted(run, since) && run->state < believed)
			believed = run->state;
	if (believed == RUN_STATES)
		return 0;
	array_for_each(run, &evidence->runs) {
		if (!run_has_result(run) || !run_is_trusted(run, since))
			continue;
		array_for_each(old, &evidence->runs)
			if (old->state == believed && !run_is_trusted(old, since) &&
			    agree(judge, run, old))
				return 0;
		count++;
	}
	return count;
}

void judge_remembered(struct judge *judge, const struct trace *trace)
{
	const struct board *board = judge->board;
	uint32_t tip = graph_size(&board->graph) - 1;
	bool *seen = xcalloc(judge->task->keys.count, sizeof(bool));

	for (uint32_t commit = tip + 1; commit--;) {
		const struct evidence *evidence = task_evidence(judge->task, commit);
		enum role role = graph_role(&board->graph, commit);
		bool is_oldest = role == ROLE_INSIDE && judge->series.cell[commit] == CELL_KNOWN &&
				 trace->expected[commit] == NONE;
		unsigned int dissent;

		if (!evidence || !evidence_results(evidence))
			continue;
		if ((commit == tip || role == ROLE_BASE || is_oldest) &&
		    !evidence_has_trusted(evidence, RUN_STATES, board->began))
			judge_wish(judge, commit, 1, commit == tip ? REASON_NEWEST : REASON_BASE);
		if (seen[judge->task->key[commit]])
			continue;
		seen[judge->task->key[commit]] = true;
		/* One run that differs may be a flaky task's. */
		dissent = count_dissent(judge, evidence);
		if (dissent > judge->confirm)
			judge->verdict->outdated = true;
		else if (dissent)
			judge_wish(judge, commit, 1, REASON_CONFIRM);
	}
	free(seen);
}

static bool spread_to_neighbours(const struct board *board, bool *outdated)
{
	bool grew = false;

	array_for_each(file, &board->files) {
		array_for_each(spec, &(*file)->specs) {
			array_for_each(need, &(*spec)->needs) {
				grew |= outdated[(*spec)->task] != outdated[(*need)->task];
				outdated[(*need)->task] |= outdated[(*spec)->task];
				outdated[(*spec)->task] = outdated[(*need)->task];
			}
		}
	}
	return grew;
}

void verdicts_list_outdated(const struct verdict *verdicts, struct board *board,
			    struct run_ids *ids)
{
	bool *outdated = xcalloc(board->tasks.count, sizeof(bool)), any = false;

	for (size_t i = 0; i < board->tasks.count; i++)
		any |= outdated[i] = verdicts[i].outdated;
	while (any && spread_to_neighbours(board, outdated))
		;
	array_for_each(task, &board->tasks) {
		for (uint32_t key = 0; outdated[task - board->tasks.at] && key < task->keys.count;
		     key++) {
			if (!task->evidence[key])
				continue;
			array_for_each(run, &task->evidence[key]->runs) {
				if (!run_has_result(run) || run_is_trusted(run, board->fresh_from))
					continue;
				*array_push(ids) = run->id;
				if (run->id >= board->fresh_from)
					board->cleaning = CLEAN_ALWAYS;
			}
		}
	}
	free(outdated);
}
