/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Blamelists of one task, and what another run would add to them. A result answers for its own
 * commit and the untested ones behind it. The model is that of Skia's task scheduler.
 */
#ifndef PMUTAB_SWEEP_PLAN_BLAME_H
#define PMUTAB_SWEEP_PLAN_BLAME_H

#include "tools/sweep/plan/graph.h"

/* A run on new ground that would answer for more than this answers for its own commit alone. */
#define BLAME_LIMIT 500

struct blame {
	const struct graph *graph;
	uint32_t *owner; /* by commit: where the run is that answers for it, or NONE */
	uint32_t *size; /* by commit: the length of the blamelist of the run there */
	uint32_t *reach; /* by commit, after blame_measure(): what a run there would take */
	bool started; /* some run exists */
	uint32_t *seen, walk;
	struct commits found;
};

void blame_init(struct blame *blame, const struct graph *graph);
void blame_free(struct blame *blame);
/* Keeps a commit out of every blamelist, as where the task does not exist. */
void blame_exclude(struct blame *blame, uint32_t commit);
/* Adds a run. False if there is no such commit. */
bool blame_record(struct blame *blame, uint32_t commit);
/* Prepares blame_gain() for every commit at once. Call it again after any change. */
void blame_measure(struct blame *blame);
double blame_gain(const struct blame *blame, uint32_t commit);

/* The worth of one run that answers for so many commits; -1 for a negative count. */
double testedness(long commits);
/* The gain from a run that takes commits from a blamelist of "donor" (0 on new ground). */
double testedness_gain(long commits, long donor);
/* A factor that falls in a straight line from 1, through "after_a_day", to 0. */
double time_decay(double after_a_day, double age_seconds);

#endif
