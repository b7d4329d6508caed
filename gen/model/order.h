/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Puts a model's entries in perf's order, and deals with repeated names. */
#ifndef PMUTAB_GEN_MODEL_ORDER_H
#define PMUTAB_GEN_MODEL_ORDER_H

#include "gen/model/tree.h"

struct sort_item {
	const char *name;
	const struct entry *entry;
	intern_id pmu;
};

/* Zeroed at first. It holds the memory that one process reuses from model to model. */
struct sorter {
	ARRAY(struct sort_item) events, metrics;
	struct buffer spare;
	ARRAY(size_t) runs;
};

/* Give it the model's files in reading order, then finish. */
void order_add(struct sorter *sorter, const struct tree *tree, const struct file_content *content);
struct model_tables *order_finish(struct sorter *sorter, const struct tree *tree,
				  const struct model *model);

void sorter_free(struct sorter *sorter);

#endif
