// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Keeps the board: tasks by name, runs by key, and where each task stands at each commit. */
#include "tools/sweep/plan/board.h"

#include <string.h>

static uint32_t *none_for_each_commit(const struct board *board)
{
	uint32_t *numbers = xcalloc(graph_size(&board->graph), sizeof(*numbers));

	return memset(numbers, 0xff, graph_size(&board->graph) * sizeof(*numbers));
}

void board_init(struct board *board, struct graph *graph)
{
	*board = (struct board){ .graph = *graph };
	*graph = (struct graph){ 0 };
	board->file = none_for_each_commit(board);
}

struct task *board_find_task(const struct board *board, const char *name)
{
	array_for_each(task, &board->tasks)
		if (!strcmp(task->name, name))
			return task;
	return NULL;
}

uint32_t board_add_file(struct board *board, struct taskfile *file)
{
	uint32_t position = board->files.count;

	*array_push(&board->files) = file;
	array_for_each(spec, &file->specs) {
		struct task *task = board_find_task(board, (*spec)->name);

		if (!task) {
			task = array_push(&board->tasks);
			task->name = (*spec)->name;
			task->keys.key_size = sizeof(struct digest);
			task->key = none_for_each_commit(board);
			task->state = xcalloc(graph_size(&board->graph), 1);
		}
		while (task->specs.count < position)
			*array_push(&task->specs) = NULL;
		*array_push(&task->specs) = *spec;
		(*spec)->task = task - board->tasks.at;
	}
	return position;
}

void board_set_key(struct board *board, const struct spec *spec, uint32_t commit, struct digest key)
{
	struct task *task = &board->tasks.at[spec->task];

	task->key[commit] = catalog_add(&task->keys, &key);
}

void board_seal(struct board *board)
{
	array_for_each(task, &board->tasks)
		task->evidence = xcalloc(task->keys.count, sizeof(*task->evidence));
}

void board_forget_runs(struct board *board)
{
	array_for_each(task, &board->tasks) {
		for (uint32_t key = 0; task->evidence && key < task->keys.count; key++) {
			struct evidence *evidence = task->evidence[key];

			if (!evidence)
				continue;
			array_for_each(run, &evidence->runs)
				free(run->samples.at);
			free(evidence->runs.at);
			free(evidence);
			task->evidence[key] = NULL;
		}
	}
}

void board_free(struct board *board)
{
	board_forget_runs(board);
	array_for_each(task, &board->tasks) {
		array_for_each(figure, &task->figures) {
			free(figure->name);
			free(figure->unit);
		}
		free(task->figures.at);
		free(task->specs.at);
		catalog_free(&task->keys);
		free(task->key);
		free(task->evidence);
		free(task->state);
	}
	array_for_each(file, &board->files)
		taskfile_free(*file);
	free(board->tasks.at);
	free(board->files.at);
	free(board->file);
	strings_free(&board->classes);
	graph_free(&board->graph);
	*board = (struct board){ 0 };
}

struct evidence *task_open_evidence(struct task *task, uint32_t key)
{
	if (!task->evidence[key])
		task->evidence[key] = xcalloc(1, sizeof(struct evidence));
	return task->evidence[key];
}

void board_record(struct board *board, struct task *task, uint32_t key, const struct run *run)
{
	struct evidence *evidence = task_open_evidence(task, key);
	struct run *place = NULL;

	array_for_each(old, &evidence->runs)
		if (old->id == run->id)
			place = old;
	if (place)
		free(place->samples.at);
	else
		place = array_push(&evidence->runs);
	for (; place > evidence->runs.at && place[-1].id > run->id; place--)
		place[0] = place[-1];
	*place = *run;

	memset(evidence->count, 0, sizeof(evidence->count));
	evidence->losses = 0;
	array_for_each(each, &evidence->runs) {
		evidence->count[each->state]++;
		evidence->losses += each->state == RUN_LOST && each->id >= board->first_run;
	}
}

/* A figure that changes its unit is another figure: 900 us is no slower than 1 ms. */
uint32_t task_figure(struct task *task, const char *name, const char *unit, bool higher_is_better)
{
	array_for_each(figure, &task->figures)
		if (!strcmp(figure->name, name) && !strcmp(figure->unit, unit))
			return figure - task->figures.at;
	*array_push(&task->figures) =
		(struct figure){ xstrdup(name), xstrdup(unit), higher_is_better };
	return task->figures.count - 1;
}

bool evidence_has_trusted(const struct evidence *evidence, enum run_state state, int64_t since)
{
	array_for_each(run, &evidence->runs)
		if ((state == RUN_STATES ? run_has_result(run) : run->state == state) &&
		    run_is_trusted(run, since))
			return true;
	return false;
}

bool evidence_exhausted(const struct evidence *evidence, const struct spec *spec)
{
	return evidence->losses >= MOST_LOSSES && evidence->losses >= spec->attempts;
}

static bool may_retry(const struct evidence *evidence, const struct spec *spec)
{
	return !evidence->count[RUN_PASSED] && evidence->count[RUN_FAILED] &&
	       evidence_results(evidence) < spec->attempts && !evidence_exhausted(evidence, spec);
}

static enum task_state readiness(const struct board *board, const struct spec *spec,
				 uint32_t commit)
{
	enum task_state state = TASK_READY;

	array_for_each(need, &spec->needs) {
		const struct task *task = &board->tasks.at[(*need)->task];

		switch (task->state[commit]) {
		case TASK_PASSED:
		case TASK_FLAKY:
			break;
		case TASK_READY:
		case TASK_UNPREPARED:
			state = TASK_UNPREPARED;
			break;
		case TASK_FAILED:
			if (!may_retry(task_evidence(task, commit), *need))
				return TASK_BLOCKED;
			__attribute__((fallthrough));
		case TASK_WAITING:
		case TASK_RUNNING:
			if (state == TASK_READY)
				state = TASK_WAITING;
			break;
		default:
			return TASK_BLOCKED;
		}
	}
	return state;
}

static enum task_state state_of(const struct board *board, const struct spec *spec, uint32_t commit)
{
	const struct evidence *evidence = task_evidence(&board->tasks.at[spec->task], commit);

	if (!evidence)
		return readiness(board, spec, commit);
	if (evidence->count[RUN_PASSED])
		return evidence->count[RUN_FAILED] ? TASK_FLAKY : TASK_PASSED;
	if (evidence->count[RUN_FAILED])
		return TASK_FAILED;
	if (evidence->count[RUN_SKIPPED])
		return TASK_SKIPPED;
	if (evidence->count[RUN_ACTIVE])
		return TASK_RUNNING;
	return evidence_exhausted(evidence, spec) ? TASK_LOST : readiness(board, spec, commit);
}

void board_refresh(struct board *board)
{
	for (uint32_t commit = 0; commit < graph_size(&board->graph); commit++) {
		const struct taskfile *file;

		if (board->file[commit] == NONE)
			continue;
		file = board->files.at[board->file[commit]];
		array_for_each(spec, &file->specs)
			board->tasks.at[(*spec)->task].state[commit] =
				state_of(board, *spec, commit);
		if (file->error)
			array_for_each(task, &board->tasks)
				task->state[commit] = TASK_MALFORMED;
	}
}

bool board_is_candidate(const struct board *board, const struct task *task, uint32_t commit)
{
	enum task_state state = task->state[commit];
	const struct evidence *evidence;
	const struct spec *spec;

	if (state != TASK_READY && state != TASK_FAILED)
		return false;
	evidence = task_evidence(task, commit);
	if (!evidence)
		return true;
	if (evidence->queued || evidence->count[RUN_ACTIVE])
		return false;
	spec = board_spec(board, task, commit);
	return state == TASK_READY ||
	       (may_retry(evidence, spec) && readiness(board, spec, commit) == TASK_READY);
}

/*
 * Nothing stores blamelists. Recording the results from the oldest commit up gives them anew in
 * linear time, whatever order the runs came in and however the history was rewritten since.
 */
void board_blame(const struct board *board, const struct task *task, struct blame *blame)
{
	blame_init(blame, &board->graph);
	for (uint32_t commit = 0; commit < graph_size(&board->graph); commit++) {
		const struct evidence *evidence = task_evidence(task, commit);

		if (task->key[commit] == NONE || graph_role(&board->graph, commit) == ROLE_OUTSIDE)
			blame_exclude(blame, commit);
		else if (evidence && (evidence->count[RUN_PASSED] || evidence->count[RUN_FAILED] ||
				      evidence->count[RUN_ACTIVE] || evidence->queued))
			blame_record(blame, commit);
	}
}

bool board_has_incremental_tasks(const struct board *board)
{
	array_for_each(file, &board->files)
		array_for_each(spec, &(*file)->specs)
			if (board_is_incremental(board, *spec))
				return true;
	return false;
}
