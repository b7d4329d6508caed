/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Sets up a board from the repository: each commit's tasks, and the key of each task there. */
#ifndef PMUTAB_SWEEP_REPO_SURVEY_H
#define PMUTAB_SWEEP_REPO_SURVEY_H

#include "tools/sweep/plan/board.h"
#include "tools/sweep/repo/history.h"

struct survey {
	struct history history;
	struct board board;
	/* Inputs of the tip's tasks for which the whole tree counts. */
	struct string_list missing_inputs, leaking_inputs;
};

/* Tasks for all commits. Without any, each commit's own file counts. */
struct given_tasks {
	struct buffer single; /* of -x: a record of its keys */
	char *path; /* of --tasks, or NULL */
	struct buffer file; /* what that held */
};

/*
 * "site" says where tasks run: results from elsewhere do not apply. Returns NULL, or a new message.
 * The survey is to be freed either way.
 */
char *survey_load(struct survey *survey, const struct range *range, const struct given_tasks *tasks,
		  const char *site);
void survey_free(struct survey *survey);

static inline uint32_t survey_tip(const struct survey *survey)
{
	return graph_size(&survey->board.graph) - 1;
}

#endif
