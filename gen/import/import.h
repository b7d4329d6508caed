/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* An import is planned whole, as edits to entries and rows, before any file is touched. */
#ifndef PMUTAB_GEN_IMPORT_IMPORT_H
#define PMUTAB_GEN_IMPORT_IMPORT_H

#include "gen/analysis/pairing.h"
#include "gen/analysis/pmus.h"
#include "gen/model/reread.h"

struct key_change {
	const char *key;
	const char *value; /* as JSON; NULL removes the key */
};

/* Zeroed at first; free at. */
struct key_changes {
	struct key_change *at;
	size_t count, capacity;
};

struct edit {
	const char *path;
	const struct file *file; /* NULL if it is still to be made */
	const struct entry *entry; /* NULL for a new one */
	const struct record *record; /* the vendor's */
	const struct key_change *changes; /* by key, in the store */
	size_t change_count;
};

/* What becomes of one folder. */
struct outcome {
	const struct pairing *pairing;
	bool is_passed_over; /* its list is older, and would undo the vendor's own repairs */
	size_t reencoded, updated, added;
	const char *old_version; /* if its rows get another */
	ARRAY(const char *) new_rows; /* their patterns */
	ARRAY(const char *) left_out; /* a sentence on each entry */
};

struct import {
	const struct vendor_list *vendor;
	const struct pmu_facts *facts;
	struct tree tree, lists;
	const struct arch *arch; /* NULL if the tree has none of that kind yet */
	const char *arch_path;
	bool has_one_model; /* the user has named it */
	const char *within; /* the folder below it that the user has named, or NULL */
	struct pairings pairings; /* those to import, and the ids that need a row */

	ARRAY(struct edit) edits;
	ARRAY(struct outcome) outcomes; /* one for each pairing */
	struct buffer mapfile; /* its new text; empty if it stays */
};

/* models.c. Sets the pairings. The word is the user's for the only model to import, or NULL. */
void choose_models(struct import *import, const char *word);

/* entries.c. Adds the edits and the outcomes. The lists must have been read by inspect_tree(). */
void plan_entries(struct import *import);

/* rows.c. Sets the mapfile, after the entries. */
void plan_rows(struct import *import);

/* Whether the folder's rows give another version than the vendor's. */
bool version_differs(const struct pairing *pairing);
bool list_is_older(const struct pairing *pairing);

/* files.c. Writes all, or else nothing and reports why. */
void import_write(struct import *import, struct diags *diags);

#endif
