/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The end of a lease: tearing it down, logging it, filing it, and at last collecting it. */
#ifndef PMUTAB_LEASE_SETTLE_H
#define PMUTAB_LEASE_SETTLE_H

#include "tools/lib/lease/survey.h"

/* How long a killed job gets to die before its lease counts as stuck. */
#define TEARDOWN_TIMEOUT_MS 3000

/* Whether the caller may change what @record's owner has left. */
bool pmutab__may_settle(const struct pmutab__record *record);

/*
 * With the editor's lock on @fd, ends a lease that is released or dead. Returns 0 if it is over,
 * -EINPROGRESS while a process holds its lock, or the teardown's failure. It is marked stuck by
 * that, unless it was merely busy and no time was given.
 */
int pmutab__settle_open(struct pmutab__store *store, int fd, struct pmutab__record *record,
			unsigned int timeout_ms, struct pmutab_error *error);

/* The same by name, for a lease without a holder; -EALREADY if there is nothing for us to do. */
int pmutab__settle(struct pmutab__store *store, const char *id, unsigned int timeout_ms,
		   struct pmutab_error *error);

/* Settles what the caller can without waiting. Returns how many leases that ended. */
size_t pmutab__settle_quickly(struct pmutab__store *store, const struct pmutab__survey *survey);

/* Writes the name that @record has once it is filed into @name, of STORE_NAME_SIZE bytes. */
void pmutab__filed_name(char *name, const struct pmutab__record *record);
/* Removes the caller's finished leases but the newest @keep. */
void pmutab__collect_oldest(struct pmutab__store *store, size_t keep);

/* Appends a finished lease to its owner's log; with @maybe_logged, unless it is there. */
int pmutab__log_lease(struct pmutab__store *store, const struct pmutab__record *record,
		      bool maybe_logged);

#endif
