// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Compares two commits by pairs of runs, one of each, in an order that is drawn anew for each pair.
 * Whatever the machine does meanwhile then falls on both alike.
 */
#include <math.h>

#include "tools/sweep/plan/scale.h"

#define RUNS_EXACT 3 /* of each commit, show that a figure has no noise */
#define PAIRS_EXACT 2
#define FEWEST_PAIRS 5
#define PAIRS_FOR_EACH_CONFIRM 5 /* the most pairs are this times 1 + --confirm */
/*
 * The risk of calling a difference real when there is none is this over the square of the pairs, so
 * that the looks after each pair add up to little. Seven pairs that do not overlap pass it.
 */
#define RISK_OF_BLAME 0.06
#define RISK_OF_MISSING 0.05

struct pairs {
	ARRAY(double) values[2];
	int unpaired; /* the side whose last run lacks its partner, or -1 */
};

/* A run goes with the other commit's run just before it, unless that one has a partner. */
static void pair_up(struct pairs *pairs, const struct point *const points[2], int64_t since)
{
	size_t next[2] = { 0 };
	double waiting = 0;

	pairs->unpaired = -1;
	while (next[0] < points[0]->all.count || next[1] < points[1]->all.count) {
		int side = next[0] == points[0]->all.count ||
			   (next[1] < points[1]->all.count &&
			    points[1]->all.at[next[1]].run < points[0]->all.at[next[0]].run);
		const struct measurement *each = &points[side]->all.at[next[side]++];

		if (!each->trusted || each->run < since)
			continue;
		if (pairs->unpaired == !side) {
			*array_push(&pairs->values[side]) = each->value;
			*array_push(&pairs->values[!side]) = waiting;
			pairs->unpaired = -1;
		} else {
			waiting = each->value;
			pairs->unpaired = side;
		}
	}
}

/* Returns false if either commit has failed to give the figure too often. */
static bool wish_for_pairs(struct scale *scale, const uint32_t commits[2],
			   const struct pairs *pairs, size_t more, enum reason reason)
{
	struct verdict *verdict = scale->judge->verdict;
	unsigned int runs[2] = { 0 };

	for (int side = 0; side < 2; side++) {
		if (!judge_may_measure(scale->judge, commits[side],
				       point_at(scale, commits[side])->all.count))
			return false;
	}
	for (size_t i = 0; i < more; i++) {
		uint64_t draw[] = { pairs->values[0].count + i, commits[0], commits[1] };
		int side = digest_of(draw, sizeof(draw)).bytes[0] & 1;

		if (!i && pairs->unpaired >= 0)
			side = pairs->unpaired;
		else
			*array_push(&verdict->wishes) =
				(struct wish){ commits[side], ++runs[side], reason };
		*array_push(&verdict->wishes) =
			(struct wish){ commits[!side], ++runs[!side], reason };
	}
	return true;
}

/* Without noise, a few runs that agree settle it. Returns how many more pairs that takes. */
static size_t judge_exact(const struct scale *scale, const struct point *const points[2],
			  size_t pairs, enum reason reason, struct comparison *comparison)
{
	size_t runs = reason == REASON_CONFIRM ? scale->judge->confirm + 1 : RUNS_EXACT;
	size_t fewest = fmin(points[0]->all.count, points[1]->all.count);

	comparison->shift = points[1]->median - points[0]->median;
	comparison->low = comparison->high = comparison->shift;
	if (fewest < runs || pairs < PAIRS_EXACT || !scale->gauge->calibrated)
		return fewest < runs ? runs - fewest : 1;
	comparison->difference =
		fabs(comparison->shift) > scale->least_shift ? DIFFERENCE_REAL : DIFFERENCE_NONE;
	return 0;
}

/* Returns how many more pairs it takes before the next look. */
static size_t judge_noisy(const struct scale *scale, const struct pairs *pairs, double tolerance,
			  struct comparison *comparison)
{
	size_t most = PAIRS_FOR_EACH_CONFIRM * (fmax(scale->judge->confirm, DEFAULT_CONFIRM) + 1);
	size_t all = pairs->values[0].count, count = all < most ? all : most;
	const double *old, *new;
	struct interval likely, sure;
	double mean_shift;

	if (count < FEWEST_PAIRS)
		return FEWEST_PAIRS - count;
	old = pairs->values[0].at + all - count;
	new = pairs->values[1].at + all - count;
	likely = shift_between(old, new, count, RISK_OF_MISSING);
	sure = shift_between(old, new, count, RISK_OF_BLAME / (count * count));
	comparison->shift = likely.estimate;
	comparison->low = likely.low;
	comparison->high = likely.high;

	if (!interval_has_zero(sure) && fabs(likely.estimate) > scale->least_shift)
		comparison->difference = DIFFERENCE_REAL;
	else if (interval_is_within(likely, scale->least_shift) ||
		 (interval_is_within(likely, tolerance) &&
		  (interval_has_zero(likely) || count == most)))
		comparison->difference = DIFFERENCE_NONE;
	else if (count == most)
		comparison->difference = DIFFERENCE_UNCLEAR;

	if (comparison->difference == DIFFERENCE_NONE &&
	    count_strays(old, new, count, tolerance, &mean_shift) >=
		    (count == most ? STRAYS_OF_A_LEVEL : 1)) {
		comparison->difference = count == most ? DIFFERENCE_UNCLEAR : DIFFERENCE_PENDING;
		comparison->low = fmin(comparison->low, mean_shift);
		comparison->high = fmax(comparison->high, mean_shift);
	}
	return comparison->difference == DIFFERENCE_PENDING;
}

struct comparison compare_in_pairs(struct scale *scale, uint32_t old, uint32_t new,
				   double tolerance, enum reason reason)
{
	const struct point *const points[] = { point_at(scale, old), point_at(scale, new) };
	struct comparison comparison = { .shift = points[1]->median - points[0]->median,
					 .low = -INFINITY,
					 .high = INFINITY };
	struct pairs pairs = { 0 };
	size_t more;

	if (points[0] == points[1]) {
		/* The commits between two that are the same still need the noise to be known. */
		if (!scale->gauge->calibrated && scale->points.count > 1)
			judge_wish(scale->judge, new, 1, reason);
		return (struct comparison){ .difference = DIFFERENCE_NONE };
	}
	pair_up(&pairs, points, judge_since(scale->judge, old, new));
	if (scale->gauge->noise > 0)
		more = judge_noisy(scale, &pairs, tolerance, &comparison);
	else
		more = judge_exact(scale, points, pairs.values[0].count, reason, &comparison);
	if (more && !wish_for_pairs(scale, (uint32_t[]){ old, new }, &pairs, more, reason))
		comparison.difference = DIFFERENCE_UNCLEAR;
	free(pairs.values[0].at);
	free(pairs.values[1].at);
	return comparison;
}
