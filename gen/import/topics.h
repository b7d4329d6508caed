/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The file of a model that a new entry goes into. Its name is the entry's topic in "perf list". */
#ifndef PMUTAB_GEN_IMPORT_TOPICS_H
#define PMUTAB_GEN_IMPORT_TOPICS_H

#include "gen/import/import.h"

/* Events by name, each with its file. Zeroed at first; free at. */
struct neighbours {
	struct neighbour {
		const char *name;
		const struct file *file;
	} * at;
	size_t count, capacity;
};

/* Replaces them with the events of those models. */
void neighbours_gather(struct neighbours *neighbours, const struct model *const *models,
		       size_t count);

/* The model's own events count first, and then the architecture's. The model may be NULL. */
const char *file_name_for(const struct import *import, const struct model *model,
			  const struct neighbours *own, const struct neighbours *others,
			  const struct entry *theirs);

/* NULL if the model has no file of that name, or is NULL. */
const struct file *model_file_named(const struct model *model, const char *name);

#endif
