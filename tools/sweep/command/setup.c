// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* From arguments to a loaded session. */
#include <string.h>
#include <sys/stat.h>

#include "tools/common/text.h"
#include "tools/sweep/command/command.h"
#include "tools/sweep/view/view.h"

static void read_tasks(struct given_tasks *tasks, const char *path)
{
	struct buffer *content = &tasks->file;
	struct taskfile *file;
	int err;

	buffer_free(content);
	err = pmutab__file_read(path, TASKFILE_MAX_SIZE, &content->data, &content->size);
	if (err)
		die(STATUS_REFUSED, "cannot read %s: %s", path, strerror(-err));
	content->capacity = content->size + 1;
	file = taskfile_parse(content->data, content->size);
	if (file->error) {
		put_text(stderr, path);
		fprintf(stderr, ":%u:%u: error: ", file->line, file->column);
		put_text(stderr, file->error);
		fputc('\n', stderr);
		exit(STATUS_REFUSED);
	}
	if (!file->specs.count)
		die(STATUS_REFUSED, "%s has no task", path);
	taskfile_free(file);
}

/* A sweep that resumes reads its file again, if that is still there. */
static void choose_tasks(struct given_tasks *tasks, const struct arguments *arguments, bool to_run)
{
	struct stat status;

	if (arguments->task.size || arguments->task_file || arguments->tasks) {
		buffer_free(&tasks->single);
		free(tasks->path);
		tasks->path = NULL;
	}
	if (arguments->task.size)
		buffer_add(&tasks->single, arguments->task.data, arguments->task.size);
	if (arguments->tasks) {
		read_tasks(tasks, arguments->tasks);
		tasks->path = realpath(arguments->tasks, NULL) ?: xstrdup("a pipe");
	} else if (to_run && tasks->path && *tasks->path == '/' && !stat(tasks->path, &status)) {
		read_tasks(tasks, tasks->path);
	}
}

void session_open(struct session *session, const struct arguments *arguments, bool to_run)
{
	const char *range = *arguments->operands;
	struct sweep *sweep = &session->sweep;
	bool inherited;

	*session = (struct session){ .first_parent = arguments->first_parent };
	store_open(&session->store, to_run);
	inherited = !(to_run && range) && store_find_sweep(&session->store, sweep, false);
	if (!to_run)
		session_collect(session);
	/* The next sweep tries afresh what was lost so far, and checks what is remembered. */
	session->first_run = store_next_run(&session->store);
	if (to_run)
		sweep->began = session->first_run;
	if (inherited && (!range || !strcmp(range, sweep->text)))
		session->first_parent |= sweep->range.first_parent;

	choose_tasks(&sweep->tasks, arguments, to_run);
	sweep->incremental |= arguments->no_clean;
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
		    "nothing has been swept here yet; name a range, such as v1.0..HEAD");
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
	array_for_each(path, &session->survey.leaking_inputs)
		report_warning(
			"a symbolic link leads out of input '%s', so the whole tree counts instead",
			*path);
	if (session->survey.board.tasks.count)
		return;
	put_faults(stderr, session, &told);
	die(STATUS_REFUSED,
	    "no commit in %s has a task; give -x COMMAND or --tasks FILE, or commit a%s " TASKFILE_NAME,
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
