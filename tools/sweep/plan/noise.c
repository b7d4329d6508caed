// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Statistics of a figure. Plateaus go by value alone, so that they mean the same on any branch. */
#include "tools/sweep/plan/noise.h"

#include <math.h>

/* A repeat this many typical deviations from its median was disturbed, and is left out. */
#define WILD_IN_DEVIATIONS 9.0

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

static double wild_distance(const struct point *points, size_t count)
{
	ARRAY(double) distances = { 0 };
	double typical = 0;

	for (const struct point *point = points; point < points + count; point++)
		array_for_each(value, &point->values)
			if (*value != point->median)
				*array_push(&distances) = fabs(*value - point->median);
	if (distances.count)
		typical = median_of(distances.at, distances.count);
	free(distances.at);
	return typical * WILD_IN_DEVIATIONS;
}

double pooled_noise(const struct point *points, size_t count, unsigned int *freedom)
{
	double limit = wild_distance(points, count), squares = 0;

	*freedom = 0;
	for (const struct point *point = points; point < points + count; point++) {
		double sum = 0, sum_of_squares = 0;
		unsigned int kept = 0;

		array_for_each(value, &point->values) {
			double distance = *value - point->median;

			if (fabs(distance) > limit)
				continue;
			sum += distance;
			sum_of_squares += distance * distance;
			kept++;
		}
		if (kept > 1) {
			squares += fmax(0, sum_of_squares - sum * sum / kept);
			*freedom += kept - 1;
		}
	}
	return *freedom ? sqrt(squares / *freedom) : 0;
}

static int compare_points(const void *left, const void *right)
{
	const struct point *const *a = left, *const *b = right;

	return compare_values(&(*a)->median, &(*b)->median);
}

/* Where the sorted points part best into two groups that are far enough apart, or 0. */
static size_t best_cut(struct point *const *points, size_t count, double noise, double least_shift)
{
	double weight = 0, sum = 0, low_weight = 0, low_sum = 0, best = 0;
	size_t cut = 0;

	for (size_t i = 0; i < count; i++) {
		weight += points[i]->values.count;
		sum += points[i]->values.count * points[i]->median;
	}
	for (size_t i = 1; i < count; i++) {
		double shift, uncertainty;

		low_weight += points[i - 1]->values.count;
		low_sum += points[i - 1]->values.count * points[i - 1]->median;
		shift = (sum - low_sum) / (weight - low_weight) - low_sum / low_weight;
		uncertainty = sqrt(1 / low_weight + 1 / (weight - low_weight));
		if (points[i]->median == points[i - 1]->median || shift <= least_shift ||
		    shift <= SHIFT_IN_DEVIATIONS * noise * fmax(1, uncertainty))
			continue;
		if (shift / uncertainty > best) {
			best = shift / uncertainty;
			cut = i;
		}
	}
	return cut;
}

void find_plateaus(struct point *points, size_t count, double noise, double least_shift)
{
	struct point **sorted = xcalloc(count, sizeof(*sorted));
	ARRAY(size_t) ends = { 0 }; /* of the groups still to look at, the lowest last */
	uint32_t plateau = 0;

	for (size_t i = 0; i < count; i++)
		sorted[i] = &points[i];
	sort(sorted, count, sizeof(*sorted), compare_points);
	*array_push(&ends) = count;
	for (size_t start = 0; ends.count;) {
		size_t end = ends.at[ends.count - 1];
		size_t cut = best_cut(sorted + start, end - start, noise, least_shift);

		if (cut) {
			*array_push(&ends) = start + cut;
			continue;
		}
		while (start < end)
			sorted[start++]->plateau = plateau;
		plateau++;
		ends.count--;
	}
	free(ends.at);
	free(sorted);
}
