/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The two sides of a comparison: what the words on the command line mean, and reading that. */
#ifndef PMUTAB_GEN_DIFF_SIDES_H
#define PMUTAB_GEN_DIFF_SIDES_H

#include "gen/diff/changes.h"

struct side {
	const char *name; /* as the user gave it */
	enum scope scope;
	struct tree_request request;
	struct tree tree;
};

/* Sets the scopes and the requests, but for the dialects. Returns false after reporting why not. */
bool sides_find(struct side sides[2], const char *arch);

/* Also sets the comparison's scope and, against a vendor, its pairings. */
void sides_load(struct side sides[2], struct comparison *comparison);

#endif
