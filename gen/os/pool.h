/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Numbered tasks, shared out among forked workers. The parent works too, and redoes whatever a
 * worker leaves unfinished, so that the results never depend on the workers.
 */
#ifndef PMUTAB_GEN_OS_POOL_H
#define PMUTAB_GEN_OS_POOL_H

#include <stdbool.h>
#include <stddef.h>

#define POOL_MOST_WORKERS 32

struct pool_job {
	size_t count;
	size_t independent; /* the first so many tasks need no other's result, and size the pool */
	size_t expected_bytes; /* optional: about how much the tasks will add to the store */
	/*
	 * Returns the task's result, which is in the store and refers to nothing else that was made
	 * since pool_run() began. A task may run twice, even at once. While may_decline is set, it
	 * can return NULL, to run again in the parent after all earlier tasks have their results.
	 */
	void *(*run)(struct pool_job *job, size_t task, bool may_decline);
	/*
	 * Optional. Gives the later task that this one's result has made ready, or count. With it,
	 * later tasks are run by whoever readies them, while the cache is warm.
	 */
	size_t (*next)(const struct pool_job *job, size_t task);
	/* Optional. Offers the parent each later task in order, between its own, until it is taken.
	 */
	bool (*collect)(struct pool_job *job, size_t task);
	void *context;

	/* Set by pool_run(). */
	void **results;
	unsigned int workers; /* the parent included */
};

/*
 * Learns the limits and opens the store. Call it once, before opening any file. jobs is the
 * number that -j gave, or 0.
 */
void pool_prepare(unsigned int jobs);

void pool_run(struct pool_job *job);

/*
 * For another program's workers: returns how many processes may run, this one included, and holds
 * make's tokens for them until this program ends.
 */
unsigned int pool_reserve(void);

/* The time spent in pool_run() so far, but for collecting: what more workers can shorten. */
double pool_elapsed_ms(void);

/* NULL while the task is unfinished. */
static inline void *pool_result(const struct pool_job *job, size_t task)
{
	return __atomic_load_n(&job->results[task], __ATOMIC_SEQ_CST);
}

#endif
