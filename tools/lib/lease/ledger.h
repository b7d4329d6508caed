/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A snapshot of the ledger, and the walk through the machine's cpusets that goes with it. */
#ifndef PMUTAB_LEASE_LEDGER_H
#define PMUTAB_LEASE_LEDGER_H

#include "tools/lib/cgroup/cgroup.h"
#include "tools/lib/lease/survey.h"

#include <pmutab/ledger.h>

struct pmutab_ledger {
	struct pmutab__store store;
	struct pmutab__survey survey;
};

/* @id is that of the lease if the cgroup's name is one of this ledger's, and else NULL. */
typedef int (*pmutab__walk_fn)(struct pmutab__cgroup *cgroup, const char *path, const char *id,
			       void *context);

/* Visits every cgroup below the mount, children first. A result other than 0 ends the walk. */
int pmutab__walk_cgroups(const struct pmutab__store *store, pmutab__walk_fn visit, void *context);

#endif
