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

enum difference {
	DIFFERENCE_PENDING, /* more runs will tell */
	DIFFERENCE_NONE, /* none that matters */
	DIFFERENCE_REAL,
	DIFFERENCE_UNCLEAR, /* the noise is too great for the runs that are allowed */
};

/* A figure at two commits. The shift and its bounds are logarithms if the gauge is relative. */
struct comparison {
	enum difference difference;
	double shift, low, high;
};

/* One figure of a task, on one class of worker. */
struct gauge {
	uint32_t oldest, newest; /* the commits that have it; NONE if there is none */
	double old_value, new_value; /* the medians there */
	struct comparison ends;
	double noise; /* the standard deviation of repeats: a fraction if relative, else in units */
	double least_seen; /* the least shift between the ends that would have shown; likewise */
	bool relative;
	bool calibrated; /* there were enough repeats to tell */
	bool drifts; /* the ends differ, but no single commit did it */
	bool inconclusive; /* the noise hides whether there is a change, or where */
	bool may_be_worse; /* at the newest of its commits than at the oldest */
};

struct verdict {
	ARRAY(struct change) changes; /* those of outcome first; oldest first within each series */
	ARRAY(struct wish) wishes;
	struct gauge *gauges; /* by figure */
	int class; /* of the workers whose figures are compared, or -1 */
	unsigned int runs; /* that gave a result */
	unsigned int remembered; /* of those, from earlier sweeps */
	unsigned int cpus; /* that the latest run had, or 0 */
	unsigned int active; /* runs under way */
	bool flaky; /* some commit both passed and failed */
	bool wordy; /* its error lines change from run to run, so only exit statuses are compared */
	bool outdated; /* trusted runs contradict the others */
	bool *hopeless; /* by commit: it cannot pass, or lies between two commits that fail alike */
};

/* Refreshes the board and gives one verdict for each task. */
struct verdict *verdicts_new(struct board *board, unsigned int confirm);
void verdicts_free(struct verdict *verdicts, const struct board *board);

/* Whether every change is pinned down as far as it can be. */
bool verdicts_settled(const struct verdict *verdicts, const struct board *board);
/* Whether a result at this commit could narrow some range. */
bool verdicts_suspect(const struct verdict *verdicts, const struct board *board, uint32_t commit);

struct run_ids {
	int64_t *at;
	size_t count, capacity;
};

/*
 * Lists the results that must stop counting: those that are not trusted, of each task that is
 * outdated and of the tasks that share files with it. If one was incremental, no more will be.
 */
void verdicts_list_outdated(const struct verdict *verdicts, struct board *board,
			    struct run_ids *ids);

/* The latest of the runs that failed in the most common way, or NULL. */
const struct run *typical_failure(const struct evidence *evidence);
/* A figure's median on one class, over the trusted runs if there are any. Returns their number. */
unsigned int figure_median(const struct board *board, const struct evidence *evidence,
			   uint32_t figure, int class, double *median);

#endif
