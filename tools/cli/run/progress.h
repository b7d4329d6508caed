/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A progress bar on standard error, if that is a terminal. */
#ifndef PMUTAB_CLI_RUN_PROGRESS_H
#define PMUTAB_CLI_RUN_PROGRESS_H

#include <stdbool.h>

struct progress {
	double started, drawn; /* seconds */
	bool is_shown;
};

void progress_start(struct progress *progress, bool is_wanted);
/* Before the next of @total things, which @what names. */
void progress_count(struct progress *progress, const char *what, unsigned int done,
		    unsigned int total);
/* The same, where they go on until @seconds from the start, at the latest. */
void progress_time(struct progress *progress, const char *what, unsigned int done, double seconds);
void progress_end(const struct progress *progress);

#endif
