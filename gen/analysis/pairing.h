/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Which of a tree's models is which of a vendor's, by CPU id; and then which entry is which. */
#ifndef PMUTAB_GEN_ANALYSIS_PAIRING_H
#define PMUTAB_GEN_ANALYSIS_PAIRING_H

#include "gen/analysis/drivers.h"
#include "gen/vendor/vendor.h"

/* A folder of the tree, and the vendor's models that it serves. */
struct pairing {
	const char *name; /* below the architecture; "" for the standard events */
	const struct model *model; /* NULL if there is no such folder */
	const struct mapfile_row *row; /* the first that names it, or NULL */
	ARRAY(const struct vendor_model *) lists;
};

/* A vendor's CPU id that gets no table, or that of another of the vendor's models. */
struct stray {
	const struct vendor_model *list;
	const struct vendor_id *id;
	const struct mapfile_row *row; /* that takes it, or NULL */
	const struct model *namesake; /* a folder that bears the model's name, or NULL */
	const char *folder; /* that an import will give it a row for */
};

/* Zeroed at first. */
struct pairings {
	ARRAY(struct pairing) pairs; /* by name */
	ARRAY(struct stray) strays;
};

/* The architecture is NULL if the tree has none of the vendor's kind. */
void pairings_find(struct pairings *pairings, const struct tree *tree, const struct arch *arch,
		   const struct vendor_list *vendor);
struct pairing *pairings_add(struct pairings *pairings, const char *name, const struct model *model,
			     const struct vendor_model *list);
void pairings_free(struct pairings *pairings);

/* NULL if no pairing has that folder. */
struct pairing *pairing_named(const struct pairings *pairings, const char *name);

/* The pairing may be NULL. */
bool pairing_has_list(const struct pairing *pairing, const struct vendor_model *list);

/* Whether the word is the name of the model, or one of its CPU ids. */
bool vendor_model_is(const struct vendor_model *list, const char *kind, const char *word);

/* The MODEL argument that reads just the paired models of a vendor's tree. */
const char *pairings_models(const struct pairings *pairings);

/* An architecture's standard entries as one model, whose name is "". */
const struct model *standard_model(const struct tree *tree, const struct arch *arch);

/* The model of that name in a vendor's tree. NULL if it was not read. */
const struct model *model_of_list(const struct tree *lists, const struct vendor_model *list);

struct match {
	const struct entry *ours, *theirs; /* either may be NULL */
	const struct vendor_model *list; /* that theirs is from */
	bool metric;
	bool is_general; /* all of the pairing's lists have the event, with one encoding */
	bool is_disputed; /* they give it different encodings */
};

/* Zeroed at first; free at. */
struct matches {
	struct match *at;
	size_t count, capacity;
};

/*
 * Replaces the matches with those of one pairing. An event comes once, and a metric once for each
 * list that has it. The tree's metrics count only if a list has any.
 */
void pairing_match(struct matches *matches, const struct pairing *pairing,
		   const struct tree *lists);

/* Whether a term such as "umask=1" comes from a key of the vendors', and so is theirs to decide. */
bool term_is_vendors(const struct dialect *dialect, const char *term);

/* Whether the tree's event counts what the vendor's does. A Filter that only it has may narrow
 * that. */
bool encodings_agree(const struct dialect *dialect, const struct record *ours,
		     const struct record *theirs);

/* Whether it is on the vendor's PMU, or has the driver's name for a PMU that the vendor calls
 * otherwise. */
bool pmus_agree(const struct drivers *drivers, const struct record *ours,
		const struct record *theirs);

#endif
