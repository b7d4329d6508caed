/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the stages of planning share. Private to the queue. */
#ifndef PMUTAB_SWEEP_PLAN_PLANNER_H
#define PMUTAB_SWEEP_PLAN_PLANNER_H

#include "tools/sweep/plan/queue.h"

struct planner {
	struct board *board;
	const struct verdict *verdicts;
	struct workers *workers;
	struct plan_options left; /* "starts" and "waiting" count down */
	struct queue *queue;
};

/* The worker that the task would get at this commit out of "workers", or NULL. */
struct worker *planner_choose(const struct planner *planner, const struct workers *workers,
			      const struct task *task, uint32_t commit);
/* Queues runs until "runs" are queued or under way; or first queues what the task needs. */
void planner_add(struct planner *planner, const struct entry *entry, unsigned int runs);

/* Sets the gain and the score, from blamelists that were measured. */
void planner_score(const struct planner *planner, const struct blame *blame, struct entry *entry);

void plan_splits(struct planner *planner);
void plan_backfill(struct planner *planner);

#endif
