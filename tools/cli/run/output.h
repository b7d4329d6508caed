/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Where the report goes. A file is checked before the run, and changed only by a report. */
#ifndef PMUTAB_CLI_RUN_OUTPUT_H
#define PMUTAB_CLI_RUN_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

struct output {
	const char *path;
	FILE *stream;
	bool is_own; /* else it is standard output or error */
	bool is_new;
};

/*
 * Both return false after reporting why. A NULL @path is standard error, and "-" standard output.
 */
bool output_open(struct output *output, const char *path);
bool output_close(struct output *output, bool was_written);

#endif
