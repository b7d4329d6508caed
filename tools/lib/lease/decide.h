/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* One try at a request, against the ledger and the machine as they are now. */
#ifndef PMUTAB_LEASE_DECIDE_H
#define PMUTAB_LEASE_DECIDE_H

#include "tools/lib/lease/lease.h"
#include "tools/lib/lease/line.h"
#include "tools/lib/lease/offer.h"

struct pmutab__decision {
	/* Given. */
	struct pmutab_lease_options options;
	struct pmutab_request request;
	struct pmutab__config config;

	/* Found before the ledger is locked. */
	struct pmutab_cpuset foreign; /* in others' exclusive cpusets */
	struct pmutab_cpuset busy; /* starts with what our cgroups are seen to hold */

	/* Found under the lock. */
	struct pmutab__survey survey;
	struct pmutab__offer offer;
	struct pmutab__ahead ahead;
	struct pmutab_cpuset leased, stuck;
};

/*
 * Fills in the lease's topology, and its record's parent, queue, pool, CPUs and idle neighbours.
 * Fails with -EBUSY if waiting may help.
 */
int pmutab__decide(struct pmutab__decision *decision, struct pmutab_lease *lease,
		   struct pmutab_error *error);
/* Has the allocator give its reasons for the last answer. */
void pmutab__decision_explain(struct pmutab__decision *decision, struct pmutab_lease *lease);
void pmutab__decision_release(struct pmutab__decision *decision);

/* taken.c */

/* The innermost lease that the caller runs in, or NULL. */
const struct pmutab__record *pmutab__find_parent(const struct pmutab__survey *survey,
						 const struct pmutab__hierarchy *hierarchy);
/* Whether @record keeps its CPUs from a caller that runs in @parent, which may be NULL. */
bool pmutab__holds_against(const struct pmutab__survey *survey, const struct pmutab__record *record,
			   const struct pmutab__record *parent);

#endif
