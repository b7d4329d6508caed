/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the runs so far say of each task: its changes, their culprits, and the runs still wanted. */
#ifndef PMUTAB_SWEEP_PLAN_VERDICT_H
#define PMUTAB_SWEEP_PLAN_VERDICT_H

#include "tools/sweep/plan/board.h"
#include "tools/sweep/plan/trace.h"

#define DEFAULT_CONFIRM 3
#define MAX_CONFIRM 20

enum change_kind {
	CHANGE_BROKE,
	CHANGE_FIXED,
	CHANGE_CHANGED, /* from one failure to another */
	CHANGE_SLOWER,
	CHANGE_FASTER,
};

enum change_state {
	CHANGE_SEARCHING, /* some suspects can still be tested */
	CHANGE_UNCONFIRMED, /* none can, but the re-runs have not borne it out */
	CHANGE_PINNED, /* the commit is the culprit */
	CHANGE_HIDDEN, /* the culprit is the commit or one of the suspects, all untestable */
};

struct suspect {
	uint32_t commit;
	enum cell cell;
};

struct change {
	enum change_kind kind;
	enum change_state state;
	uint32_t commit, before;
	ARRAY(struct suspect) suspects; /* oldest first, without the commit itself */
	uint32_t figure; /* of a shift; else NONE */
	double old_value, new_value;
};

/* Why a run is in the queue, most urgent first. */
enum reason {
	REASON_NEWEST,
	REASON_BASE,
	REASON_RETRY,
	REASON_NOISE,
	REASON_CONFIRM,
	REASON_SPLIT,
	REASON_BACKFILL,
};

/* A wish for so many more results, of which some may already be under way. */
struct wish {
	uint32_t commit;
	unsigned int runs;
	enum reason reason;
};

/* One figure of a task, on one class of worker. */
struct gauge {
	double noise; /* the standard deviation of repeats: a fraction if relative, else in units */
	bool relative;
	bool calibrated; /* there were enough repeats to tell */
	bool drifts; /* the ends differ, but no single commit did it */
	double old_value, new_value; /* the medians at the ends */
};

struct verdict {
	ARRAY(struct change) changes; /* those of outcome first; oldest first within each series */
	ARRAY(struct wish) wishes;
	struct gauge *gauges; /* by figure */
	int class; /* of the workers whose figures are compared, or -1 */
	unsigned int runs; /* that gave a result */
	unsigned int active; /* runs under way */
	bool flaky; /* some commit both passed and failed */
	bool wordy; /* its error lines change from run to run, so only exit statuses are compared */
	bool *hopeless; /* by commit: it cannot pass, or lies between two commits that fail alike */
};

/* Refreshes the board and gives one verdict for each task. */
struct verdict *verdicts_new(struct board *board, unsigned int confirm);
void verdicts_free(struct verdict *verdicts, const struct board *board);

/* Whether every change is pinned down as far as it can be. */
bool verdicts_settled(const struct verdict *verdicts, const struct board *board);
/* Whether a result at this commit could narrow some range. */
bool verdicts_suspect(const struct verdict *verdicts, const struct board *board, uint32_t commit);

/* The latest of the runs that failed in the most common way, or NULL. */
const struct run *typical_failure(const struct evidence *evidence);
/* The median of a figure over the passing runs on one class. Returns how many there are. */
unsigned int figure_median(const struct evidence *evidence, uint32_t figure, int class,
			   double *median);

#endif
