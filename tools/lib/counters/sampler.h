/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reading the calling thread's counters at the two ends of a region, as cheaply as can be. */
#ifndef PMUTAB_COUNTERS_SAMPLER_H
#define PMUTAB_COUNTERS_SAMPLER_H

#include "tools/lib/counters/direct.h"

struct pmutab__sampled_group {
	const struct pmutab__counter *leader;
	uint64_t *block; /* its first, in the set's reading */
	size_t words; /* of a block */
	size_t blocks;
	struct pmutab__direct direct;
	bool is_trusted; /* the direct read has agreed with read() */
};

/*
 * The groups are in three tiers. The inner one, of the hardware counters and their clocks, is read
 * last at a start and first at a stop, so that it does not count the reading of the outer. Each
 * tier is read in the same order at both ends, so that its groups see equally long times. The spare
 * tier is for other kinds of core, and is read only if the thread may have been there.
 */
struct pmutab__sampler {
	struct pmutab_counters *set;
	struct pmutab__sampled_group *outer, *inner, *spare, *end;
	const uint64_t *witness; /* the block of an inner group that stops on other kinds of core */
	uint64_t absence; /* how long that had not run, when the spare tier was last read */
	bool has_unchecked;
};

/* @set must be attached. Fails only with -ENOMEM. */
int pmutab__sampler_open(struct pmutab__sampler *sampler, struct pmutab_counters *set);
/* After a fork(), the child has none of the kernel's pages: other memory may be in their place. */
void pmutab__sampler_close(struct pmutab__sampler *sampler, bool has_pages);
bool pmutab__sampler_is_direct(const struct pmutab__sampler *sampler);

/* @at_start and @total are readings. */
void pmutab__sampler_start(struct pmutab__sampler *sampler, uint64_t *at_start);
void pmutab__sampler_stop(struct pmutab__sampler *sampler, const uint64_t *at_start,
			  uint64_t *total);
void pmutab__sampler_clear(const struct pmutab__sampler *sampler, uint64_t *total);

#endif
