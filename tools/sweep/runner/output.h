/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reads a task's output as it comes, for figures and for the lines that tell failures apart. */
#ifndef PMUTAB_SWEEP_RUNNER_OUTPUT_H
#define PMUTAB_SWEEP_RUNNER_OUTPUT_H

#include "tools/sweep/runner/job.h"

#define FIGURE_MARK "pmutab-figure"
#define MAX_FIGURES 256

enum stream {
	STREAM_OUT,
	STREAM_ERROR,
	STREAMS
};

struct output;

/* "pattern" picks the error lines, unless it is empty. "tree" is cut from the paths in them. */
struct output *output_new(const char *pattern, const char *tree);
void output_feed(struct output *output, enum stream stream, const char *data, size_t length);
/* Takes a line of the runner's own as an error line. */
void output_add_error(struct output *output, const char *line);
/*
 * Sets the state, signature, message and readings from the result's status, and frees the output.
 */
void output_finish(struct output *output, struct result *result);

#endif
