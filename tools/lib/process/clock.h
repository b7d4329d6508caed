/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Clocks, and waiting for what gives no notice. */
#ifndef PMUTAB_PROCESS_CLOCK_H
#define PMUTAB_PROCESS_CLOCK_H

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define NS_PER_US UINT64_C(1000)
#define NS_PER_MS UINT64_C(1000000)
#define NS_PER_S UINT64_C(1000000000)

static inline uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

static inline uint64_t now_ns(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

static inline struct timespec timespec_of(uint64_t ns)
{
	return (struct timespec){ .tv_sec = ns / NS_PER_S, .tv_nsec = ns % NS_PER_S };
}

/* Naps that start short and grow, so that a short wait is quick and a long one is cheap. */
struct backoff {
	uint64_t deadline_ns;
	uint64_t nap_ns;
	uint64_t longest_ns;
};

static inline struct backoff backoff_for(uint64_t total_ms, uint64_t longest_nap_ms)
{
	return (struct backoff){ now_ns() + total_ms * NS_PER_MS, 100 * NS_PER_US,
				 longest_nap_ms * NS_PER_MS };
}

/* Returns 0, -EINTR, or -ETIMEDOUT without sleeping once the time is up. */
static inline int nap(struct backoff *backoff)
{
	uint64_t now = now_ns(), length = backoff->nap_ns;
	struct timespec time;

	if (now >= backoff->deadline_ns)
		return -ETIMEDOUT;
	if (length > backoff->deadline_ns - now)
		length = backoff->deadline_ns - now;
	backoff->nap_ns += backoff->nap_ns / 2;
	if (backoff->nap_ns > backoff->longest_ns)
		backoff->nap_ns = backoff->longest_ns;
	time = timespec_of(length);
	return nanosleep(&time, NULL) ? -EINTR : 0;
}

#endif
