/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Clocks, in seconds. */
#ifndef PMUTAB_COMMON_CLOCK_H
#define PMUTAB_COMMON_CLOCK_H

#include <time.h>

static inline double clock_seconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The first counts from 1970, and the second never jumps. */
#define wall_clock() clock_seconds(CLOCK_REALTIME)
#define steady_clock() clock_seconds(CLOCK_MONOTONIC)

#endif
