/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Task definitions: one version of .pmutab-sweep, or the single task of -x. */
#ifndef PMUTAB_SWEEP_TASK_TASKFILE_H
#define PMUTAB_SWEEP_TASK_TASKFILE_H

#include <stdint.h>

#include "tools/common/memory.h"
#include "tools/sweep/base/digest.h"

#define TASKFILE_NAME ".pmutab-sweep"
#define TASKFILE_VERSION 1
#define TASKFILE_MAX_SIZE (1 << 20)
#define TASKFILE_MAX_NAME 200 /* bytes */
#define TASKFILE_MAX_TASKS 256
#define TASKFILE_MAX_VALUES 256 /* of one key in one task */

/* A task as one commit defines it. */
struct spec {
	char *name, *command;
	char *errors; /* a pattern for error lines, or NULL for the usual words */
	struct string_list inputs, outputs, dimensions;
	ARRAY(const struct spec *) needs;
	unsigned int cpus; /* 0 for a share of those that are free */
	unsigned int attempts;
	double priority;
	double timeout; /* seconds; 0 for none */
	double threshold; /* the least shift of a figure that counts, as a fraction */
	double grace; /* seconds that what outlives the command may run on */
	bool timed;
	bool clean, incremental; /* "clean" is written as true, or as false */
	uint32_t task; /* for the board: its number for this name */
};

struct taskfile {
	ARRAY(struct spec *) specs; /* each after all that it needs; none if there is an error */
	char *error;
	unsigned int line, column; /* of the error */
};

struct taskfile *taskfile_new(void);
/* Appends a task with the default settings and no command. */
struct spec *taskfile_add(struct taskfile *file, const char *name);
/* Never NULL: a malformed file has its error set. */
struct taskfile *taskfile_parse(const char *data, size_t size);
void taskfile_free(struct taskfile *file);

/* Sets any key but "needs". Returns NULL, or a new message that says what is wrong. */
char *spec_set(struct spec *spec, const char *key, const char *value);
/* The same, with the key called "label" in the message. */
char *spec_set_as(struct spec *spec, const char *key, const char *label, const char *value);
/* Covers all that can change a result, but for the content of the tree and what the task needs. */
struct digest spec_digest(const struct spec *spec);
void spec_free(struct spec *spec);

#endif
