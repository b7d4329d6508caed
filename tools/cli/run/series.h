/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The values that one figure took over the runs, and their summary. */
#ifndef PMUTAB_CLI_RUN_SERIES_H
#define PMUTAB_CLI_RUN_SERIES_H

#include <stddef.h>

/* All zeros is empty; free() @at. */
struct series {
	double *at; /* in the order of the runs */
	size_t count, capacity;
};

/* Each is NaN if there are too few values for it. */
struct summary {
	double median, min, max, mean;
	double stddev; /* of a sample */
};

/* NaN stands for a run that gave no value, and is left out of the summary. */
void series_add(struct series *series, double value);
struct summary series_summary(const struct series *series);

#endif
