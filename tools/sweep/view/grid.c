// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Chooses the rows of the grid. */
#include "tools/sweep/view/grid.h"

#include <inttypes.h>

#define LEAST_FOLD 3

static bool look_alike(const struct board *board, uint32_t a, uint32_t b)
{
	array_for_each(task, &board->tasks)
		if (state_look(task->state[a])->mark != state_look(task->state[b])->mark)
			return false;
	return true;
}

static bool has_run(const struct board *board, uint32_t commit)
{
	array_for_each(task, &board->tasks)
		if (task->state[commit] >= TASK_RUNNING)
			return true;
	return false;
}

void grid_rows(const struct session *session, bool fold, struct rows *rows)
{
	const struct board *board = &session->survey.board;
	uint32_t tip = survey_tip(&session->survey);
	enum {
		PLAIN,
		KEPT,
		BLAMED
	} *weight = xcalloc(tip + 1, sizeof(*weight));

	weight[0] = weight[tip] = KEPT;
	array_for_each(task, &board->tasks) {
		array_for_each(change, &session_verdict(session, task)->changes) {
			if (!weight[change->before])
				weight[change->before] = KEPT;
			if (weight[change->commit] != BLAMED)
				weight[change->commit] =
					change->state == CHANGE_PINNED ? BLAMED : KEPT;
		}
	}
	for (uint32_t left = tip + 1; left;) {
		uint32_t commit = left - 1, count = 1;

		if (graph_role(&board->graph, commit) == ROLE_OUTSIDE && !has_run(board, commit)) {
			left--;
			continue;
		}
		while (fold && !weight[commit] && !weight[commit - count] &&
		       graph_role(&board->graph, commit - count) == ROLE_INSIDE &&
		       look_alike(board, commit, commit - count))
			count++;
		if (count < LEAST_FOLD)
			count = 1;
		*array_push(rows) = (struct row){ commit, count, weight[commit] == BLAMED };
		left -= count;
	}
	free(weight);
}

void find_faults(const struct session *session, struct faults *faults)
{
	const struct board *board = &session->survey.board;
	size_t *known =
		xcalloc(board->files.count, sizeof(*known)); /* a fault's position plus one */

	for (uint32_t commit = 0; commit < graph_size(&board->graph); commit++) {
		uint32_t file = board->file[commit];

		if (file == NONE || !board->files.at[file]->error ||
		    graph_role(&board->graph, commit) == ROLE_OUTSIDE)
			continue;
		if (!known[file]) {
			*array_push(faults) = (struct fault){ board->files.at[file], commit, 0 };
			known[file] = faults->count;
		}
		faults->at[known[file] - 1].count++;
	}
	free(known);
}

char *describe_fault(const struct session *session, const struct fault *fault)
{
	char id[ID_TEXT_SIZE], others[64] = "";

	if (fault->count > 1)
		snprintf(others, sizeof(others), " (also at %" PRIu32 " later commit%s)",
			 fault->count - 1, plural(fault->count - 1));
	return xasprintf("%s:" TASKFILE_NAME ":%u:%u: error: %s%s",
			 short_id(session, fault->commit, id), fault->file->line,
			 fault->file->column, fault->file->error, others);
}
