// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* --fail: the newest commit must have been tested, must pass, and must be no worse than the base.
 */
#include "tools/sweep/command/command.h"
#include "tools/sweep/view/words.h"

static unsigned int count_fresh_failures(const struct board *board, const struct evidence *evidence)
{
	unsigned int count = 0;

	array_for_each(run, &evidence->runs)
		count += run->state == RUN_FAILED && run_is_trusted(run, board->began);
	return count;
}

static bool outcome_is_good(const struct board *board, const struct task *task, uint32_t tip)
{
	const struct evidence *evidence = task_evidence(task, tip);
	enum task_state state = task->state[tip];

	if (state == TASK_ABSENT)
		return true;
	if (state_passed(state) && evidence_has_trusted(evidence, RUN_PASSED, board->began) &&
	    count_fresh_failures(board, evidence) < board_spec(board, task, tip)->attempts)
		return true;
	if (state == TASK_FAILED || state == TASK_FLAKY)
		report_error("task '%s' %sfails at the newest commit", task->name,
			     state == TASK_FLAKY ? "sometimes " : "");
	else
		report_error("task '%s' was not tested at the newest commit", task->name);
	return false;
}

static uint32_t oldest_pass(const struct task *task, uint32_t tip)
{
	uint32_t commit = 0;

	while (commit < tip && !state_passed(task->state[commit]))
		commit++;
	return commit;
}

static bool figure_is_good(const struct task *task, const struct figure *figure,
			   const struct gauge *gauge, uint32_t tip)
{
	const char *fault = NULL;

	if (gauge->newest == NONE)
		return true;
	if (gauge->newest != tip && gauge->oldest <= oldest_pass(task, tip))
		fault = "is no longer reported";
	else if (gauge->newest == tip && gauge->may_be_worse)
		fault = gauge->ends.difference == DIFFERENCE_REAL
				? "is worse than at the base"
				: "is too noisy to tell that it is no worse than at the base";
	if (fault)
		report_error("figure '%s' of task '%s' %s", figure->name, task->name, fault);
	return !fault;
}

bool gate_is_passed(const struct session *session)
{
	const struct board *board = &session->survey.board;
	uint32_t tip = survey_tip(&session->survey);
	bool good = true, has_task = false;

	array_for_each(task, &board->tasks) {
		has_task |= task->state[tip] != TASK_ABSENT;
		if (!outcome_is_good(board, task, tip)) {
			good = false;
			continue;
		}
		for (size_t i = 0; i < task->figures.count; i++)
			good &= figure_is_good(task, &task->figures.at[i],
					       &session_verdict(session, task)->gauges[i], tip);
	}
	if (!has_task)
		report_error("the newest commit has no task");
	return good && has_task;
}
