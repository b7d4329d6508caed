/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What runs next, and on which worker. */
#ifndef PMUTAB_SWEEP_PLAN_QUEUE_H
#define PMUTAB_SWEEP_PLAN_QUEUE_H

#include "tools/sweep/plan/verdict.h"
#include "tools/sweep/plan/worker.h"

#define DEFAULT_DECAY 0.9

struct plan_options {
	bool bisect; /* no backfill */
	unsigned int starts; /* the most runs to give a worker */
	unsigned int waiting; /* the most runs to list that have none */
	double decay; /* what a commit's backfill score is multiplied by after a day */
	int64_t now;
};

struct entry {
	struct task *task;
	uint32_t commit;
	enum reason reason;
	const struct task *needed_by; /* the task that the reason is about, if that is another */
	const struct change *change; /* of a split */
	bool must_be_clean; /* a verdict will rest on it */
	bool unclean; /* it may meet files from other runs, or outputs that are not trusted */
	double gain, score; /* in testedness, and that times priority and decay; 0 if not scored */
	struct worker *worker; /* NULL if it has to wait */
};

struct queue {
	struct entry *at;
	size_t count, capacity;
};

/* Fills the queue, best first, and marks the workers that it gives out busy. */
void plan_queue(struct queue *queue, struct board *board, const struct verdict *verdicts,
		struct workers *workers, const struct plan_options *options);

const char *reason_name(enum reason reason);

#endif
