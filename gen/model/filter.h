/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The MODEL argument: which folders below an architecture are read. */
#ifndef PMUTAB_GEN_MODEL_FILTER_H
#define PMUTAB_GEN_MODEL_FILTER_H

#include "gen/read/diag.h"
#include "tools/common/memory.h"

struct filter_entry {
	const char *path;
	size_t column; /* in the argument */
	bool used;
};

struct filter {
	bool everything;
	size_t depth; /* the slashes in the first entry: only folders with as many are filtered */
	ARRAY(struct filter_entry) entries;
};

void filter_parse(struct filter *filter, const char *argument);

/* Whether the path, or a folder above it, is left out. Marks the entry that names the path. */
bool filter_skips(struct filter *filter, const char *path);

/* Reports the entries that named no folder, and frees the filter. */
void filter_finish(struct filter *filter, struct diags *diags);

/* For an error in an argument. The column counts from the start of that argument. */
static inline struct place place_in_argument(size_t column)
{
	return (struct place){ "<command line>", NO_OFFSET, 1, column };
}

#endif
