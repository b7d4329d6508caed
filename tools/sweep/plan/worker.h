/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Workers, and which of them a task should get. */
#ifndef PMUTAB_SWEEP_PLAN_WORKER_H
#define PMUTAB_SWEEP_PLAN_WORKER_H

#include "tools/sweep/task/taskfile.h"

enum worker_state {
	WORKER_FREE,
	WORKER_BUSY,
	WORKER_QUARANTINED,
	WORKER_DEAD,
};

/* A place for one run at a time. Its strings belong to the pool. */
struct worker {
	unsigned int id;
	const char *host; /* a Slurm node, or a kind of core on this machine */
	const char *class;
	const struct string_list *dimensions;
	unsigned int cpus; /* the most that one run can have */
	enum worker_state state;
	bool for_counts_only; /* its host has no share of CPUs left for it */
	bool for_shares_only; /* its CPUs are of several kinds */
};

struct workers {
	struct worker *at;
	size_t count, capacity;
};

/* Whether the worker could ever run the task. "class" may be NULL for any. */
bool worker_suits(const struct worker *worker, const struct spec *spec, const char *class);
/* The free, suitable worker with the fewest dimensions and then the lowest id, or NULL. */
struct worker *worker_choose(const struct workers *workers, const struct spec *spec,
			     const char *class);

#endif
