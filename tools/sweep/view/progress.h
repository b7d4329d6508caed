/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A few lines at the foot of a terminal, redrawn as a sweep goes on. Elsewhere it draws nothing. */
#ifndef PMUTAB_SWEEP_VIEW_PROGRESS_H
#define PMUTAB_SWEEP_VIEW_PROGRESS_H

#include "tools/sweep/store/session.h"

struct progress {
	bool enabled;
	unsigned int lines; /* now on the screen */
	unsigned int finished; /* runs */
	double started, drawn; /* on the steady clock */
};

void progress_init(struct progress *progress);
void progress_draw(struct progress *progress, const struct session *session,
		   const struct attempts *active);
/* Call it before printing anything else. */
void progress_clear(struct progress *progress);

#endif
