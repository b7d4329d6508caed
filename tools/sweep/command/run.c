// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* "run": sweeps a range, and says what it found. */
#include "tools/sweep/command/command.h"
#include "tools/sweep/view/view.h"

/* Why the sweep's answer is incomplete, whatever it is. */
static bool fell_short(const struct session *session)
{
	const struct board *board = &session->survey.board;
	uint32_t file = board->file[survey_tip(&session->survey)];

	array_for_each(task, &board->tasks)
		if (count_standing(session, task, TASK_LOST))
			return true;
	return file != NONE && board->files.at[file]->error;
}

static bool drifts_for_the_worse(const struct task *task, const struct verdict *verdict)
{
	for (size_t i = 0; i < task->figures.count; i++) {
		const struct gauge *gauge = &verdict->gauges[i];

		if (gauge->drifts &&
		    (gauge->new_value > gauge->old_value) != task->figures.at[i].higher_is_better)
			return true;
	}
	return false;
}

static bool found_regression(const struct session *session)
{
	array_for_each(task, &session->survey.board.tasks) {
		uint32_t newest = newest_tested(session, task);

		if ((newest != NONE && task->state[newest] == TASK_FAILED) ||
		    drifts_for_the_worse(task, session_verdict(session, task)))
			return true;
		array_for_each(change, &session_verdict(session, task)->changes)
			if (change->kind == CHANGE_SLOWER &&
			    (change->state == CHANGE_PINNED || change->state == CHANGE_HIDDEN))
				return true;
	}
	return false;
}

static int report(struct session *session, const struct arguments *arguments, int status)
{
	session_sync(session);
	session_judge(session);
	if (arguments->json) {
		put_status_json(stdout, session);
	} else {
		fputs(arguments->drive.verbose || arguments->watch ? "\n" : "", stdout);
		put_findings(stdout, session);
	}
	if (!status && (fell_short(session) || (arguments->fail && found_regression(session))))
		return STATUS_REFUSED;
	return status;
}

int command_sweep(const struct arguments *arguments)
{
	struct session session;
	struct pool *pool;
	int status;

	if (!*arguments->operands)
		usage_error("expected RANGE, such as v1.0..HEAD");
	if (arguments->json && (arguments->watch || arguments->drive.verbose))
		usage_error("--json and %s exclude each other; ask 'status --json'",
			    arguments->watch ? "--watch" : "--verbose");
	session_open(&session, arguments, true);
	session.sweep.watch = arguments->watch;
	session_load_range(&session, arguments->operands[0]);
	if (!arguments->watch && !count_commits(&session))
		die(STATUS_REFUSED, "%s has no commits; the older end comes first",
		    session.sweep.text);
	session_check_tasks(&session);
	pool = session_pool(&session, arguments);
	store_add_sweep(&session.store, &session.sweep);

	status = report(&session, arguments, drive(&session, pool, &arguments->drive));
	status_keep(&session);
	pool_free(pool);
	session_close(&session);
	return status;
}
