/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reading the whole ledger, and judging each lease by its locks and its cgroup. */
#ifndef PMUTAB_LEASE_SURVEY_H
#define PMUTAB_LEASE_SURVEY_H

#include "tools/lib/lease/store.h"

struct pmutab__survey {
	struct pmutab__record **records; /* oldest first */
	size_t count, capacity;
	size_t own_filed; /* how many finished leases the caller has, whether read or not */
};

#define SURVEY_FILED (1U << 0) /* read the finished leases too */
#define SURVEY_LOCKED (1U << 1) /* the caller has the folder's lock, so drafts are debris */

/* Replaces @survey, which starts as zeros and must be released even if this fails. */
int pmutab__survey_take(struct pmutab__survey *survey, struct pmutab__store *store,
			unsigned int flags, struct pmutab_error *error);
void pmutab__survey_release(struct pmutab__survey *survey);

struct pmutab__record *pmutab__survey_find(const struct pmutab__survey *survey, const char *id);

/* Turns the state that was stored into the one that holds now. */
void pmutab__judge(const struct pmutab__store *store, struct pmutab__record *record);

/* Whether @name is that of a finished lease's record, and whose it claims to be. */
bool pmutab__is_filed_name(const char *name, uid_t *owner);

/* orphan.c: whether some process is of this lease's job, though none has its lock. */
bool pmutab__job_runs_on(const struct pmutab__record *record);

/* private.c: closes the ledger's file @name to other users, if it may hold a job's arguments. */
void pmutab__keep_private(struct pmutab__store *store, const char *name);

#endif
