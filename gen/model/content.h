/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reads one JSON file into entries, or into descriptions of metric groups. */
#ifndef PMUTAB_GEN_MODEL_CONTENT_H
#define PMUTAB_GEN_MODEL_CONTENT_H

#include "gen/model/repeats.h"

/* Zeroed at first. It holds the memory that one process reuses from file to file. */
struct reader {
	struct source source;
	struct scanner scanner;
	struct converter converter;
	ARRAY(struct entry) entries;
	ARRAY(const void *) notes; /* of each entry, if they are inspected */
	struct repeats repeats;
	/* Records that are interned together, and whose entries are not complete until then. */
	struct batched {
		struct record record;
		size_t entry;
		struct span span; /* to remember it by, unless its end is 0 */
	} batch[32];
	size_t batched;
	ARRAY(struct group_description) descriptions;
};

/* The architecture's standard files must have been read and indexed. */
struct file_content *content_read(struct reader *reader, const struct tree *tree,
				  const struct file *file);

void reader_free(struct reader *reader);

#endif
