/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Runs a sweep: plans, starts what was planned, takes in the results, and plans again. */
#ifndef PMUTAB_SWEEP_DRIVE_DRIVE_H
#define PMUTAB_SWEEP_DRIVE_DRIVE_H

#include "tools/sweep/plan/queue.h"
#include "tools/sweep/pool/pool.h"
#include "tools/sweep/store/session.h"

struct drive_options {
	bool bisect;
	bool verbose; /* a line for each run that ends */
	bool fetch; /* run "git fetch" before each look at a watched range */
	double interval; /* seconds between those looks */
	double decay;
};

/*
 * The session must be loaded, and its sweep stored. Returns 0; STATUS_REFUSED if some run found no
 * worker; STATUS_TROUBLE if the pool is out of reach; or 128 + N if stopped by signal N.
 */
int drive(struct session *session, struct pool *pool, const struct drive_options *options);

#endif
