/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A progress bar on standard error, if that is a terminal. */
#ifndef PMUTAB_CLI_RUN_PROGRESS_H
#define PMUTAB_CLI_RUN_PROGRESS_H

#include <stdbool.h>

struct progress {
	unsigned int total;
	double started, drawn; /* seconds */
	bool is_shown;
};

void progress_start(struct progress *progress, unsigned int total);
void progress_show(struct progress *progress, unsigned int done);
void progress_end(const struct progress *progress);

#endif
