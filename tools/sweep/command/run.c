// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* "run": sweeps a range, and says what it found. */
#include "tools/common/process.h"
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
	fflush(stdout);
	if (!status && ((arguments->fail && !gate_is_passed(session)) || fell_short(session)))
		return STATUS_REFUSED;
	return status;
}

static bool can_resume(void)
{
	char *outside = command_try(ARGV("git", "rev-parse"));
	struct sweep latest = { 0 };
	struct store store;
	bool found = false;

	if (!outside) {
		store_open(&store, false);
		found = store_find_sweep(&store, &latest, false);
		store_close(&store);
	}
	sweep_free(&latest);
	free(outside);
	return found;
}

static void warn_if_moved(const struct sweep *sweep)
{
	struct range now = { 0 };

	free(range_resolve(&now, sweep->text));
	if (now.tip && strcmp(now.tip, sweep->range.tip))
		report_warning(
			"resuming up to %.*s, as before; name the range to sweep what %s is now",
			SHORT_ID, sweep->range.tip, sweep->text);
	range_free(&now);
}

int command_sweep(struct arguments *arguments)
{
	struct session session;
	struct buffer resumed;
	struct origin origin;
	struct pool *pool;
	int status;

	if (arguments->json && (arguments->watch || arguments->drive.verbose))
		usage_error("--json and %s exclude each other; ask 'status --json'",
			    arguments->watch ? "--watch" : "--verbose");
	if (!*arguments->operands && !can_resume())
		usage_error("expected RANGE, such as v1.0..HEAD; there is no sweep to resume");
	session_open(&session, arguments, true);
	resumed = session.sweep.options;
	session.sweep.options = (struct buffer){ 0 };
	arguments_resume(arguments, &resumed);
	arguments_keep(arguments, &session.sweep.options);
	session.sweep.watch = arguments->watch;
	session_load_range(&session, arguments->operands[0]);
	if (!*arguments->operands && !arguments->watch)
		warn_if_moved(&session.sweep);
	if (!arguments->watch && !count_commits(&session))
		die(STATUS_REFUSED, "%s has no commits; the older end comes first",
		    session.sweep.text);
	session_check_tasks(&session);
	pool = session_pool(&session, arguments);
	store_add_sweep(&session.store, &session.sweep);
	origin = store_origin(&session.store);
	worktrees_prune(&origin, false);
	store_keep_room(&session.store, true);

	status = report(&session, arguments, drive(&session, pool, &arguments->drive));
	status_keep(&session);
	pool_free(pool);
	free(resumed.data);
	session_close(&session);
	return status;
}
