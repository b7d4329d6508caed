/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Records as rows of little-endian cells. Equal records share a row, and a list gives the row of
 * each entry of each table. The fields that seldom vary go to a second set of rows, the "rests",
 * whose index is a row's last cell.
 */
#ifndef PMUTAB_GEN_EMIT_ROWS_H
#define PMUTAB_GEN_EMIT_ROWS_H

#include "gen/emit/strings.h"
#include "gen/model/tree.h"

/* Columns come in this order. */
enum column_kind {
	COLUMN_OWN, /* text in the row; the first is the name */
	COLUMN_REST_TEXT,
	COLUMN_REST_NUMBER,
};

struct column {
	const char *member; /* of perf's struct; NULL after the last */
	enum field field;
	enum column_kind kind;
	trait_set needs;
};

struct rows {
	struct column own[FIELD_COUNT], rest[FIELD_COUNT];
	size_t own_count, rest_count;
	ARRAY(uint32_t) list;
	ARRAY(intern_id) records;
	ARRAY(intern_id) rests; /* interned cells */
	ARRAY(uint32_t) cells; /* own_count + 1 for each record */
	size_t placed; /* records whose strings have their places */
};

void rows_init(struct rows *rows, const struct column *columns, trait_set traits);
void rows_free(struct rows *rows);

/* Adds the table's entries to the list. */
void rows_add(struct rows *rows, const struct table *table);

/* For the rows that are new, in this order: place the rests' strings, then the rows' own. */
void rows_place_rests(struct rows *rows, struct strings *strings);
void rows_place_own(struct rows *rows, struct strings *strings);

/* Cells are this wide. */
struct widths {
	unsigned int offset, index;
};

/* The bytes that hold every number below the limit; at least 2. */
unsigned int width_for(size_t limit);

/* Every cell has these bits flipped: compilers take long over NULs and unprintable bytes. */
#define CELL_FLIP 0x40404040U

/* Where the three arrays start. */
struct cell_starts {
	size_t list, rows, rests;
};

/* Appends the list, the rows and the rests. */
struct cell_starts rows_to_cells(const struct rows *rows, struct widths widths,
				 struct buffer *cells);

#endif
