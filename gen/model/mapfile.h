/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* An architecture's rows in the map from CPU ids to models. */
#ifndef PMUTAB_GEN_MODEL_MAPFILE_H
#define PMUTAB_GEN_MODEL_MAPFILE_H

#include "gen/model/filter.h"
#include "gen/model/tree.h"

enum {
	COLUMN_CPUID,
	COLUMN_VERSION,
	COLUMN_FOLDER,
	COLUMN_TYPE
};

/* Keeps the mapfile in the architecture, and adds to the map its good rows, or the one row that
 * "test" or "common" implies. */
void mapfile_read(struct tree *tree, struct arch *arch, const char *path, struct filter *filter);

#endif
