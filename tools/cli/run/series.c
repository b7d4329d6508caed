// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Medians and spreads. */
#include "tools/cli/run/series.h"
#include "tools/common/memory.h"

#include <math.h>
#include <stdlib.h>

void series_add(struct series *series, double value)
{
	*array_push(series) = value;
}

static int compare_values(const void *a, const void *b)
{
	double first = *(const double *)a, second = *(const double *)b;

	return (first > second) - (first < second);
}

struct summary series_summary(const struct series *series)
{
	double *sorted = xcalloc(series->count + 1, sizeof(double)), sum = 0, squares = 0;
	struct summary summary = { NAN, NAN, NAN, NAN, NAN };
	size_t count = 0;

	for (size_t i = 0; i < series->count; i++)
		if (!isnan(series->at[i]))
			sum += sorted[count++] = series->at[i];
	qsort(sorted, count, sizeof(double), compare_values);
	if (count) {
		size_t below = (count - 1) / 2, above = count / 2;

		summary.median = (sorted[below] + sorted[above]) / 2;
		summary.min = sorted[0];
		summary.max = sorted[count - 1];
		summary.mean = sum / count;
	}
	for (size_t i = 0; i < count; i++)
		squares += (sorted[i] - summary.mean) * (sorted[i] - summary.mean);
	if (count > 1)
		summary.stddev = sqrt(squares / (count - 1));
	free(sorted);
	return summary;
}
