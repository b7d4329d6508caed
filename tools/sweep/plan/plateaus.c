// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Groups a figure's points by value alone, so that a plateau means the same on any branch. */
#include <math.h>

#include "tools/sweep/plan/scale.h"

static int compare_points(const void *left, const void *right)
{
	const struct point *const *a = left, *const *b = right;

	return ((*a)->median > (*b)->median) - ((*a)->median < (*b)->median);
}

/* Where the sorted points part best into two groups that are far enough apart, or 0. */
static size_t best_cut(struct point *const *points, size_t count, double noise, double least_shift)
{
	double weight = 0, sum = 0, low_weight = 0, low_sum = 0, best = 0;
	size_t cut = 0;

	for (size_t i = 0; i < count; i++) {
		weight += points[i]->weight;
		sum += points[i]->weight * points[i]->median;
	}
	for (size_t i = 1; i < count; i++) {
		double shift, uncertainty;

		low_weight += points[i - 1]->weight;
		low_sum += points[i - 1]->weight * points[i - 1]->median;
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
