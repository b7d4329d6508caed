/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Gives each repeat the same standard input: a file is rewound, and a pipe or socket is replayed.
 */
#ifndef PMUTAB_CLI_RUN_INPUT_H
#define PMUTAB_CLI_RUN_INPUT_H

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

struct input {
	off_t start; /* of a file, or -1 */

	/* Of a pipe or socket. */
	bool replays, is_socket;
	int source; /* our real standard input */
	bool has_ended;
	FILE *copy; /* of all that was taken from the source */
	off_t size;
	int failure; /* an errno */

	/* During a run. */
	pthread_t feeder;
	int pipe, stop;
};

/* Unless it @repeats, or from a terminal, the input passes through untouched. */
void input_open(struct input *input, bool repeats);
/* Around each run. Both return false after reporting why. */
bool input_begin(struct input *input);
bool input_end(struct input *input);
void input_close(struct input *input);

#endif
