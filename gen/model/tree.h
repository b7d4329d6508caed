/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The model of an event tree: architectures, models, files, and the tables that they make. */
#ifndef PMUTAB_GEN_MODEL_TREE_H
#define PMUTAB_GEN_MODEL_TREE_H

#include "gen/model/values.h"
#include "gen/read/csv.h"

#define TREE_DEEPEST_FOLDER 4 /* below an architecture */
#define TREE_MOST_ITEMS 200000 /* files and folders */
#define TREE_LARGEST ((uint64_t)1 << 30) /* bytes of JSON */

struct mapfile_row {
	struct csv_row csv;
	const struct model *model; /* that its third field names, or NULL */
};

struct arch {
	const char *name;
	const char *kind; /* "x86" and so on, by what it holds; or else its name */
	const char *path;
	bool built_in; /* "test" and "common": no mapfile, and no MODEL filter */
	bool lone; /* files outside any tree: no mapfile either */
	bool inspected; /* the rules of "check" run on it, and say more than the reader could */
	bool standards_broken; /* so that a name may be missing for that reason alone */
	const struct arch *lender; /* of the standard events that lone files lack, or NULL */
	ARRAY(struct model *) models; /* sorted by name */
	struct source mapfile; /* of no text if it cannot be read */
	ARRAY(struct mapfile_row) rows;
};

/* The entries of one PMU in a table. */
struct group {
	intern_id pmu;
	uint32_t first, count;
};

/* Entries in perf's order. Without METRIC_TABLES there is one group, of no PMU. */
struct table {
	const struct entry **entries;
	size_t count;
	struct group *groups;
	size_t group_count;
};

struct model_tables {
	struct table events; /* without METRIC_TABLES, every record */
	struct table metrics;
	struct diags diags;
};

struct model {
	const struct arch *arch;
	const char *path;
	const char *name; /* the path below the architecture: "arm/cortex-a53" */
	const char *id; /* "arm_cortex_a53" */
	bool sys;
	size_t index; /* in the tree */
	ARRAY(struct file *) files; /* its own, in reading order */
	const struct model_tables *tables;
};

struct group_description {
	intern_id name, description;
};

struct file_content {
	struct entry *entries; /* in reading order, nameless ones too */
	struct group_description *descriptions;
	size_t count; /* of whichever the file holds */
	uint64_t digest; /* if the request asks for it */
	bool broken; /* it could not be read or parsed, and counts as empty */
	const void *notes, **entry_notes; /* what inspect_file() and inspect() returned */
	struct diags diags;
};

enum file_kind {
	FILE_STANDARD,
	FILE_RECORDS,
	FILE_GROUPS
};

struct file {
	enum file_kind kind;
	struct arch *arch;
	const struct model
		*model; /* NULL at the top of an architecture, and in a vendor's folder */
	const char *path;
	intern_id topic;
	size_t index; /* in the tree */
	const struct file_content *content;
};

/* A row of a mapfile, or one that "test" or "common" implies. */
struct map_row {
	const char *arch, *cpuid;
	const struct model *model;
	struct place place; /* no place for an implied row */
};

/* What the reader has in hand. At the end of a file there is no entry. */
struct reading {
	const struct file *file;
	const struct scanner *scanner;
	struct converter *converter; /* with the keyed members, and where to report */
	const struct entry *entry;
	const struct entry *standard; /* what its ArchStdEvent names, or NULL */
};

struct tree;

struct tree_request {
	const char *folder;
	const char *arch; /* a name, "all" or "none"; NULL for files outside any tree */
	const char *models; /* a list, "all" or "none" */
	/* Optional, for files outside any tree: */
	const char *file; /* the only one to read */
	const char *kind; /* of their architecture */
	const struct arch *lender; /* of standard events, from a tree that is loaded */
	const struct dialect *dialect;
	bool keeps_formulas; /* the caller will ask for them again, with formula_of() */
	bool takes_digests; /* of the files, which the caller may rewrite */
	bool without_built_in; /* "test" and "common" are not added to a named architecture */
	/*
	 * Optional, and called in whichever process reads the file. Both return notes in the store.
	 * inspect() gets each record as it is read. If it reports nothing, an object of the same
	 * bytes gets the same notes unread, so they must hold no offset in the file.
	 */
	const void *(*inspect)(const struct reading *reading, void *context);
	const void *(*inspect_file)(const struct reading *reading,
				    const struct file_content *content, void *context);
	/* Optional. Gets each model in order once it has its tables, while others are being read.
	 */
	void (*take_model)(const struct model *model, void *context);
	void *context;
	/* Optional. Gets the tree when it is loaded. */
	void (*finish)(struct tree *tree);
};

struct input {
	const char *path;
	uint64_t inode; /* 0 if it is not known. It spares asking the system about each input */
};

/* Everything that the lists point to is in the store. */
struct tree {
	struct tree_request request;
	ARRAY(struct arch *) archs; /* by name */
	ARRAY(struct model *) models; /* in reading order */
	ARRAY(struct file *) files; /* in reading order */
	ARRAY(struct map_row) map; /* by architecture and line, rows of empty models too */
	ARRAY(struct group_description) descriptions; /* by name, the last of each */
	ARRAY(struct input) inputs; /* every file and folder that was read */
	uint64_t bytes;
	unsigned int workers;
	struct diags diags;
};

#define tree_has(tree, trait) dialect_has((tree)->request.dialect, trait)

/* Reads what it can, and collects every error in diags. Call pool_prepare() first. */
void tree_load(struct tree *tree, const struct tree_request *request);
void tree_free(struct tree *tree);

static inline void tree_add_input(struct tree *tree, const char *path, uint64_t inode)
{
	*array_push(&tree->inputs) = (struct input){ path, inode };
}

static inline struct place entry_place(const struct tree *tree, const struct entry *entry)
{
	return place_at(tree->files.at[entry->file]->path, entry->name_offset);
}

#endif
