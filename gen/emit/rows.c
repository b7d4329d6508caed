// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/emit/rows.h"

#include "gen/base/fatal.h"
#include "gen/emit/literal.h"

/* Records and strings lie scattered over megabytes: ask for them this many turns ahead. */
#define AHEAD 12

void rows_init(struct rows *rows, const struct column *column, enum era era)
{
	*rows = (struct rows){ 0 };
	for (; column->member; column++) {
		if (column->since > era)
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
	free(rows->cells);
}

/* A value's note is its index. It may be left from another set of rows, so it is checked. */
#define index_in(array, id)                                                      \
	({                                                                       \
		uint32_t *index_ = &interned(id)->note;                          \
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
		uint32_t row;

		if (i + AHEAD < table->count)
			__builtin_prefetch(interned(table->entries[i + AHEAD]->record));
		row = index_in(&rows->records, record);
		*array_push(&rows->list) = row;
	}
}

/* Also notes the texts of each row's own cells, while the record is at hand. */
void rows_place_rests(struct rows *rows, struct strings *strings)
{
	const struct record *last = NULL;
	uint32_t *cell, index = 0;

	cell = rows->cells =
		must_calloc(rows->records.count, (rows->own_count + 1) * sizeof(*cell));
	for (size_t i = 0; i < rows->records.count; i++) {
		const struct record *record = record_of(rows->records.at[i]);
		uint32_t rest[FIELD_COUNT], differs = !last;

		if (i + AHEAD < rows->records.count)
			__builtin_prefetch(record_of(rows->records.at[i + AHEAD]));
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
	for (size_t i = 0; i < rows->records.count; i++) {
		uint32_t *cells = rows->cells + i * stride;

		for (size_t j = first; j < end; j++) {
			if (i + AHEAD < rows->records.count)
				__builtin_prefetch(interned(cells[AHEAD * stride + j]));
			cells[j] = strings_place(strings, cells[j]);
		}
	}
}

/* The names stay together, so that a search touches nothing else. */
void rows_place_own(struct rows *rows, struct strings *strings)
{
	place_cells(rows, strings, 0, 1);
	place_cells(rows, strings, 1, rows->own_count);
}

unsigned int width_for(size_t limit)
{
	return 2 + (limit > 1 << 16) + (limit > 1 << 24);
}

static inline void put_cell(struct buffer *bytes, uint32_t value, unsigned int width)
{
	char *at = buffer_room(bytes, 4);

	at[0] = (char)value;
	at[1] = (char)(value >> 8);
	at[2] = (char)(value >> 16);
	at[3] = (char)(value >> 24);
	bytes->size += width;
}

/* A whole row of zeros follows, or gcc warns that an empty array has no row to read. */
static void write_cells(struct buffer *bytes, struct output *output)
{
	for (int i = 0; i < FIELD_COUNT; i++)
		put_cell(bytes, 0, 4);
	literal_write(output, bytes->data, bytes->size);
	buffer_free(bytes);
}

void rows_write_list(const struct rows *rows, struct widths widths, struct output *output)
{
	struct buffer bytes = { 0 };

	buffer_room(&bytes, (rows->list.count + 4) * widths.index);
	for (size_t i = 0; i < rows->list.count; i++)
		put_cell(&bytes, rows->list.at[i], widths.index);
	write_cells(&bytes, output);
}

void rows_write_own(const struct rows *rows, struct widths widths, struct output *output)
{
	const uint32_t *cell = rows->cells;
	struct buffer bytes = { 0 };

	buffer_room(&bytes,
		    (rows->records.count + 2) * (rows->own_count * widths.offset + widths.index));
	for (size_t i = 0; i < rows->records.count; i++) {
		for (size_t j = 0; j < rows->own_count; j++)
			put_cell(&bytes, *cell++, widths.offset);
		put_cell(&bytes, *cell++, widths.index);
	}
	write_cells(&bytes, output);
}

void rows_write_rests(const struct rows *rows, struct widths widths, struct output *output)
{
	struct buffer bytes = { 0 };

	for (size_t i = 0; i < rows->rests.count; i++) {
		const uint32_t *cells = (const uint32_t *)text_of(rows->rests.at[i]);

		for (size_t j = 0; j < rows->rest_count; j++)
			put_cell(&bytes, cells[j], widths.offset);
	}
	write_cells(&bytes, output);
}
