/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* One sweep's view of a repository: its history, joined with the stored runs, and judged. */
#ifndef PMUTAB_SWEEP_STORE_SESSION_H
#define PMUTAB_SWEEP_STORE_SESSION_H

#include "tools/sweep/plan/verdict.h"
#include "tools/sweep/repo/survey.h"
#include "tools/sweep/store/store.h"

struct session {
	struct store store;
	struct sweep sweep;
	struct survey survey;
	struct bookmark bookmark;
	struct verdict *verdicts; /* as of the last session_judge() */
	int64_t first_run; /* for the board */
	bool first_parent; /* for every range that is loaded */
};

/* Loads a range, and takes it over as the sweep's. Or returns a new message and changes nothing. */
char *session_load(struct session *session, struct range *range);
/* True if the runs have changed, and so should be judged again. */
bool session_sync(struct session *session);
void session_judge(struct session *session);
/* Stops counting the results that the verdicts call outdated. Returns how many there were. */
size_t session_drop_outdated(struct session *session);
/* Stores the result of each active run whose runner has left one. */
void session_collect(struct session *session);
void session_close(struct session *session);

/* The task whose run this is, or NULL if it has no place in this sweep. */
struct task *session_task_of(const struct session *session, const struct attempt *attempt);

static inline const struct verdict *session_verdict(const struct session *session,
						    const struct task *task)
{
	return &session->verdicts[task - session->survey.board.tasks.at];
}

#endif
