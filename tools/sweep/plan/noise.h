/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Statistics of a figure: how much repeats scatter, and which measurements lie on one plateau. */
#ifndef PMUTAB_SWEEP_PLAN_NOISE_H
#define PMUTAB_SWEEP_PLAN_NOISE_H

#include <stdint.h>

#include "tools/common/memory.h"

/* Values this many standard deviations apart differ. */
#define SHIFT_IN_DEVIATIONS 3.0

/* The repeats of one measurement. */
struct point {
	ARRAY(double) values;
	double median;
	uint32_t plateau;
};

/* Sorts the values, of which there must be some. */
double median_of(double *values, size_t count);
/* The pooled standard deviation of repeats, less wild values, and its degrees of freedom. */
double pooled_noise(const struct point *points, size_t count, unsigned int *freedom);
/* Numbers plateaus upwards by value. Their means are over "least_shift" and the noise apart. */
void find_plateaus(struct point *points, size_t count, double noise, double least_shift);

#endif
