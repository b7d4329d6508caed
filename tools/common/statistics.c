// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/common/statistics.h"

#include <math.h>

#include "tools/common/memory.h"

#define MOST_EXACT_PAIRS 25 /* then the counts of orders no longer fit a double */
#define MOST_CROSSED_PAIRS 300 /* then every a with every b would take too long */
/* Of normal noise, nine differences in ten are under this many standard deviations. */
#define NINTH_DECILE 2.326

static int compare_values(const void *left, const void *right)
{
	const double *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

double median_of(double *values, size_t count)
{
	sort(values, count, sizeof(*values), compare_values);
	return values[(count - 1) / 2] / 2 + values[count / 2] / 2;
}

double noise_from_differences(double *differences, size_t count)
{
	double squares = 0, plain, usual;

	if (!count)
		return 0;
	for (size_t i = 0; i < count; i++) {
		differences[i] = fabs(differences[i]);
		squares += differences[i] * differences[i];
	}
	sort(differences, count, sizeof(*differences), compare_values);
	plain = sqrt(squares / (2.0 * count));
	usual = differences[count * 9 / 10] / NINTH_DECILE;
	return usual > 0 ? fmin(plain, usual) : plain;
}

/* How many of the pairs' differences may be below the truth by chance, plus one: the sign test. */
static size_t sign_depth(size_t pairs, double tail)
{
	double chance = 0;
	size_t depth = 0;

	for (;; depth++) {
		chance += exp(lgamma(pairs + 1.0) - lgamma(depth + 1.0) -
			      lgamma(pairs - depth + 1.0) - pairs * M_LN2);
		if (chance > tail)
			return depth;
	}
}

/* The same for the differences between any a and any b: the test of Mann and Whitney. */
static size_t rank_depth(size_t pairs, double tail)
{
	size_t most = pairs * pairs / 2, depth = 0;
	double *orders, all = 1, chance;

	if (pairs > MOST_EXACT_PAIRS) {
		double deviation = pairs * sqrt((2 * pairs + 1) / 12.0);

		while (erfc((most - depth - 0.5) / deviation / M_SQRT2) / 2 <= tail)
			depth++;
		return depth;
	}
	/* The orders with so many inversions are the coefficients of a Gaussian binomial. */
	orders = xcalloc(most + 1, sizeof(*orders));
	orders[0] = 1;
	for (size_t i = 1; i <= pairs; i++) {
		for (size_t u = most; u >= pairs + i; u--)
			orders[u] -= orders[u - pairs - i];
		for (size_t u = i; u <= most; u++)
			orders[u] += orders[u - i];
		all = all * (pairs + i) / i;
	}
	chance = orders[0] / all;
	while (chance <= tail)
		chance += orders[++depth] / all;
	free(orders);
	return depth;
}

static struct interval from_differences(double *differences, size_t count, size_t depth)
{
	struct interval interval = { median_of(differences, count), -INFINITY, INFINITY };

	if (depth) {
		interval.low = differences[depth - 1];
		interval.high = differences[count - depth];
	}
	return interval;
}

/*
 * Two tests share the risk. Comparing every a with every b needs the fewest runs, and comparing
 * only within the pairs is blind to a drift of the machine.
 */
struct interval shift_between(const double *a, const double *b, size_t pairs, double risk)
{
	bool crosses = pairs <= MOST_CROSSED_PAIRS;
	double *differences = xcalloc(crosses ? pairs * pairs : pairs, sizeof(*differences));
	struct interval within, across;

	for (size_t i = 0; i < pairs; i++)
		differences[i] = b[i] - a[i];
	within = from_differences(differences, pairs, sign_depth(pairs, risk / (crosses ? 4 : 2)));
	if (!crosses) {
		free(differences);
		return within;
	}
	for (size_t i = 0; i < pairs * pairs; i++)
		differences[i] = b[i / pairs] - a[i % pairs];
	across = from_differences(differences, pairs * pairs, rank_depth(pairs, risk / 4));
	free(differences);

	if (within.low > across.high || within.high < across.low)
		return within;
	across.low = fmax(across.low, within.low);
	across.high = fmin(across.high, within.high);
	across.estimate = fmin(fmax(across.estimate, across.low), across.high);
	return across;
}

size_t count_strays(const double *a, const double *b, size_t count, double tolerance, double *shift)
{
	double sign, farthest = -INFINITY;
	size_t strays = 0;

	*shift = 0;
	for (size_t i = 0; i < count; i++)
		*shift += (b[i] - a[i]) / count;
	sign = copysign(1, *shift);
	for (size_t i = 0; i < count; i++)
		farthest = fmax(farthest, sign * a[i]);
	for (size_t i = 0; fabs(*shift) > tolerance && i < count; i++)
		strays += sign * b[i] - farthest > tolerance;
	return strays;
}
