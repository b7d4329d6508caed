// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* From arguments to a loaded session. */
#include <string.h>

#include "tools/sweep/command/command.h"
#include "tools/sweep/view/view.h"

void session_open(struct session *session, const struct arguments *arguments, bool to_run)
{
	struct sweep *sweep = &session->sweep;
	bool inherited;

	*session = (struct session){ 0 };
	store_open(&session->store, to_run);
	inherited = !to_run && store_find_sweep(&session->store, sweep, false);
	if (!to_run)
		session_collect(session);
	/* The next sweep tries afresh what was lost so far. */
	session->first_run = store_next_run(&session->store);

	if (arguments->task.size || arguments->task_file)
		sweep->task.size = 0;
	if (arguments->task.size)
		buffer_add(&sweep->task, arguments->task.data, arguments->task.size);
	if (arguments->has_confirm || !inherited)
		sweep->confirm = arguments->confirm;
	if (arguments->pool.slurm || arguments->local || !inherited) {
		free(sweep->site);
		sweep->site = arguments->pool.slurm ? xstrdup(SLURM_SITE) : local_site();
	}
}

static void load(struct session *session, struct range *range, const char *text)
{
	char *error = session_load(session, range), *copy = xstrdup(text);

	if (error)
		fatal("cannot read %s: %s", text, error);
	free(session->sweep.text);
	session->sweep.text = copy;
}

static bool resolves(struct range *range, const char *text)
{
	char *error = range_resolve(range, text);
	bool good = !error;

	if (error)
		range_free(range);
	free(error);
	return good;
}

/* By its names only if the commits that it swept were rewritten, and git has pruned them. */
static bool resolve_stored(const struct sweep *sweep, struct range *range)
{
	char *ids = xasprintf("%s%s%s", sweep->range.base ? sweep->range.base : "",
			      sweep->range.base ? ".." : "", sweep->range.tip);
	bool good = resolves(range, ids) || resolves(range, sweep->text);

	free(ids);
	return good;
}

bool session_try_range(struct session *session, const char *text)
{
	const struct sweep *sweep = &session->sweep;
	struct range range = { 0 };
	char *error;

	if (!text && !sweep->text)
		die(STATUS_REFUSED,
		    "nothing has been swept here yet; name a range, or start with 'pmutab-sweep run'");
	error = text ? range_resolve(&range, text) : NULL;
	if (error && (!sweep->text || strcmp(text, sweep->text)))
		die(STATUS_REFUSED, "%s", error);
	/* The latest sweep keeps its name when its branch is deleted. */
	if (error || !text) {
		free(error);
		range_free(&range);
		if (!resolve_stored(sweep, &range))
			return false;
	}
	load(session, &range, text ? text : sweep->text);
	return true;
}

void session_load_range(struct session *session, const char *text)
{
	if (!session_try_range(session, text))
		die(STATUS_REFUSED, RANGE_IS_GONE "; name another range, or see 'log' for the runs",
		    session->sweep.text);
}

void session_load_commit(struct session *session, const char *name)
{
	struct range range = { .base = git_resolve(name) };

	if (!range.base)
		die(STATUS_REFUSED, "'%s' names no commit", name);
	range.tip = xstrdup(range.base);
	load(session, &range, name);
}

void session_check_tasks(const struct session *session)
{
	struct string_list told = { 0 };

	array_for_each(path, &session->survey.missing_inputs)
		report_warning(
			"the newest commit has no input '%s', so the whole tree counts instead",
			*path);
	if (session->survey.board.tasks.count)
		return;
	put_faults(stderr, session, &told);
	die(STATUS_REFUSED,
	    "no commit in %s has a task; give -x COMMAND, or commit a%s " TASKFILE_NAME,
	    session->sweep.text, told.count ? " sound" : "");
}

struct pool *session_pool(struct session *session, const struct arguments *arguments)
{
	struct pool *pool;
	char *token;

	if (strcmp(session->sweep.site, SLURM_SITE))
		return local_pool_new(&arguments->pool);
	token = store_token(&session->store);
	pool = slurm_pool_new(&arguments->pool, token);
	free(token);
	return pool;
}
