/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A run's folder is all that passes between a sweep and a runner, so either can die alone, and the
 * runner can be on another machine. The sweep writes the job; the runner writes the rest.
 */
#ifndef PMUTAB_SWEEP_RUNNER_JOB_H
#define PMUTAB_SWEEP_RUNNER_JOB_H

#include <signal.h>

#include "tools/sweep/plan/board.h"

#define JOB_VERSION "2"

#define RUN_JOB "job" /* a record: see runner.c for its keys */
#define RUN_LOCK "lock" /* held until a local runner ends, or until Slurm has the job */
#define RUN_LOG "log"
#define RUN_OUTPUTS "outputs"
#define RUN_RESULT "result"
#define RUN_TROUBLE "trouble" /* the runner's own standard error */

/* In the environment of a task, and so of any process that it left behind: the run's folder. */
#define RUN_VARIABLE "PMUTAB_SWEEP_RUN"

#define STATUS_SKIP 125
#define STATUS_TIMED_OUT (-1)

/* Whether a shell's status says SIGHUP, SIGKILL or SIGTERM, which may have come from outside. */
static inline bool status_is_kill(int status)
{
	return status == 128 + SIGHUP || status == 128 + SIGKILL || status == 128 + SIGTERM;
}

struct reading {
	char *name, *unit;
	bool higher_is_better;
	double value;
};

struct result {
	enum run_state state;
	int status;
	uint64_t signature;
	char *message; /* a failure's error lines, or the cause of a lost run; may be NULL */
	bool worker_at_fault; /* for a lost run */
	double seconds;
	ARRAY(struct reading) readings;
};

bool result_write(const struct result *result, const char *folder);
/* False if there is no result yet. A damaged one reads as a lost run. */
bool result_read(struct result *result, const char *folder);
void result_free(struct result *result);

const char *run_state_name(enum run_state state);
/* RUN_STATES if there is no such state. */
enum run_state run_state_parse(const char *name);

/* Carries out the job in a run's folder. */
int runner_main(const char *folder);
/* Kills whatever the task of a dead runner left running on this machine. */
void runner_kill_orphans(const char *folder);

#endif
