/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * All that a sweep knows, as plain data: commits, the tasks that each defines, and the runs so far.
 * Nothing in this folder does I/O, so simulations drive the same code as a real sweep.
 */
#ifndef PMUTAB_SWEEP_PLAN_BOARD_H
#define PMUTAB_SWEEP_PLAN_BOARD_H

#include "tools/sweep/plan/blame.h"
#include "tools/sweep/task/taskfile.h"

/* How often one sweep loses a run before it gives the commit up, unless "attempts" says more. */
#define MOST_LOSSES 3

enum run_state {
	RUN_ACTIVE,
	RUN_PASSED,
	RUN_FAILED,
	RUN_SKIPPED,
	RUN_LOST, /* its runner or worker failed, which says nothing of the commit */
	RUN_CANCELLED,
	RUN_STATES
};

struct sample {
	uint32_t figure; /* a position in the task's figures */
	double value;
};

struct run {
	int64_t id;
	enum run_state state;
	int status; /* of a failure: the exit status */
	uint64_t signature; /* of a failure: its status and error lines */
	int class; /* a position in the board's classes; workers of one class are alike */
	bool unclean; /* files from other runs may have reached it */
	unsigned int cpus; /* that it had; 0 if that is not known */
	ARRAY(struct sample) samples;
};

/* The runs under one key. Commits that give a task the same key share them. */
struct evidence {
	ARRAY(struct run) runs;
	unsigned int count[RUN_STATES];
	unsigned int losses; /* runs lost in this sweep */
	unsigned int queued; /* by the plan being made */
};

/* Where a task stands at a commit. */
enum task_state {
	TASK_ABSENT, /* the commit does not define it */
	TASK_MALFORMED, /* the commit's task file has an error */
	TASK_READY,
	TASK_UNPREPARED, /* something that it needs has yet to start */
	TASK_WAITING, /* something that it needs is under way */
	TASK_BLOCKED, /* something that it needs did not pass */
	TASK_RUNNING,
	TASK_PASSED,
	TASK_FLAKY, /* passed and failed */
	TASK_FAILED,
	TASK_SKIPPED,
	TASK_LOST, /* given up after lost runs */
};

struct figure {
	char *name, *unit;
	bool higher_is_better;
};

struct task {
	const char *name;
	ARRAY(const struct spec *) specs; /* by task file; NULL where it lacks the task */
	struct catalog keys;
	uint32_t *key; /* by commit: a number in "keys", or NONE */
	struct evidence **evidence; /* by key; NULL where nothing ran */
	uint8_t *state; /* by commit, after board_refresh() */
	ARRAY(struct figure) figures;
};

enum cleaning {
	CLEAN_BY_TASK,
	CLEAN_ONLY_FOR_VERDICTS, /* --no-clean */
	CLEAN_ALWAYS, /* an incremental run has proved wrong */
};

struct board {
	struct graph graph;
	ARRAY(struct taskfile *) files;
	uint32_t *file; /* by commit: a position in "files", or NONE */
	ARRAY(struct task) tasks;
	struct string_list classes;
	int64_t first_run; /* lost runs with a lower id belong to earlier sweeps */
	int64_t began; /* results with a lower id are remembered, and settle nothing by themselves
			*/
	int64_t fresh_from; /* the same, but a watch moves it on with each new commit */
	enum cleaning cleaning;
};

/* Takes over the graph. Then add the files, set "file" and the keys, and seal the board. */
void board_init(struct board *board, struct graph *graph);
/* Takes over the file, and returns its position. */
uint32_t board_add_file(struct board *board, struct taskfile *file);
void board_set_key(struct board *board, const struct spec *spec, uint32_t commit,
		   struct digest key);
void board_seal(struct board *board);
void board_free(struct board *board);

struct task *board_find_task(const struct board *board, const char *name);
struct evidence *task_open_evidence(struct task *task, uint32_t key);
/* Adds the run in the order of ids, or replaces the one with its id. Takes over its samples. */
void board_record(struct board *board, struct task *task, uint32_t key, const struct run *run);
void board_forget_runs(struct board *board);
uint32_t task_figure(struct task *task, const char *name, const char *unit, bool higher_is_better);
/* Works out every state from the runs. */
void board_refresh(struct board *board);

bool board_has_incremental_tasks(const struct board *board);
/* Whether a run may start here: all that it needs passed, and it has no final result yet. */
bool board_is_candidate(const struct board *board, const struct task *task, uint32_t commit);
/* The blamelists of the runs that are finished, under way or queued. */
void board_blame(const struct board *board, const struct task *task, struct blame *blame);
/* Whether a trusted run ended in that state, or for RUN_STATES with any result. */
bool evidence_has_trusted(const struct evidence *evidence, enum run_state state, int64_t since);
bool evidence_exhausted(const struct evidence *evidence, const struct spec *spec);

static inline const struct spec *board_spec(const struct board *board, const struct task *task,
					    uint32_t commit)
{
	uint32_t file = board->file[commit];

	return file < task->specs.count ? task->specs.at[file] : NULL;
}

static inline struct evidence *task_evidence(const struct task *task, uint32_t commit)
{
	return task->key[commit] == NONE ? NULL : task->evidence[task->key[commit]];
}

static inline unsigned int evidence_results(const struct evidence *evidence)
{
	return evidence->count[RUN_PASSED] + evidence->count[RUN_FAILED] +
	       evidence->count[RUN_SKIPPED];
}

static inline bool run_has_result(const struct run *run)
{
	return run->state == RUN_PASSED || run->state == RUN_FAILED || run->state == RUN_SKIPPED;
}

/* Only such runs bear a verdict. */
static inline bool run_is_trusted(const struct run *run, int64_t since)
{
	return run->id >= since && !run->unclean;
}

static inline bool board_is_incremental(const struct board *board, const struct spec *spec)
{
	if (board->cleaning == CLEAN_ONLY_FOR_VERDICTS)
		return !spec->clean;
	return board->cleaning == CLEAN_BY_TASK && spec->incremental;
}

static inline bool state_passed(enum task_state state)
{
	return state == TASK_PASSED || state == TASK_FLAKY;
}

#endif
