// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Looks after the runs under way, whichever sweep started them. */
#include <math.h>
#include <string.h>

#include "tools/common/clock.h"
#include "tools/sweep/base/file.h"
#include "tools/sweep/drive/driver.h"
#include "tools/sweep/view/words.h"

/*
 * The runs of one round end at nearly the same time. Planning after the first would send its worker
 * to a range that the next result may clear, so the plan waits this share of the run's time.
 */
#define HOLD_SHARE 0.2
#define MAX_HOLD_SECONDS 60

static bool was_cancelled(const struct driver *driver, int64_t run)
{
	array_for_each(id, &driver->cancelled)
		if (*id == run)
			return true;
	return false;
}

static void announce(struct driver *driver, const struct attempt *attempt,
		     const struct result *result)
{
	const char *worker = attempt->remote ? attempt->host : attempt->class;

	if (result->state == RUN_LOST) {
		progress_clear(&driver->progress);
		report_warning("%s at %.*s was lost on %s: %s", attempt->task, SHORT_ID,
			       attempt->commit, worker, result->message);
	} else if (driver->options->verbose) {
		progress_clear(&driver->progress);
		put_run(stdout, attempt, result);
		fflush(stdout);
	}
	if (pool_note_result(driver->pool, attempt, result))
		report_warning("runs keep being lost on %s, so none goes there for a while",
			       worker);
}

void driver_finish(struct driver *driver, const struct attempt *attempt, struct result *result)
{
	struct store *store = &driver->session->store;
	bool fresh;

	if (result->state == RUN_LOST && was_cancelled(driver, attempt->id))
		result->state = RUN_CANCELLED;
	store_begin(store);
	fresh = store_finish_run(store, attempt->id, result);
	store_commit(store);
	if (!fresh || !driver_owns(driver, attempt))
		return;
	announce(driver, attempt, result);
	driver->progress.finished += result->state != RUN_CANCELLED;
	if (!strcmp(attempt->reason, reason_name(REASON_SPLIT)) &&
	    driver->hold_round != attempt->queued) {
		driver->hold_round = attempt->queued;
		driver->hold_until =
			steady_clock() +
			fmin(HOLD_SHARE * (wall_clock() - attempt->queued), MAX_HOLD_SECONDS);
	}
}

static bool is_locked(const struct driver *driver, const struct attempt *attempt)
{
	char *path = store_run_path(&driver->session->store, attempt->id, RUN_LOCK);
	bool locked = lock_is_held(path);

	free(path);
	return locked;
}

void driver_cancel(struct driver *driver, const struct attempt *attempt)
{
	struct result result = { .state = RUN_CANCELLED };

	if (was_cancelled(driver, attempt->id))
		return;
	*array_push(&driver->cancelled) = attempt->id;
	if (driver->pool->operations->cancel(driver->pool, attempt, is_locked(driver, attempt)))
		driver_finish(driver, attempt, &result);
}

/* Adds the first thing that the runner had to say, if anything. */
static char *explain_loss(char *cause, const char *folder)
{
	char *path = xasprintf("%s/" RUN_TROUBLE, folder), *message = cause;
	struct buffer said = { 0 };

	if (file_read(path, &said) && said.size) {
		message = xasprintf("%s (%.*s)", cause, (int)strcspn(said.data, "\n"), said.data);
		free(cause);
	}
	free(said.data);
	free(path);
	return message;
}

/* The result is looked for last: a runner that was already gone by then will never write one. */
static bool find_ending(struct driver *driver, const struct attempt *attempt, struct result *result)
{
	char *folder, *loss = NULL;
	bool ended;

	/* A runner that has written its result has yet to give back its CPUs and its worktree. */
	if (is_locked(driver, attempt))
		return false;
	folder = store_run_path(&driver->session->store, attempt->id, NULL);
	if (attempt->remote == driver->pool->remote)
		loss = driver->pool->operations->find_loss(driver->pool, attempt);
	ended = result_read(result, folder);
	if (ended) {
		free(loss);
	} else if (loss) {
		runner_kill_orphans(folder);
		result->state = RUN_LOST;
		result->message = explain_loss(loss, folder);
		result->worker_at_fault = attempt->id >= driver->session->first_run;
		ended = true;
	}
	free(folder);
	return ended;
}

static bool settle_one(struct driver *driver, const struct attempt *attempt)
{
	struct session *session = driver->session;
	struct result result = { 0 };
	bool news;

	if (!driver_owns(driver, attempt) && store_sweep_is_alive(&session->store, attempt->sweep))
		return false;
	news = find_ending(driver, attempt, &result);
	if (news) {
		driver_finish(driver, attempt, &result);
	} else if (!driver_owns(driver, attempt) && session_task_of(session, attempt)) {
		store_adopt_run(&session->store, attempt->id, session->sweep.id);
		news = true;
	}
	result_free(&result);
	return news;
}

bool driver_settle(struct driver *driver)
{
	struct store *store = &driver->session->store;
	bool news = false;

	store_active_runs(store, &driver->active);
	array_for_each(attempt, &driver->active)
		news |= settle_one(driver, attempt);
	if (news)
		store_active_runs(store, &driver->active);
	return news;
}
