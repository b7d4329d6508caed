// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/read/report.h"

#include <stdio.h>

#include "gen/os/files.h"
#include "gen/read/source.h"
#include "tools/common/text.h"

int compare_places(const struct place *a, const struct place *b)
{
	int order = strcmp(a->path, b->path);

	/* Adding 1 puts NO_OFFSET first. */
	return order ? order : (a->offset + 1 > b->offset + 1) - (a->offset + 1 < b->offset + 1);
}

static int by_place(const void *a, const void *b)
{
	return compare_places(*(struct place *const *)a, *(struct place *const *)b);
}

static int by_place_and_message(const void *left, const void *right)
{
	const struct diag *a = *(struct diag *const *)left, *b = *(struct diag *const *)right;
	int order = compare_places(&a->place, &b->place);

	if (!order)
		order = (a->place.column > b->place.column) - (a->place.column < b->place.column);
	return order ? order : strcmp(a->message, b->message);
}

/* LF, CRLF and a lone CR each end a line. Without branches, a loop over this is vectorised. */
static bool ends_line(const char *c)
{
	return (*c == '\n') | ((*c == '\r') & (c[1] != '\n'));
}

/* Moves the cursor on to the offset. */
static void advance(struct place *cursor, const struct source *source, size_t offset)
{
	size_t at = cursor->offset, end = offset < source->size ? offset : source->size;
	unsigned int lines = 0;

	for (size_t i = at; i < end; i++)
		lines += ends_line(source->text + i);
	if (lines) {
		cursor->line += lines;
		cursor->column = 1;
		for (at = end; !ends_line(source->text + at - 1);)
			at--;
	}
	for (; at < end; at++)
		cursor->column += (source->text[at] & 0xc0) != 0x80;
	cursor->offset = end;
}

void places_locate(struct place **places, size_t count)
{
	struct place cursor = { 0 };
	struct source source = { 0 };
	struct diags ignored = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct overlay *overlay = overlay_of(places[i]->path);

		if (overlay && overlay->trace)
			overlay->trace(overlay, &places[i]->path, &places[i]->offset);
	}
	sort(places, count, sizeof(*places), by_place);
	for (size_t i = 0; i < count; i++) {
		struct place *place = places[i];

		if (place->offset == NO_OFFSET)
			continue;
		if (!cursor.path || strcmp(cursor.path, place->path)) {
			cursor = (struct place){ .path = place->path, .line = 1, .column = 1 };
			if (!source_read(&source, place->path, &ignored))
				source.size = 0;
		}
		advance(&cursor, &source, place->offset);
		place->line = cursor.line;
		place->column = cursor.column;
	}
	source_free(&source);
}

void diags_settle(struct diags *diags)
{
	ARRAY(struct place *) places = { 0 };
	ARRAY(struct diag *) sorted = { 0 };

	for (struct diag *diag = diags->first; diag; diag = diag->next) {
		*array_push(&sorted) = diag;
		*array_push(&places) = &diag->place;
		if (diag->other.path)
			*array_push(&places) = &diag->other;
	}
	places_locate(places.at, places.count);
	array_sort(&sorted, by_place_and_message);

	*diags = (struct diags){ 0 };
	for (size_t i = 0; i < sorted.count; i++) {
		sorted.at[i]->next = NULL;
		diags_append(diags, &(struct diags){ sorted.at[i], sorted.at[i], 1 });
	}
	free(places.at);
	free(sorted.at);
}

static void print(const struct place *place, const char *severity, const char *message)
{
	if (place->line)
		put_text_line(stderr, "%s:%u:%u: %s: %s", place->path, place->line, place->column,
			      severity, message);
	else
		put_text_line(stderr, "%s: %s: %s", place->path, severity, message);
}

enum status diags_report(struct diags *diags)
{
	diags_settle(diags);
	for (const struct diag *diag = diags->first; diag; diag = diag->next) {
		print(&diag->place, "error", diag->message);
		if (diag->other.path)
			print(&diag->other, "note", "the first is here");
	}
	if (diags_have_trouble(diags))
		return STATUS_TROUBLE;
	return diags->count ? STATUS_REFUSED : STATUS_OK;
}

void diag_warn(struct place place, const char *message)
{
	struct place *pointer = &place;

	places_locate(&pointer, 1);
	print(&place, "warning", message);
}
