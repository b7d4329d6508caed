/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Which CPUs a request can be given. These are pure functions. */
#ifndef PMUTAB_LEASE_OFFER_H
#define PMUTAB_LEASE_OFFER_H

#include "tools/lib/lease/config.h"

#include <pmutab/lease.h>

/* What binds a request, apart from who holds which CPUs now. */
struct pmutab__limits {
	const struct pmutab_topology *topology;
	const struct pmutab__config *config;
	const struct pmutab__queue *queue; /* NULL if none narrows it */
	const struct pmutab_lease_info *parent; /* NULL if it is not nested */
	const struct pmutab_cpuset *permitted; /* what the caller may use */
	const struct pmutab_cpuset *foreign; /* in others' exclusive cpusets */
};

struct pmutab__offer {
	struct pmutab_cpuset pool; /* to run on */
	struct pmutab_cpuset reach; /* all that it might hold: the pool, and its quiet neighbours */
	struct pmutab_cpuset loud; /* of the pool: with a neighbour that can never be held idle */
};

int pmutab__offer_make(struct pmutab__offer *offer, const struct pmutab__limits *limits,
		       const struct pmutab_request *request, enum pmutab_quiet quiet);
void pmutab__offer_release(struct pmutab__offer *offer);

/* Allocates @cpus, and their @idle neighbours, around @busy. Fails as pmutab_alloc() does. */
int pmutab__offer_choose(const struct pmutab__offer *offer, const struct pmutab_topology *topology,
			 const struct pmutab_request *request, enum pmutab_quiet quiet,
			 const struct pmutab_cpuset *busy, struct pmutab_cpuset *cpus,
			 struct pmutab_cpuset *idle, struct pmutab_error *error);

#endif
