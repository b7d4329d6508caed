/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What differs in meaning between two trees, and the three forms of the report. */
#ifndef PMUTAB_GEN_DIFF_CHANGES_H
#define PMUTAB_GEN_DIFF_CHANGES_H

#include "gen/analysis/fields.h"
#include "gen/analysis/names.h"
#include "gen/analysis/pairing.h"
#include "gen/analysis/scope.h"
#include "gen/analysis/terms.h"
#include "gen/check/findings.h"

/* In the report's order. An entry has the first that applies, and may be broken or altered too. */
enum change_kind {
	CHANGE_BROKEN, /* a metric names what no longer exists, or a broken metric */
	CHANGE_REMOVED,
	CHANGE_RENAMED, /* with the same encoding or formula */
	CHANGE_REENCODED,
	CHANGE_FORMULA,
	CHANGE_VALUES, /* any other field that perf acts on */
	CHANGE_ALTERED, /* the formula is the same, but something that it names is not */
	CHANGE_ADDED,
	CHANGE_MOVED, /* to another file, and so to another topic */
	CHANGE_TEXT,
	CHANGE_KINDS
};

#define TEXT_FIELDS (FIELD_BIT(FIELD_DESC) | FIELD_BIT(FIELD_LONG_DESC) | FIELD_BIT(FIELD_TOPIC))

extern const char *const change_names[CHANGE_KINDS];

struct change {
	enum change_kind kind;
	bool metric;
	const struct record *old, *new; /* either may be NULL */
	field_set fields; /* that differ */
	intern_id through; /* the name that breaks or alters a metric */
	bool is_echo; /* all that differs follows from a rename */
	const char *note; /* against a vendor: a clause on the vendor's value, or NULL */
};

struct model_changes {
	const struct model *old, *new; /* either may be NULL */
	const struct change *changes; /* by kind, events first, then by PMU and name */
	size_t count;
	size_t counts[CHANGE_KINDS][2]; /* of events and of metrics */
	size_t compared; /* against a vendor: the events that both have */
};

struct row_change {
	const char *verb; /* "added", "removed", "retargeted", "repatterned" or "reordered" */
	const struct map_row *old, *new; /* either may be NULL */
	const char *id; /* for "reordered", a CPU id that goes from the old row to the new */
};

struct group_change {
	intern_id name;
	const char *old, *new; /* either may be NULL */
};

struct version_change {
	const struct model *model;
	const char *ours, *theirs;
};

struct comparison {
	const struct tree *old, *new;
	enum scope scope;
	const char *model; /* the user's word for the only models to compare, or NULL */
	const struct pmu_facts *facts;
	ARRAY(const struct model_changes *) models; /* those that differ, by name */
	ARRAY(struct row_change) rows;
	ARRAY(struct group_change) groups;
	struct findings brought, mended; /* of "check", on one side only */

	/* If just one side is a vendor's lists: */
	const struct vendor_list *vendor;
	bool vendor_is_old;
	struct pairings pairings;
	ARRAY(struct version_change) versions;
	size_t compared; /* events */
};

/* Zeroed at first. It holds the memory that one process reuses from model to model. */
struct comparer {
	ARRAY(struct change) changes;
	struct names old, new;
	const void *renames; /* of the present model, for words_only_renamed() */
};

/* Fills in the lists. The trees and the scope must be set. */
void compare_trees(struct comparison *comparison);
void compare_mapfiles(struct comparison *comparison);
/* After the trees. It reads both again, with the rules of "check". */
void compare_findings(struct comparison *comparison);
/* In place of those three. The pairings must be set too. */
void compare_with_vendor(struct comparison *comparison);
void comparison_free(struct comparison *comparison);

/* The result is in the store. */
struct model_changes *compare_models(struct comparer *comparer, const struct comparison *comparison,
				     const struct model *old, const struct model *new);

/* Puts the changes in the store, less those of kind CHANGE_KINDS. */
struct model_changes *comparer_finish(const struct comparer *comparer);
void comparer_free(struct comparer *comparer);

/* Those of the set. */
field_set differing_fields(const struct record *old, const struct record *new, field_set set);
int by_kind_and_name(const void *a, const void *b);

/* Adds the metrics that are broken or altered. Both sets of names must be indexed. */
void find_impact(struct comparer *comparer);

static inline bool field_differs(const struct record *a, const struct record *b, enum field field)
{
	return a->field[field] != b->field[field] &&
	       field_meaning(a, field) != field_meaning(b, field);
}

static inline const struct record *change_record(const struct change *change)
{
	return change->new ? change->new : change->old;
}

/* The defining field by value, less the sampling period, which changes no count. */
static inline intern_id what_is_counted(const struct record *record, bool metric)
{
	return metric ? record->field[FIELD_METRIC_EXPR]
		      : terms_by_value(record->field[FIELD_EVENT], false);
}

static inline bool comparison_is_equal(const struct comparison *comparison)
{
	return !comparison->models.count && !comparison->rows.count && !comparison->groups.count &&
	       !comparison->versions.count && !comparison->pairings.strays.count;
}

/* "x86/skylake", in the store. */
const char *model_title(const struct model *model);

/* These write to standard output. With all set, nothing is folded into a count. */
void comparison_write_text(const struct comparison *comparison, bool all);
void comparison_write_markdown(const struct comparison *comparison, bool all);
void comparison_write_json(const struct comparison *comparison, bool all);

#endif
