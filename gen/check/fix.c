// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/check/fix.h"

#include <stdio.h>

#include "gen/os/output.h"
#include "gen/read/report.h"
#include "tools/common/text.h"

static int by_offset(const void *a, const void *b)
{
	const struct repair *x = *(const struct repair *const *)a,
			    *y = *(const struct repair *const *)b;

	return x->offset != y->offset ? ORDER(x->offset, y->offset) : ORDER(x->size, y->size);
}

/* A repair that overlaps an earlier one waits for the next reading. */
static void rewrite(const struct source *source, const struct finding *findings, size_t count)
{
	ARRAY(const struct repair *) repairs = { 0 };
	struct output output;
	size_t done = 0;

	for (size_t i = 0; i < count; i++) {
		for (const struct repair *repair = findings[i].diag->repairs; repair;
		     repair = repair->next)
			*array_push(&repairs) = repair;
	}
	array_sort(&repairs, by_offset);
	output_open(&output, source->path);
	buffer_add(&output.text, source->mark->bytes, source->mark->size);
	for (size_t i = 0; i < repairs.count; i++) {
		const struct repair *repair = repairs.at[i];

		if (repair->offset < done || repair->offset + repair->size > source->size)
			continue;
		buffer_add(&output.text, source->text + done, repair->offset - done);
		buffer_add_string(&output.text, repair->text);
		done = repair->offset + repair->size;
	}
	buffer_add(&output.text, source->text + done, source->size - done);
	output_finish(&output);
	output_commit(&output);
	free(repairs.at);
}

static size_t fix_file(struct source *source, const struct finding *findings, size_t count)
{
	ARRAY(struct place *) places = { 0 };
	struct diags ignored = { 0 };
	size_t fixed = 0;

	for (size_t i = 0; i < count; i++) {
		if (findings[i].diag->repairs)
			*array_push(&places) = &findings[i].diag->place;
	}
	/* Offsets count in UTF-8, and a wide file would have to change throughout. */
	if (places.count && source_read(source, findings->diag->place.path, &ignored) &&
	    !source->mark->encoding) {
		places_locate(places.at, places.count);
		rewrite(source, findings, count);
		fixed = places.count;
	}
	for (size_t i = 0; i < count; i++) {
		struct diag *diag = findings[i].diag;

		if (fixed && diag->repairs)
			put_text_line(stderr, "%s:%u:%u: fixed: %s [%s]", diag->place.path,
				      diag->place.line, diag->place.column, diag->message,
				      diag->rule);
		diag->repairs = NULL;
	}
	free(places.at);
	return fixed;
}

size_t fix_findings(struct findings *findings)
{
	const struct finding *list = findings->list.at;
	struct source source = { 0 };
	size_t fixed = 0;

	for (size_t first = 0, end = 0; first < findings->list.count; first = end) {
		while (end < findings->list.count &&
		       !strcmp(list[end].diag->place.path, list[first].diag->place.path))
			end++;
		fixed += fix_file(&source, list + first, end - first);
	}
	source_free(&source);
	return fixed;
}
