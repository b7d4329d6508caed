/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The faults that a tree is known to have, by rule, model and name, and never by position. */
#ifndef PMUTAB_GEN_CHECK_BASELINE_H
#define PMUTAB_GEN_CHECK_BASELINE_H

#include "gen/check/findings.h"

#define BASELINE_VERSION 1

struct baseline_entry {
	const char *rule, *model, *name, *detail;
};

/* Zeroed at first. An entry stands for one finding, so equal ones are repeated. */
struct baseline {
	ARRAY(struct baseline_entry) entries; /* sorted */
	uint64_t digest; /* of the file that is to be written again, or NO_FILE */
};

/* Where a run has looked, and for what. */
struct coverage {
	const char *folder; /* below the tree; NULL for all but "test" and "common" */
	const enum severity *severities; /* by the index of the rule */
};

/* Returns false after reporting why it is no baseline. */
bool baseline_read(struct baseline *baseline, const struct source *source, struct diags *diags);

/*
 * Moves the findings into the baseline, in place of the entries that the run covers. Returns false,
 * and does nothing, if one of them hides what a file holds.
 */
bool baseline_renew(struct baseline *baseline, struct findings *findings,
		    const struct coverage *coverage);

/* Reports why, if it is not written. */
void baseline_write(const struct baseline *baseline, const char *path, struct diags *diags);

/* Removes the findings that the baseline holds. */
void baseline_apply(const struct baseline *baseline, struct findings *findings,
		    const struct coverage *coverage);

#endif
