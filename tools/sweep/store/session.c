// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Joins the history with the stored runs. */
#include "tools/sweep/store/session.h"

char *session_load(struct session *session, struct range *range)
{
	struct survey survey;
	const struct board *old = &session->survey.board;
	char *error;

	range->first_parent |= session->first_parent;
	error = survey_load(&survey, range, &session->sweep.tasks, session->sweep.site);
	if (error) {
		survey_free(&survey);
		return error;
	}
	survey.board.first_run = session->first_run;
	survey.board.began = session->sweep.began;
	survey.board.fresh_from = old->fresh_from ?: session->sweep.began;
	survey.board.cleaning = old->cleaning
					?: session->sweep.incremental ? CLEAN_ONLY_FOR_VERDICTS
								      : CLEAN_BY_TASK;
	verdicts_free(session->verdicts, &session->survey.board);
	session->verdicts = NULL;
	survey_free(&session->survey);
	session->survey = survey;
	range_free(&session->sweep.range);
	session->sweep.range = *range;
	*range = (struct range){ 0 };
	session->bookmark = (struct bookmark){ 0 };
	session_sync(session);
	session_judge(session);
	return NULL;
}

bool session_sync(struct session *session)
{
	return store_sync(&session->store, &session->survey.board, &session->bookmark);
}

void session_judge(struct session *session)
{
	verdicts_free(session->verdicts, &session->survey.board);
	session->verdicts = verdicts_new(&session->survey.board, session->sweep.confirm);
}

size_t session_drop_outdated(struct session *session)
{
	struct run_ids ids = { 0 };

	verdicts_list_outdated(session->verdicts, &session->survey.board, &ids);
	if (!ids.count)
		return 0;
	store_begin(&session->store);
	array_for_each(id, &ids)
		store_outdate_run(&session->store, *id, session->sweep.id);
	store_commit(&session->store);
	session_sync(session);
	session_judge(session);
	free(ids.at);
	return ids.count;
}

void session_collect(struct session *session)
{
	struct store *store = &session->store;
	struct attempts active = { 0 };

	if (store_is_writable(store))
		store_active_runs(store, &active);
	array_for_each(attempt, &active) {
		char *folder = store_run_path(store, attempt->id, NULL);
		struct result result = { 0 };

		/* A live sweep collects its own, and learns from them how its workers are. */
		if (!store_sweep_is_alive(store, attempt->sweep) && result_read(&result, folder)) {
			store_begin(store);
			store_finish_run(store, attempt->id, &result);
			store_commit(store);
		}
		result_free(&result);
		free(folder);
	}
	attempts_free(&active);
}

struct task *session_task_of(const struct session *session, const struct attempt *attempt)
{
	struct task *task = board_find_task(&session->survey.board, attempt->task);

	return task && catalog_find(&task->keys, &attempt->key) != NONE ? task : NULL;
}

void session_close(struct session *session)
{
	verdicts_free(session->verdicts, &session->survey.board);
	survey_free(&session->survey);
	sweep_free(&session->sweep);
	store_close(&session->store);
}
