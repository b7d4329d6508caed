/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The rows of the grid of commits and tasks, and the faults of task files. */
#ifndef PMUTAB_SWEEP_VIEW_GRID_H
#define PMUTAB_SWEEP_VIEW_GRID_H

#include "tools/sweep/view/words.h"

/* One commit, or a range of commits that all look the same. */
struct row {
	uint32_t commit; /* the newest */
	uint32_t count;
	bool blamed;
};

struct rows {
	struct row *at;
	size_t count, capacity;
};

/* Newest first. */
void grid_rows(const struct session *session, bool fold, struct rows *rows);

/* A malformed version of the task file. */
struct fault {
	const struct taskfile *file;
	uint32_t commit; /* the oldest that has it */
	uint32_t count;
};

struct faults {
	struct fault *at;
	size_t count, capacity;
};

void find_faults(const struct session *session, struct faults *faults);
/* "COMMIT:.pmutab-sweep:LINE:COLUMN: error: ...", as a new string. */
char *describe_fault(const struct session *session, const struct fault *fault);

#endif
