/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Finds where a series changes along the history. A series gives each commit a level, where it is
 * known: the way that a task ends, or the plateau that a figure is on.
 */
#ifndef PMUTAB_SWEEP_PLAN_TRACE_H
#define PMUTAB_SWEEP_PLAN_TRACE_H

#include "tools/sweep/plan/graph.h"

enum cell {
	CELL_ABSENT, /* the task does not exist here */
	CELL_OPEN, /* a run could tell */
	CELL_PENDING, /* a run will tell */
	CELL_UNTESTABLE,
	CELL_KNOWN,
};

struct series {
	const struct graph *graph;
	uint8_t *cell; /* by commit */
	uint64_t *level; /* by commit, where known */
};

/* A known commit whose level is not the one that its ancestors lead one to expect. */
struct step {
	uint32_t commit;
	uint32_t before; /* the known ancestor that set the expectation */
	struct commits suspects; /* the other commits that may have done it, oldest first */
};

struct trace {
	ARRAY(struct step) steps;
	struct commits newest, oldest; /* commits whose runs will tell the level at either end */
	uint32_t *expected; /* by commit: the known ancestor that it should be like, or NONE */
	bool *steady; /* by commit: not known, but between two known commits on one level */
};

void trace_series(struct trace *trace, const struct series *series);
void trace_free(struct trace *trace);

#endif
