// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The status as JSON. Keys are only ever added. */
#include <math.h>

#include "tools/common/clock.h"
#include "tools/common/text.h"
#include "tools/sweep/view/grid.h"
#include "tools/sweep/view/view.h"

#define JSON_VERSION 1

json_t *json_texts(const struct string_list *texts)
{
	json_t *array = json_array();

	array_for_each(text, texts)
		json_array_append_new(array, json_text(*text));
	return array;
}

json_t *json_ms(double seconds)
{
	return json_integer(llround(1000 * seconds));
}

json_t *json_commit(const struct session *session, uint32_t commit)
{
	char id[ID_TEXT_SIZE];

	return json_string(history_id(&session->survey.history, commit, id));
}

void put_json(FILE *out, json_t *value)
{
	if (!value)
		fatal("out of memory");
	json_dumpf(value, out, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
	fputc('\n', out);
	json_decref(value);
}

static json_t *json_change(struct session *session, const struct task *task,
			   const struct change *change)
{
	const struct history *history = &session->survey.history;
	char *effect = describe_effect(session, task, change);
	json_t *object =
		json_pack("{ss so so}", "change", change_name(change->kind), "before",
			  json_commit(session, change->before), "detail", json_text(effect));

	free(effect);
	if (change->figure != NONE)
		json_object_update_new(
			object, json_pack("{so sf sf}", "figure",
					  json_text(task->figures.at[change->figure].name), "old",
					  change->old_value, "new", change->new_value));
	if (change->state == CHANGE_PINNED)
		json_object_update_new(
			object,
			json_pack("{so so so}", "commit", json_commit(session, change->commit),
				  "subject", json_text(history_subject(history, change->commit)),
				  "author", json_text(history_author(history, change->commit))));
	return object;
}

static json_t *json_range(struct session *session, const struct task *task,
			  const struct change *change)
{
	static const char *const states[] = { [CHANGE_SEARCHING] = "searching",
					      [CHANGE_UNCONFIRMED] = "unconfirmed",
					      [CHANGE_HIDDEN] = "untestable" };
	json_t *object = json_change(session, task, change), *commits = json_array();

	array_for_each(suspect, &change->suspects)
		json_array_append_new(commits, json_commit(session, suspect->commit));
	json_array_append_new(commits, json_commit(session, change->commit));
	json_object_set_new(object, "state", json_string(states[change->state]));
	json_object_set_new(object, "commits", commits);
	return object;
}

static json_t *json_figure(const struct session *session, const struct task *task, uint32_t number)
{
	const struct verdict *verdict = session_verdict(session, task);
	const struct figure *figure = &task->figures.at[number];
	const struct gauge *gauge = &verdict->gauges[number];
	json_t *points = json_array();

	for (uint32_t commit = 0; commit <= survey_tip(&session->survey); commit++) {
		double value;
		int runs = figure_median(&session->survey.board, task_evidence(task, commit),
					 number, verdict->class, &value);

		if (runs)
			json_array_append_new(points, json_pack("{so sf si}", "commit",
								json_commit(session, commit),
								"value", value, "runs", runs));
	}
	return json_pack(
		"{so so sb so so sb sb sb sf sf so so}", "name", json_text(figure->name), "unit",
		json_text(figure->unit), "higher_is_better", figure->higher_is_better, "class",
		json_text(session->survey.board.classes.at[verdict->class]), "noise",
		gauge->calibrated ? json_real(gauge->noise) : json_null(), "noise_is_relative",
		gauge->relative, "drifts", gauge->drifts, "inconclusive", gauge->inconclusive,
		"base", gauge->old_value, "tip", gauge->new_value, "least_shift",
		gauge->calibrated && isfinite(gauge->least_seen) ? json_real(gauge->least_seen)
								 : json_null(),
		"points", points);
}

static json_t *json_results(const struct session *session, const struct task *task)
{
	json_t *results = json_array();
	struct blame blame;

	board_blame(&session->survey.board, task, &blame);
	for (uint32_t commit = 0; commit <= survey_tip(&session->survey); commit++) {
		const struct evidence *evidence = task_evidence(task, commit);

		if (task->state[commit] >= TASK_BLOCKED)
			json_array_append_new(
				results,
				json_pack("{so ss si si}", "commit", json_commit(session, commit),
					  "state", state_look(task->state[commit])->name, "runs",
					  evidence ? (int)evidence_results(evidence) : 0, "covers",
					  (int)blame.size[commit]));
	}
	blame_free(&blame);
	return results;
}

static json_t *json_task(struct session *session, const struct task *task)
{
	json_t *culprits = json_array(), *ranges = json_array(), *figures = json_array();
	const struct verdict *verdict = session_verdict(session, task);

	array_for_each(change, &verdict->changes) {
		if (change->state == CHANGE_PINNED)
			json_array_append_new(culprits, json_change(session, task, change));
		else
			json_array_append_new(ranges, json_range(session, task, change));
	}
	for (uint32_t figure = 0; figure < task->figures.count; figure++)
		if (verdict->gauges[figure].newest != NONE)
			json_array_append_new(figures, json_figure(session, task, figure));
	return json_pack("{so si si si so ss sb so so so so}", "name", json_text(task->name),
			 "runs", (int)verdict->runs, "remembered", (int)verdict->remembered,
			 "outdated",
			 (int)store_count_outdated(&session->store, session->sweep.id, task->name),
			 "cpus", verdict->cpus ? json_integer(verdict->cpus) : json_null(), "state",
			 state_look(task->state[survey_tip(&session->survey)])->name, "flaky",
			 verdict->flaky, "culprits", culprits, "ranges", ranges, "figures", figures,
			 "results", json_results(session, task));
}

static json_t *json_faults(const struct session *session)
{
	struct faults faults = { 0 };
	json_t *array = json_array();

	find_faults(session, &faults);
	array_for_each(fault, &faults)
		json_array_append_new(array, json_pack("{so si si so si}", "commit",
						       json_commit(session, fault->commit), "line",
						       (int)fault->file->line, "column",
						       (int)fault->file->column, "message",
						       json_text(fault->file->error), "commits",
						       (int)fault->count));
	free(faults.at);
	return array;
}

static json_t *json_watch(struct session *session)
{
	struct sweep watch;
	json_t *object, *age;

	if (!store_find_sweep(&session->store, &watch, true))
		return json_null();
	age = watch.last_tick ? json_real(round(wall_clock() - watch.last_tick)) : json_null();
	object = json_pack("{so sb so so so so so}", "range", json_text(watch.text), "running",
			   store_sweep_is_alive(&session->store, watch.id), "last_tick",
			   watch.last_tick ? json_real(watch.last_tick) : json_null(), "tick_age",
			   json_incref(age), "last_tick_ms",
			   watch.last_tick ? json_ms(watch.last_tick) : json_null(),
			   "tick_age_seconds", age, "error", json_text(watch.last_error));
	sweep_free(&watch);
	return object;
}

void put_status_json(FILE *out, struct session *session)
{
	const struct sweep *sweep = &session->sweep;
	json_t *tasks = json_array();

	array_for_each(task, &session->survey.board.tasks)
		json_array_append_new(tasks, json_task(session, task));
	put_json(out,
		 json_pack("{si so so so si sb so so so}", "version", JSON_VERSION, "range",
			   json_text(sweep->text), "base", json_text(sweep->range.base), "tip",
			   json_text(sweep->range.tip), "commits", (int)count_commits(session),
			   "settled", verdicts_settled(session->verdicts, &session->survey.board),
			   "watch", json_watch(session), "errors", json_faults(session), "tasks",
			   tasks));
}
