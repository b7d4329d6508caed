/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A made-up history and workers, swept round by round by the real planner and verdicts. */
#ifndef PMUTAB_TESTS_UNIT_SWEEP_WORLD_H
#define PMUTAB_TESTS_UNIT_SWEEP_WORLD_H

#include "tests/unit/unit.h"
#include "tools/sweep/plan/queue.h"

struct place {
	struct task *task;
	uint32_t key;
};

struct world {
	struct board board;
	struct workers workers;
	struct verdict *verdicts;
	struct plan_options options;
	unsigned int confirm;

	/* Says how a run ends. It comes as a pass on class 0. */
	void (*fate)(struct world *world, struct task *task, uint32_t commit, struct run *run);
	const void *facts;
	uint64_t seed;
	unsigned int runs, rounds, outdated;
	ARRAY(struct place) places; /* of each run */
};

/* A base and then so many commits. */
void graph_line(struct graph *graph, uint32_t commits);
/* The same, on branches that fork and merge at random. */
void graph_tangle(struct graph *graph, uint32_t commits, uint64_t *seed);

/* Takes over the graph. Every commit has these tasks (NULL for one, "test") under its own key. */
void world_init(struct world *world, struct graph *graph, const char *taskfile,
		unsigned int workers);
/* For a board that is built by hand: gives a commit a file, and its tasks keys of their own. */
void board_define(struct board *board, uint32_t commit, uint32_t file);
void world_add_workers(struct world *world, unsigned int count, const char *class);
/* From here on, the runs so far are remembered ones. */
void world_start_again(struct world *world);
/* Plans with every worker free. */
void world_plan(struct world *world, struct queue *queue);
void world_record(struct world *world, struct task *task, uint32_t commit, struct run *run);
/* Runs all that each plan starts, until one starts nothing. */
void world_sweep(struct world *world);
void world_free(struct world *world);

void run_fail(struct run *run, uint64_t signature);
void run_measure(struct run *run, struct task *task, double value);
double random_fraction(uint64_t *seed);
double random_normal(uint64_t *seed);
/* Lists the first task's culprits of one kind. Returns how many there are of any kind. */
size_t world_culprits(const struct world *world, enum change_kind kind, struct commits *culprits);

#endif
