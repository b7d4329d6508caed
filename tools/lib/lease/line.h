/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The line of requests that wait for CPUs. Nobody is given what one ahead of it could use. */
#ifndef PMUTAB_LEASE_LINE_H
#define PMUTAB_LEASE_LINE_H

#include "tools/lib/lease/survey.h"
#include "tools/lib/process/clock.h"

struct pmutab__ahead {
	struct pmutab_cpuset claimed; /* what those ahead could use */
	unsigned int count; /* of those that could use some of ours */
	const struct pmutab__record *blocker; /* the nearest that could use all of ours, or NULL */
};

/* Looks at the requests that came before @own (all, if it has no id yet) within the same parent. */
int pmutab__line_look_ahead(struct pmutab__ahead *ahead, const struct pmutab__survey *survey,
			    const struct pmutab__record *own);

/* An id that sorts after every request in the line, whatever the clock has done. */
void pmutab__line_next_id(const struct pmutab__survey *survey, char *id, size_t size);

/* Returns a descriptor whose closing wakes whoever waits behind lease @id, or -1. */
int pmutab__line_join(struct pmutab__store *store, const char *id);
void pmutab__line_leave(struct pmutab__store *store, const char *id, int fd);

/* Sleeps until another try could succeed; @blocker may be NULL. Returns as nap() does. */
int pmutab__line_wait(struct pmutab__store *store, const struct pmutab__record *blocker,
		      struct backoff *backoff);

#endif
