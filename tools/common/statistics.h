/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Statistics of benchmarks. They go by ranks, and so assume no shape of the noise: it may have two
 * levels, or heavy tails.
 */
#ifndef PMUTAB_COMMON_STATISTICS_H
#define PMUTAB_COMMON_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

/* Sorts the values, of which there must be some. */
double median_of(double *values, size_t count);

/*
 * The standard deviation of runs, from the differences between successive ones, which a slow drift
 * hardly changes. A second level counts in full, unless under a twentieth of the runs are on it.
 */
double noise_from_differences(double *differences, size_t count);

/* The bounds are infinite if there are too few runs for any. */
struct interval {
	double estimate, low, high;
};

/*
 * By how much b is above a, where a[i] and b[i] were measured one after the other, in random order.
 * The truth is outside the interval with a chance of at most "risk". There must be a pair.
 */
struct interval shift_between(const double *a, const double *b, size_t pairs, double risk);

/*
 * Medians are blind to a level that only some runs reach. Returns how many of b's values lie clear
 * beyond all of a's, if those move the mean, which goes to @shift, past the tolerance. One is
 * reason to measure on, and STRAYS_OF_A_LEVEL are reason to doubt.
 */
size_t count_strays(const double *a, const double *b, size_t count, double tolerance,
		    double *shift);
#define STRAYS_OF_A_LEVEL 3

static inline bool interval_has_zero(struct interval interval)
{
	return interval.low <= 0 && interval.high >= 0;
}

static inline bool interval_is_within(struct interval interval, double bound)
{
	return interval.low >= -bound && interval.high <= bound;
}

#endif
