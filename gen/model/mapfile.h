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
	COLUMN_TYPE,
	COLUMN_COUNT
};

/* Empty if the row has no such column. */
static inline const char *row_column(const struct mapfile_row *row, size_t column)
{
	return column < row->csv.field_count ? row->csv.fields[column].text : "";
}

/* The folder that the row names, whether or not it exists. */
static inline const char *row_folder(const struct mapfile_row *row)
{
	return row->model ? row->model->name : row_column(row, COLUMN_FOLDER);
}

/* Keeps the mapfile in the architecture, and adds to the map its good rows, or the one row that
 * "test" or "common" implies. */
void mapfile_read(struct tree *tree, struct arch *arch, const char *path, struct filter *filter);

#endif
