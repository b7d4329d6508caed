// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A bad tick is recorded and told once, and the sweep goes on with the range that it had. */
#include "tools/sweep/drive/watch.h"

#include <string.h>

#include "tools/common/clock.h"
#include "tools/common/process.h"
#include "tools/sweep/view/view.h"

static bool same_text(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

static char *follow_range(struct session *session, bool *moved)
{
	const struct range *known = &session->sweep.range;
	struct range range = { 0 };
	bool settled = verdicts_settled(session->verdicts, &session->survey.board);
	char *error = range_resolve(&range, session->sweep.text);

	if (!error && !(same_text(range.base, known->base) && same_text(range.tip, known->tip))) {
		error = session_load(session, &range);
		*moved = !error;
	}
	/* The machine may change between commits. A search that is under way keeps its runs. */
	if (*moved && settled)
		session->survey.board.fresh_from = store_next_run(&session->store);
	range_free(&range);
	return error;
}

bool watcher_tick(struct watcher *watcher, struct driver *driver)
{
	struct session *session = driver->session;
	char *error = NULL;
	bool moved = false;

	if (steady_clock() < watcher->next_tick)
		return false;
	if (driver->options->fetch)
		error = command_try(ARGV("git", "fetch", "--quiet"));
	if (!error)
		error = follow_range(session, &moved);
	if (!error && driver->pool->unreachable)
		error = xstrdup("the workers cannot be reached");
	store_tick(&session->store, &session->sweep, error);
	if (error && !same_text(error, watcher->last_error)) {
		progress_clear(&driver->progress);
		report_warning("%s; trying again", error);
	}
	if (moved) {
		progress_clear(&driver->progress);
		put_faults(stderr, session, &watcher->announced);
	}
	free(watcher->last_error);
	watcher->last_error = error;
	watcher->next_tick = steady_clock() + driver->options->interval;
	return moved;
}

void watcher_announce(struct watcher *watcher, struct driver *driver)
{
	struct session *session = driver->session;

	array_for_each(task, &session->survey.board.tasks) {
		array_for_each(change, &session_verdict(session, task)->changes) {
			char id[ID_TEXT_SIZE], *name;

			if (change->state != CHANGE_PINNED && change->state != CHANGE_HIDDEN)
				continue;
			name = xasprintf("%s %d %s %s",
					 history_id(&session->survey.history, change->commit, id),
					 change->kind, task->name,
					 change->figure == NONE
						 ? ""
						 : task->figures.at[change->figure].name);
			if (strings_find(&watcher->announced, name) < 0) {
				strings_add(&watcher->announced, name);
				progress_clear(&driver->progress);
				put_change(stdout, session, task, change);
				fflush(stdout);
			}
			free(name);
		}
	}
}

void watcher_free(struct watcher *watcher)
{
	free(watcher->last_error);
	strings_free(&watcher->announced);
}
