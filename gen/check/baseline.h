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
};

/* Returns false after reporting why it is no baseline. */
bool baseline_read(struct baseline *baseline, const struct source *source, struct diags *diags);

/* Takes in the findings that a baseline may accept. */
void baseline_take(struct baseline *baseline, const struct findings *findings);

/* The file is replaced whole or not at all. */
void baseline_write(const struct baseline *baseline, const char *path);

/* Removes the findings that the baseline holds. */
void baseline_apply(const struct baseline *baseline, struct findings *findings);

#endif
