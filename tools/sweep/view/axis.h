/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The commits that are named along a plot's axis. */
#ifndef PMUTAB_SWEEP_VIEW_AXIS_H
#define PMUTAB_SWEEP_VIEW_AXIS_H

#include "tools/sweep/store/session.h"

struct landmark {
	uint32_t commit;
	char *name; /* a tag, or else the start of the id */
	char date[16];
};

struct landmarks {
	struct landmark *at;
	size_t count, capacity;
};

/* The ends, then tags, then other commits: all that are this share of the history apart. */
void choose_landmarks(const struct session *session, double spacing, struct landmarks *landmarks);
void landmarks_free(struct landmarks *landmarks);

#endif
