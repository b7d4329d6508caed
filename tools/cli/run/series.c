// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Medians and spreads. */
#include "tools/cli/run/series.h"
#include "tools/common/memory.h"
#include "tools/common/statistics.h"

#include <math.h>
#include <stdlib.h>

void series_add(struct series *series, double value)
{
	*array_push(series) = value;
}

struct summary series_summary(const struct series *series)
{
	double *sorted = xcalloc(series->count + 1, sizeof(double)), sum = 0, squares = 0;
	struct summary summary = { NAN, NAN, NAN, NAN, NAN };
	size_t count = 0;

	for (size_t i = 0; i < series->count; i++)
		if (!isnan(series->at[i]))
			sum += sorted[count++] = series->at[i];
	if (count) {
		summary.median = median_of(sorted, count);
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
