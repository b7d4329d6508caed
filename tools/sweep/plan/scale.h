/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What is known of one figure while it is judged. Private to the verdict. */
#ifndef PMUTAB_SWEEP_PLAN_SCALE_H
#define PMUTAB_SWEEP_PLAN_SCALE_H

#include "tools/common/statistics.h"
#include "tools/sweep/plan/judge.h"

/* Values this many standard deviations apart differ. */
#define SHIFT_IN_DEVIATIONS 3.0

struct measurement {
	int64_t run; /* its id, which also stands for its time */
	double value; /* a logarithm, if the gauge is relative */
	bool trusted;
};

/* The repeats under one key. */
struct point {
	ARRAY(struct measurement) all; /* oldest first */
	size_t count; /* of those that the median is of */
	double weight; /* the same, but one that is not trusted counts half */
	double median; /* with the machine's drift taken out */
	uint32_t plateau;
};

struct scale {
	struct judge *judge;
	uint32_t figure;
	struct gauge *gauge;
	ARRAY(struct point) points;
	uint32_t *point_of; /* by key, or NONE */
	double least_shift; /* the task's threshold */
	double tolerance; /* a shift that cannot be ruled out is no cause for doubt below this */
};

static inline struct point *point_at(const struct scale *scale, uint32_t commit)
{
	return &scale->points.at[scale->point_of[scale->judge->task->key[commit]]];
}

/* points.c */

void points_gather(struct scale *scale);
/*
 * Sets the medians and the noise. The anchor's repeats show how the machine drifts, so it also
 * wishes for another of those every few runs.
 */
void points_settle(struct scale *scale, uint32_t anchor);
/* Whether the remembered values are too far from the new ones to have come from the same set-up. */
bool points_are_outdated(const struct scale *scale);
/* Whether a lone fresh value is far from the remembered ones, so that a second must decide. */
bool point_is_disputed(const struct scale *scale, const struct point *point);
void points_free(struct scale *scale);

/* pairs.c */

/* Compares two commits by their runs in turn, and wishes for more until it can tell. */
struct comparison compare_in_pairs(struct scale *scale, uint32_t old, uint32_t new,
				   double tolerance, enum reason reason);

/* merges.c */

enum merge_verdict {
	MERGE_SUSPECT, /* or no merge at all */
	MERGE_PENDING,
	MERGE_INNOCENT,
};

/* If both sides of a suspect merge have moved, the step is then taken from its first parent. */
enum merge_verdict judge_merge(struct scale *scale, struct step *step);

/* plateaus.c */

/* Numbers plateaus upwards by value. Their means are over "least_shift" and the noise apart. */
void find_plateaus(struct point *points, size_t count, double noise, double least_shift);

#endif
