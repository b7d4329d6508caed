/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Takes a task's output as it comes, and puts off all work on it that would slow the task down. */
#ifndef PMUTAB_SWEEP_RUNNER_TRANSCRIPT_H
#define PMUTAB_SWEEP_RUNNER_TRANSCRIPT_H

#include "tools/sweep/runner/output.h"

struct transcript {
	int log;
	struct output *output;
	double seconds; /* spent on reading the output */
	bool tells_of_full_disk, tells_of_quota;

	struct buffer unread[STREAMS];
	uint64_t size;
	char *ring; /* the end of a log that is too long */
};

/* For struct pmutab_job_options. */
void transcript_take(void *transcript, int descriptor, const char *bytes, size_t size);
/* Feeds the rest to the output, and writes the end of the log. */
void transcript_finish(struct transcript *transcript);

#endif
