/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a rule gets to look at: a record, a file, a model or an architecture. */
#ifndef PMUTAB_GEN_CHECK_VIEWS_H
#define PMUTAB_GEN_CHECK_VIEWS_H

#include "gen/analysis/drivers.h"
#include "gen/analysis/names.h"
#include "gen/base/nearest.h"
#include "gen/model/reread.h"

/* So that a file with thousands of unknown names takes linear time. */
#define MOST_SUGGESTIONS 200

/* A formula where it stands. Offsets here and in the notes count from the entry's opening brace. */
struct written {
	const struct formula *formula; /* NULL if there is none */
	uint32_t offset; /* of the value, or of the entry's name if the formula is inherited */
	const char *quoted; /* the JSON text; "" if that has no escapes, NULL if it is inherited */
};

struct metric_notes {
	struct written expr, threshold;
	uint32_t name_offset, group_offset, end_offset;
};

/* What later rules need to know of an entry, and its record does not keep. */
struct entry_notes {
	intern_id spelling; /* the name as it is written */
	intern_id meant; /* in lower case, a name that the entry has lost to a fault */
	const struct metric_notes *metric;
	const struct sibling *sibling; /* NULL if it is none */
	bool has_faulty_keys; /* so its encoding may not be the one that was meant */
};

struct file_notes {
	/* Of a broken file: every string in it, in lower case, since any may be a name. */
	const intern_id *strings;
	size_t string_count;
};

/* An event with an encoding of its own, among the others of its file. */
struct sibling {
	intern_id record, spelling, brief;
	intern_id family; /* the name up to its dot */
	intern_id counters; /* Counter and PEBS */
	intern_id encoding; /* by value */
	uint32_t offset; /* of its name in the file; 0 in the notes */
	uint64_t code;
	bool has_umask, has_cmask, has_msr_value;
	bool reported;
};

/* The standard files of the architecture that was last asked for. Zeroed at first. */
struct standards {
	const struct arch *arch;
	ARRAY(const struct file *) files;
};

struct record_view {
	const char *rule;
	const struct tree *tree;
	const struct pmu_facts *facts;
	const struct file *file;
	const struct scanner *scanner;
	const struct member *members;
	size_t member_count;
	struct converter *converter;
	const struct record *record; /* NULL for the object that describes metric groups */
	const struct entry *entry, *standard;
	struct diag *first; /* of the findings on this record, the reader's included */
	key_set faulty; /* keys that have a finding already */
	key_set misspelt; /* keys that an unknown one was meant to be */
	struct entry_notes notes;
	struct written expr, threshold; /* the record's own */
	unsigned int *suggestions;
	struct standards *standards;
};

struct file_view {
	const char *rule;
	const struct file *file;
	const struct source *source;
	struct diags *diags;
	struct sibling *siblings;
	size_t sibling_count;
};

/* A reference in a metric's formula or threshold, and what it means. */
struct use {
	size_t symbol; /* the metric's */
	const struct written *written;
	const struct reference *reference;
	struct resolution resolution;
	bool in_threshold;
};

struct model_view {
	const char *rule;
	const struct tree *tree;
	const struct model *model;
	struct diags *diags;
	struct names names;
	struct standards standards;
	ARRAY(struct use) uses; /* by symbol */
	const struct pmu_facts *facts;
	struct drivers drivers;
	struct rereader rereader;
};

struct mapfile_line {
	struct csv_row row;
	const struct model *model; /* that its third field names, or NULL */
	bool header;
	bool reported;
};

struct arch_view {
	const char *rule;
	const struct tree *tree;
	const struct arch *arch;
	struct diags *diags;
	ARRAY(struct mapfile_line) lines;
	bool *referenced; /* by the index of a model */
};

/* Reports at the key, after the entry's name, the key and its value. */
#define complain(view, key, ...)         \
	((view)->faulty |= KEY_BIT(key), \
	 value_error((view)->converter, key, (view)->rule, __VA_ARGS__))

/* Reports at any member, after the entry's name. */
#define complain_at(view, member, ...)                                                          \
	diag_about(diag_error((view)->converter->diags,                                         \
			      place_at((view)->file->path, (member)->key_offset), (view)->rule, \
			      __VA_ARGS__),                                                     \
		   (view)->notes.spelling, diag_quote((member)->key, (member)->key_size))

/* Makes the entry of that name, if there is one, the subject, and starts the message with it. */
__attribute__((returns_nonnull)) struct diag *diag_about(struct diag *diag, intern_id name,
							 const char *detail);

/* The value of a key that is a string and has no finding yet; else of size 0. */
static inline struct value sound_value(const struct record_view *view, enum key key)
{
	const struct member *member = keyed_get(&view->converter->keyed, key);

	if (!member || member->type != VALUE_STRING || view->faulty & KEY_BIT(key))
		return (struct value){ "", 0 };
	return (struct value){ member->value, member->value_size };
}

/* The finding that the reader has made at the key under the view's rule, or NULL. */
struct diag *readers_finding(const struct record_view *view, enum key key);

/* The object's key that a term such as "umask=1" has come from. */
enum key key_of_term(const struct dialect *dialect, const struct keyed *keyed, const char *term);

/* Adds to the end of the message. */
void diag_extend(struct diag *diag, const char *more);

void diag_repair(struct diag *diag, size_t offset, size_t size, const char *text);

/* The offset in the file of that byte of the formula. */
uint32_t written_offset(const struct entry *entry, const struct written *written, size_t index);

const struct entry_notes *notes_of(const struct tree *tree, const struct entry *entry);

static inline struct place place_in_entry(const struct tree *tree, const struct entry *entry,
					  uint32_t offset)
{
	return place_at(tree->files.at[entry->file]->path, entry->offset + offset);
}

void standards_choose(struct standards *standards, const struct tree *tree,
		      const struct arch *arch);

/* Offers the names of the standard events, and with all set those of the metrics too. */
void offer_standards(struct nearest *nearest, const struct standards *standards, bool all);

/* Where the use's name stands. */
struct place use_place(const struct model_view *view, const struct use *use);

static inline const char *quoted(intern_id text)
{
	return diag_quote(text_of(text), text_size(text));
}

static inline bool arch_is(const struct arch *arch, const char *kind)
{
	return !strcmp(arch->kind, kind);
}

#endif
