// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/emit/rows.h"

#include <endian.h>

/* Other CPUs wrote most of the values, so a loop asks for those of this many rows ahead. */
#define AHEAD 8

void rows_init(struct rows *rows, const struct column *column, trait_set traits)
{
	*rows = (struct rows){ 0 };
	for (; column->member; column++) {
		if (!traits_include(traits, column->needs))
			continue;
		if (column->kind == COLUMN_OWN)
			rows->own[rows->own_count++] = *column;
		else
			rows->rest[rows->rest_count++] = *column;
	}
}

void rows_free(struct rows *rows)
{
	free(rows->list.at);
	free(rows->records.at);
	free(rows->rests.at);
	free(rows->cells.at);
}

/* A value's position is its index. It may be left from another set of rows, so it is checked. */
#define index_in(array, id)                                                      \
	({                                                                       \
		uint32_t *index_ = &interned(id)->position;                      \
		if (*index_ >= (array)->count || (array)->at[*index_] != (id)) { \
			*index_ = (array)->count;                                \
			*array_push(array) = (id);                               \
		}                                                                \
		*index_;                                                         \
	})

void rows_add(struct rows *rows, const struct table *table)
{
	for (size_t i = 0; i < table->count; i++) {
		intern_id record = table->entries[i]->record;
		uint32_t row = index_in(&rows->records, record);

		*array_push(&rows->list) = row;
	}
}

/* Also notes the texts of each row's own cells, while the record is at hand. */
void rows_place_rests(struct rows *rows, struct strings *strings)
{
	const struct record *last = NULL;
	size_t stride = rows->own_count + 1;
	uint32_t *cell, index = 0;

	rows->cells.count = rows->records.count * stride;
	rows->cells.at =
		array_grow(rows->cells.at, &rows->cells.capacity, rows->cells.count, sizeof(*cell));
	cell = rows->cells.at + rows->placed * stride;
	for (size_t i = rows->placed; i < rows->records.count; i++) {
		const struct record *record = record_of(rows->records.at[i]);
		uint32_t rest[FIELD_COUNT], differs = !last;

		for (size_t j = 0; j < rows->own_count; j++)
			*cell++ = record->field[rows->own[j].field];
		for (size_t j = 0; last && j < rows->rest_count; j++)
			differs |= record->field[rows->rest[j].field] ^
				   last->field[rows->rest[j].field];
		last = record;

		if (differs) {
			intern_id id;

			for (size_t j = 0; j < rows->rest_count; j++) {
				const struct column *column = &rows->rest[j];

				rest[j] = column->kind == COLUMN_REST_NUMBER
						  ? record_number(record, column->field)
						  : strings_place(strings,
								  record->field[column->field]);
			}
			id = intern(INTERN_ROW, rest, rows->rest_count * sizeof(*rest));
			index = index_in(&rows->rests, id);
		}
		*cell++ = index;
	}
}

static void place_cells(struct rows *rows, struct strings *strings, size_t first, size_t end)
{
	size_t stride = rows->own_count + 1;

	strings_part(strings);
	for (size_t i = rows->placed; i < rows->records.count; i++) {
		uint32_t *cells = rows->cells.at + i * stride;
		const uint32_t *later =
			i + AHEAD < rows->records.count ? cells + AHEAD * stride : cells;

		for (size_t j = first; j < end; j++) {
			__builtin_prefetch(interned(later[j]), 1);
			cells[j] = strings_place(strings, cells[j]);
		}
	}
}

/* The names stay together, so that a search touches nothing else. */
void rows_place_own(struct rows *rows, struct strings *strings)
{
	place_cells(rows, strings, 0, 1);
	place_cells(rows, strings, 1, rows->own_count);
	rows->placed = rows->records.count;
}

unsigned int width_for(size_t limit)
{
	return 2 + (limit > 1 << 16) + (limit > 1 << 24);
}

/* Writes four bytes, whatever the width. */
static inline char *put_cell(char *at, uint32_t value, unsigned int width)
{
	value = htole32(value ^ CELL_FLIP);
	memcpy(at, &value, sizeof(value));
	return at + width;
}

struct cell_starts rows_to_cells(const struct rows *rows, struct widths widths,
				 struct buffer *cells)
{
	size_t own = rows->own_count, records = rows->records.count;
	struct cell_starts starts = { .list = cells->size };
	const uint32_t *cell = rows->cells.at;
	char *at = buffer_room(cells, 4 * (rows->list.count + records * (own + 1) +
					   rows->rests.count * rows->rest_count));

	for (size_t i = 0; i < rows->list.count; i++)
		at = put_cell(at, rows->list.at[i], widths.index);
	starts.rows = at - cells->data;
	for (size_t i = 0; i < records; i++) {
		for (size_t j = 0; j < own; j++)
			at = put_cell(at, *cell++, widths.offset);
		at = put_cell(at, *cell++, widths.index);
	}
	starts.rests = at - cells->data;
	for (size_t i = 0; i < rows->rests.count; i++) {
		cell = (const uint32_t *)text_of(rows->rests.at[i]);
		for (size_t j = 0; j < rows->rest_count; j++)
			at = put_cell(at, cell[j], widths.offset);
	}
	cells->size = at - cells->data;
	return starts;
}
