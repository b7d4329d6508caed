/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Which keys of one entry must change, so that it has the vendor's values. */
#ifndef PMUTAB_GEN_IMPORT_KEYS_H
#define PMUTAB_GEN_IMPORT_KEYS_H

#include "gen/import/import.h"

/* The parts of an entry that the vendor can have a say in. */
enum {
	PART_ENCODING = 1 << 0,
	PART_UNIT = 1 << 1,
	PART_DETAILS = 1 << 2, /* descriptions, flags, counters and the period */
	PART_OLD_DETAILS = 1 << 3, /* those that the vendor does not have */
};

/* Each scanner holds one object. Values that differ only in their spelling stay. */
void keys_update(struct key_changes *changes, const struct dialect *dialect,
		 const struct scanner *ours, const struct scanner *theirs, unsigned int parts);

/* For a new entry. Keys that this release of perf would not read are left out. */
void keys_copy(struct key_changes *changes, const struct dialect *dialect,
	       const struct scanner *theirs);

/* For a new entry that refers to the standard event of its name. */
void keys_refer(struct key_changes *changes, const struct scanner *theirs);

/* Makes such an entry an event of its own, with the vendor's code. */
void keys_detach(struct key_changes *changes, const struct scanner *ours,
		 const struct scanner *theirs);

#endif
