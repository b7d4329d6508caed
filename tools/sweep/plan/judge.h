/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the judges of outcomes and of figures share. Private to the verdict. */
#ifndef PMUTAB_SWEEP_PLAN_JUDGE_H
#define PMUTAB_SWEEP_PLAN_JUDGE_H

#include "tools/sweep/plan/verdict.h"

/* No doubt is worth more runs of one commit in a sweep than this, beside those that measure it. */
#define MAX_RUNS_OF_A_COMMIT 40

struct judge {
	const struct board *board;
	const struct task *task;
	const struct verdict *verdicts; /* of all tasks; those not yet judged are all zero */
	struct verdict *verdict;
	unsigned int confirm;
	struct series series; /* scratch */
};

void judge_outcomes(struct judge *judge);
void judge_figure(struct judge *judge, uint32_t figure);

/* Has the ends run afresh, and holds the runs that are not trusted against those that are. */
void judge_remembered(struct judge *judge, const struct trace *trace);

/* From which id on the runs of two commits are near enough in time to be compared. */
int64_t judge_since(const struct judge *judge, uint32_t a, uint32_t b);
/* False once too many of the commit's runs have failed to add to the values that it has. */
bool judge_may_measure(const struct judge *judge, uint32_t commit, size_t values);
void judge_wish(struct judge *judge, uint32_t commit, unsigned int runs, enum reason reason);
/* Traces the series, and wishes for the runs at its ends. */
void judge_trace(struct judge *judge, struct trace *trace);
/* Adds a change that is searching or, if no suspect can be tested, unconfirmed. */
struct change *judge_add_change(struct judge *judge, const struct step *step,
				enum change_kind kind);
void change_confirm(struct judge *judge, struct change *change);

#endif
