/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* How one tree is to be read: a release's traits, with the tables of the tree's own jevents.py. */
#ifndef PMUTAB_GEN_MODEL_DIALECT_H
#define PMUTAB_GEN_MODEL_DIALECT_H

#include "gen/model/keys.h"
#include "gen/release/releases.h"
#include "gen/release/script.h"

struct dialect {
	trait_set traits;
	struct lookup lookups[LOOKUP_COUNT];
	key_set keys; /* that are read */
	key_set term_keys; /* that give a term of the event string */
	bool shows_lost_msr; /* a missing MSRValue reads as in jevents.py, "None", and not as 0 */
	enum key *key_of_term; /* for each row of the terms' lookup */
};

#define dialect_has(dialect, trait) (((dialect)->traits & TRAIT(trait)) != 0)

/* A copy that has shows_lost_msr, for holding a tree to a vendor's lists. */
const struct dialect *dialect_for_vendors(const struct dialect *dialect);

/*
 * In the store. jevents may be NULL, and a table that it lacks is the release's. Returns NULL if
 * a term has a key that key_named() refuses, or that is a later release's for another use.
 * No worker may be running.
 */
const struct dialect *dialect_new(const struct release *release, const struct script *jevents);

#endif
