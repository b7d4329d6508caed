// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/read/csv.h"

#include "gen/base/store.h"
#include "tools/lib/base/text.h"

/* How many bytes of padding are at text, a no-break space included. */
static size_t padding_at(const char *text, char separator)
{
	if (*text == ' ' || (*text == '\t' && separator != '\t'))
		return 1;
	return text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

/* Returns the separator after the field, or the line's end. */
static const char *read_field(const char *at, const char *end, struct csv_row *row,
			      struct buffer *field)
{
	size_t kept = 0;

	if (at < end && *at == '"') {
		for (at++; at < end && (*at != '"' || at[1] == '"'); at++)
			buffer_add_char(field, *(at += *at == '"'));
		if (at == end)
			row->fault = "a quoted field is not closed on its line";
		else
			at++;
	}
	for (; at < end && *at != row->separator; at++)
		buffer_add_char(field, *at);

	for (size_t i = 0, padding; i < field->size; i += padding ? padding : 1) {
		padding = padding_at(buffer_string(field) + i, row->separator);
		if (!padding)
			kept = i + 1;
	}
	field->size = kept;
	return at;
}

/* Returns whether any field holds something. */
static bool split(const struct source *source, const char *at, const char *end, struct csv_row *row)
{
	struct buffer field = { 0 };
	bool filled = false;

	row->field_count = 0;
	row->fault = NULL;
	do {
		size_t offset;

		while (at < end && padding_at(at, row->separator))
			at += padding_at(at, row->separator);
		offset = at - source->text;
		field.size = 0;
		at = read_field(at, end, row, &field);
		filled |= field.size != 0;
		if (row->field_count < CSV_KEPT_FIELDS)
			row->fields[row->field_count] =
				(struct csv_field){ store_copy(field.data, field.size), offset };
		row->field_count++;
	} while (at++ < end);
	buffer_free(&field);
	return filled;
}

/* The first of the separators that gives a row its three fields. */
static char choose_separator(const char *line, const char *end)
{
	for (const char *separator = ",;\t"; *separator; separator++) {
		const char *first = memchr(line, *separator, end - line);

		if (first && memchr(first + 1, *separator, end - first - 1))
			return *separator;
	}
	return ',';
}

bool csv_next(const struct source *source, size_t *offset, struct csv_row *row)
{
	const char *text_end = source->text + source->size;

	while (*offset < source->size) {
		const char *line = source->text + *offset, *end = line;

		while (end < text_end && *end != '\n' && *end != '\r')
			end++;
		*row = (struct csv_row){ .offset = *offset, .first_line = !*offset };
		*offset = end + 1 - source->text;
		if (end == line || *line == '#')
			continue;
		row->separator = choose_separator(line, end);
		if (!split(source, line, end, row) || row->fields[0].text[0] == '#')
			continue;
		if (line + pmutab__utf8_span(line, end - line) < end)
			row->fault = "this line is not UTF-8 text; save the file as UTF-8";
		return true;
	}
	return false;
}
