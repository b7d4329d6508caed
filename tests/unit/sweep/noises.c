// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tests/unit/sweep/noises.h"

#include <math.h>

#include "tests/unit/sweep/world.h"

static double normal(uint64_t *seed, double *state)
{
	return random_normal(seed);
}

static double two_levels(uint64_t *seed, double *state)
{
	return (random_below(seed, 2) ? 1 : -1) + 0.05 * random_normal(seed);
}

static double rare_second_level(uint64_t *seed, double *state)
{
	return (random_below(seed, 10) ? 0 : 1 / 0.3) + 0.05 * random_normal(seed);
}

/* The machine stays on a level for ten runs, on average. */
static double lasting_levels(uint64_t *seed, double *state)
{
	*state = random_below(seed, 10) ? *state : !*state;
	return 2 * *state + 0.05 * random_normal(seed);
}

/* Student's t with three degrees of freedom. */
static double heavy_tails(uint64_t *seed, double *state)
{
	double squares = 0;

	for (int i = 0; i < 3; i++)
		squares += pow(random_normal(seed), 2);
	return random_normal(seed) / sqrt(squares);
}

/* Runs are only ever held up, some by far. */
static double long_tail(uint64_t *seed, double *state)
{
	return exp(random_normal(seed)) / sqrt(M_E * (M_E - 1));
}

/* Over a sweep, the machine slows by two or three times the step. */
static double steady_drift(uint64_t *seed, double *state)
{
	return (*state += 0.2) + random_normal(seed);
}

static double wandering(uint64_t *seed, double *state)
{
	return (*state += 0.5 * random_normal(seed)) + random_normal(seed);
}

const struct kind kinds[NR_KINDS] = {
	{ "normal", normal },
	{ "two levels", two_levels },
	{ "a rare second level", rare_second_level },
	{ "lasting levels", lasting_levels },
	{ "heavy tails", heavy_tails },
	{ "a long tail", long_tail },
	{ "a steady drift", steady_drift },
	{ "a wandering drift", wandering },
};
