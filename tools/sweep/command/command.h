/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The subcommands, and the command line that they share. */
#ifndef PMUTAB_SWEEP_COMMAND_COMMAND_H
#define PMUTAB_SWEEP_COMMAND_COMMAND_H

#include "tools/common/options.h"
#include "tools/sweep/drive/drive.h"

/* Groups of options, of which each subcommand takes some. */
enum {
	OPTIONS_TASK = 1 << 0, /* which tasks, and where */
	OPTIONS_PLAN = 1 << 1,
	OPTIONS_RUN = 1 << 2,
	OPTIONS_JSON = 1 << 3,
	OPTIONS_STATUS = 1 << 4,
	OPTIONS_LIMIT = 1 << 5,
	OPTIONS_LOG = 1 << 6,
	OPTIONS_FORGET = 1 << 7,
	OPTIONS_GC = 1 << 8,
};

struct arguments {
	struct buffer task; /* the record that -x and its companions make */
	struct pool_options pool;
	struct drive_options drive;
	unsigned int confirm, limit, run;
	double age; /* seconds */
	const char *task_name, *tasks;
	bool has_confirm, has_decay, no_clean, first_parent, task_file, local, watch, fail, json,
		html, all;
	char **operands; /* with a NULL after them */
};

/* Ends the program on --help, or on wrong usage. */
void arguments_parse(struct arguments *arguments, const struct usage *usage, int argc, char **argv);
/* Writes the options that say how a sweep runs into a record. */
void arguments_keep(const struct arguments *arguments, struct buffer *record);
/* Takes those that the command line left unsaid from such a record, which must last. */
void arguments_resume(struct arguments *arguments, const struct buffer *record);
void arguments_free(struct arguments *arguments);

/*
 * Opens the store, and sets the sweep up from the arguments. Unless it is to run a range
 * that they name, what they leave unsaid is taken from the latest sweep.
 */
void session_open(struct session *session, const struct arguments *arguments, bool to_run);
/* These end the program if they fail. A NULL range is the latest sweep's. */
void session_load_range(struct session *session, const char *text);
void session_load_commit(struct session *session, const char *name);
/* The same, but false if the range is the latest sweep's and git no longer has it. */
bool session_try_range(struct session *session, const char *text);
#define RANGE_IS_GONE "git has pruned the commits of %s, the latest sweep"
/* Ends the program if no commit has a task. */
void session_check_tasks(const struct session *session);
struct pool *session_pool(struct session *session, const struct arguments *arguments);

/* Whether the newest commit is good enough for --fail. It reports each reason why not. */
bool gate_is_passed(const struct session *session);

/* Stores the status of a sweep that has ended, for when git has pruned its commits. */
void status_keep(struct session *session);

int command_sweep(struct arguments *arguments);
int command_status(struct arguments *arguments);
int command_plan(struct arguments *arguments);
int command_log(struct arguments *arguments);
int command_forget(struct arguments *arguments);
int command_gc(struct arguments *arguments);

#endif
