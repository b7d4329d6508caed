/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Runs one shell command to its end, and leaves none of its processes behind. */
#ifndef PMUTAB_SWEEP_RUNNER_SUPERVISE_H
#define PMUTAB_SWEEP_RUNNER_SUPERVISE_H

#include "tools/sweep/runner/output.h"

enum ending {
	ENDING_EXITED, /* by itself, with a status or a signal */
	ENDING_TIMED_OUT,
	ENDING_STOPPED, /* because the runner was told to stop */
	ENDING_UNSTARTED, /* errno says why */
};

struct supervision {
	const char *command, *folder;
	double timeout; /* seconds, or 0 */
	int log;
	struct output *output;

	int status; /* as a shell gives it: 128 + N after signal N */
	double seconds;
	uint64_t user_ns, system_ns, peak_bytes; /* of all its processes */
};

enum ending supervise(struct supervision *supervision);

#endif
