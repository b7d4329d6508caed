/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Runs other programs, always from an argument list and never through a shell. */
#ifndef PMUTAB_COMMON_PROCESS_H
#define PMUTAB_COMMON_PROCESS_H

#include <sys/types.h>

#include "tools/common/memory.h"

struct command {
	const char *const *argv;
	const struct buffer *input; /* or NULL */
	int lock; /* a descriptor to keep open in the program, or 0 */
	/* Called as output arrives; it may consume some of the buffer. NULL collects it all. */
	void (*receive)(void *context, struct buffer *output);
	void *context;

	struct buffer output; /* never NULL after the run */
	char *error; /* after a failure: what the program said, on one line */
};

#define ARGV(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* True if the program exited with 0. */
bool command_run(struct command *command);
void command_free(struct command *command);
/* Runs a program for its effect. Returns NULL, or a new message. */
char *command_try(const char *const *argv);
/* What a program prints, less its last newline, as a new string. NULL if it fails. */
char *command_answer(const char *const *argv);
/* Starts a program in a session of its own. Returns its pid, or -1 with errno set. */
pid_t command_detach(const char *program, const char *const *argv, int input, int output);

#endif
