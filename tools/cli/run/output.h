/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Where the report goes. A file is only checked before the run, since the command may remake its
 * folder. It is then replaced whole, or not at all.
 */
#ifndef PMUTAB_CLI_RUN_OUTPUT_H
#define PMUTAB_CLI_RUN_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

struct output {
	const char *name;
	FILE *stream;
	bool is_own; /* else it is standard output or error */

	/* Of an ordinary file, for which @stream writes to @text. */
	char *path; /* absolute */
	char *text;
	size_t size;
};

/*
 * Both return false after reporting why. A NULL @name is standard error, and "-" standard output.
 * It may not be one of the words of @command, nor standard input.
 */
bool output_open(struct output *output, const char *name, char **command);
bool output_close(struct output *output, bool was_written);

#endif
