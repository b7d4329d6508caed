/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The kinds of noise that real benchmarks have, for simulations. */
#ifndef PMUTAB_TESTS_NOISES_H
#define PMUTAB_TESTS_NOISES_H

#include <stdint.h>

struct kind {
	const char *name;
	/* Gives the next run's noise, in standard deviations. "state" starts at 0. */
	double (*draw)(uint64_t *seed, double *state);
};

enum {
	NORMAL,
	TWO_LEVELS,
	RARE_SECOND_LEVEL,
	LASTING_LEVELS,
	HEAVY_TAILS,
	LONG_TAIL,
	STEADY_DRIFT,
	WANDERING,
	NR_KINDS
};

extern const struct kind kinds[NR_KINDS];

#endif
