/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The clock and the median, for the benchmarks of discovery and allocation. */
#ifndef PMUTAB_TESTS_BENCH_TOPOLOGY_TIMING_H
#define PMUTAB_TESTS_BENCH_TOPOLOGY_TIMING_H

#include <stdlib.h>
#include <time.h>

/* Of CPU time, so that waiting for a busy CPU is held against neither side. */
static inline double microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

static inline int compare_times(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static inline double median(double *times, size_t count)
{
	qsort(times, count, sizeof(*times), compare_times);
	return times[count / 2];
}

#endif
