/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Clocks, in seconds. */
#ifndef PMUTAB_SWEEP_BASE_CLOCK_H
#define PMUTAB_SWEEP_BASE_CLOCK_H

#include "tools/lib/process/clock.h"

/* Since 1970. */
static inline double wall_clock(void)
{
	return clock_ns(CLOCK_REALTIME) / 1e9;
}

/* It never jumps. */
static inline double steady_clock(void)
{
	return now_ns() / 1e9;
}

#endif
