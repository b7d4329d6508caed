/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Sets up a board from the repository: each commit's tasks, and the key of each task there. */
#ifndef PMUTAB_SWEEP_REPO_SURVEY_H
#define PMUTAB_SWEEP_REPO_SURVEY_H

#include "tools/sweep/plan/board.h"
#include "tools/sweep/repo/history.h"

struct survey {
	struct history history;
	struct board board;
	struct string_list
		missing_inputs; /* paths that a task at the tip names, and the tip lacks */
};

/*
 * "task" is a record of the keys of one task for all commits; if it is empty, each commit's own
 * file counts. "site" says where tasks run: results from elsewhere do not apply. Returns NULL, or
 * a new message. The survey is to be freed either way.
 */
char *survey_load(struct survey *survey, const struct range *range, const struct buffer *task,
		  const char *site);
void survey_free(struct survey *survey);

static inline uint32_t survey_tip(const struct survey *survey)
{
	return graph_size(&survey->board.graph) - 1;
}

#endif
