/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the parts of the driver share. */
#ifndef PMUTAB_SWEEP_DRIVE_DRIVER_H
#define PMUTAB_SWEEP_DRIVE_DRIVER_H

#include "tools/sweep/drive/drive.h"
#include "tools/sweep/view/progress.h"

struct driver {
	struct session *session;
	struct pool *pool;
	const struct drive_options *options;
	struct progress progress;
	struct attempts active; /* of every sweep, as of the last driver_settle() */
	ARRAY(int64_t) cancelled;
	double hold_until; /* on the steady clock: the plan waits for the rest of a round */
	double hold_round; /* when that round was queued */
};

static inline bool driver_owns(const struct driver *driver, const struct attempt *attempt)
{
	return attempt->sweep == driver->session->sweep.id;
}

/* Starts the entries that have a worker, but for those that another sweep has got to first. */
void driver_launch(struct driver *driver, const struct queue *queue);
/* Finishes the runs that are over, and adopts those of dead sweeps. True if there were any. */
bool driver_settle(struct driver *driver);
void driver_finish(struct driver *driver, const struct attempt *attempt, struct result *result);
/* Tells a run to stop. It is finished by this call, or by a later driver_settle(). */
void driver_cancel(struct driver *driver, const struct attempt *attempt);

#endif
