// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The mapfile after an import: new versions in old rows, and rows for the ids that had none. */
#include <strings.h>

#include "gen/base/bytes.h"
#include "gen/import/import.h"
#include "gen/model/mapfile.h"

#define HEADER "Family-model,Version,Filename,EventType\n"
/* "GenuineIntel", or a MIDR up to its implementer. */
#define MAKER_LENGTH 12

/* The text takes the place of size bytes. */
struct splice {
	size_t offset, size;
	const char *text;
	size_t number;
};

struct editor {
	const struct import *import;
	const struct source *source;
	const char *line_end;
	ARRAY(struct splice) splices;
};

bool list_is_older(const struct pairing *pairing)
{
	const char *own = pairing->row ? row_column(pairing->row, COLUMN_VERSION) : "";

	return pairing->model && version_differs(pairing) &&
	       strverscmp(own + strspn(own, "Vv"),
			  pairing->lists.at[0]->version +
				  strspn(pairing->lists.at[0]->version, "v")) > 0;
}

bool version_differs(const struct pairing *pairing)
{
	const char *version = pairing->lists.at[0]->version;

	return version && pairing->row &&
	       strcasecmp(row_column(pairing->row, COLUMN_VERSION), version);
}

static void splice(struct editor *editor, size_t offset, size_t size, const char *text)
{
	size_t number = editor->splices.count;

	*array_push(&editor->splices) = (struct splice){ offset, size, text, number };
}

static void renew_versions(struct editor *editor, struct outcome *outcome)
{
	const char *version = outcome->pairing->lists.at[0]->version;

	array_for_each(row, &editor->import->arch->rows) {
		const char *old = row_column(row, COLUMN_VERSION), *at;

		if (strcmp(row_folder(row), outcome->pairing->name) || !strcasecmp(old, version))
			continue;
		/* It may stand in quotes. */
		at = strstr(editor->source->text + row->csv.fields[COLUMN_VERSION].offset, old);
		if (at && at <= editor->source->text + row->csv.fields[COLUMN_FOLDER].offset) {
			splice(editor, at - editor->source->text, strlen(old), version);
			outcome->old_version = old;
		}
	}
}

static size_t line_start(const struct editor *editor, const struct mapfile_row *row)
{
	size_t offset = row->csv.offset;

	while (offset && !strchr("\r\n", editor->source->text[offset - 1]))
		offset--;
	return offset;
}

static size_t line_after(const struct editor *editor, const struct mapfile_row *row)
{
	const char *end = editor->source->text + row->csv.offset;

	end += strcspn(end, "\r\n");
	return end + (starts_with(end, "\r\n") ? 2 : !!*end) - editor->source->text;
}

/* After the folder's own rows, or else among its maker's: Intel's go by folder, and Arm's by id. */
static size_t usual_place(const struct editor *editor, const struct pairing *pairing,
			  const char *pattern)
{
	size_t key = editor->import->vendor->vendor->is_converted ? COLUMN_FOLDER : COLUMN_CPUID;
	const struct mapfile_row *own = NULL, *before = NULL, *first = NULL;

	array_for_each(row, &editor->import->arch->rows) {
		if (!strcmp(row_folder(row), pairing->name))
			own = row;
		if (strncmp(row_column(row, COLUMN_CPUID), pattern, MAKER_LENGTH))
			continue;
		first = first ? first : row;
		if (strcmp(row_column(row, key), key == COLUMN_FOLDER ? pairing->name : pattern) <
			    0 &&
		    (!before || strcmp(row_column(row, key), row_column(before, key)) >= 0))
			before = row;
	}
	if (own || before)
		return line_after(editor, own ? own : before);
	return first ? line_start(editor, first) : editor->source->size;
}

static void add_rows(struct editor *editor, struct outcome *outcome)
{
	const struct import *import = editor->import;
	const struct pairing *pairing = outcome->pairing;
	const struct mapfile_row *last = NULL;
	ARRAY(struct vendor_id) ids = { 0 };
	struct string_list patterns = { 0 };
	size_t latest = editor->source->size;
	char comma;

	array_for_each(stray, &import->pairings.strays) {
		if (strcmp(stray->folder, pairing->name))
			continue;
		*array_push(&ids) = *stray->id;
		/* The first row that matches wins. */
		if (stray->row && line_start(editor, stray->row) < latest)
			latest = line_start(editor, stray->row);
	}
	if (import->arch && import->arch->rows.count)
		last = &import->arch->rows.at[import->arch->rows.count - 1];
	comma = last && last->csv.separator ? last->csv.separator : ',';
	vendor_join_ids(ids.at, ids.count, &patterns);
	array_for_each(pattern, &patterns) {
		size_t offset = import->arch ? usual_place(editor, pairing, *pattern) : latest;

		splice(editor, offset < latest ? offset : latest, 0,
		       store_printf("%s%c%s%c%s%ccore%s", *pattern, comma,
				    pairing->lists.at[0]->version ?: "v1", comma, pairing->name,
				    comma, editor->line_end));
		*array_push(&outcome->new_rows) = store_copy(*pattern, strlen(*pattern));
	}
	strings_free(&patterns);
	free(ids.at);
}

static int by_offset(const void *left, const void *right)
{
	const struct splice *a = left, *b = right;

	return ORDER(a->offset, b->offset) ?: ORDER(a->number, b->number);
}

void plan_rows(struct import *import)
{
	const struct source fresh = { .text = HEADER, .size = strlen(HEADER) };
	const struct source *source = import->arch ? &import->arch->mapfile : &fresh;
	struct editor editor = { import, source, .line_end = source_line_end(source) };
	struct buffer *out = &import->mapfile;
	size_t done = 0;

	array_for_each(outcome, &import->outcomes) {
		if (outcome->is_passed_over || (!outcome->pairing->model && !outcome->added))
			continue;
		if (import->arch && outcome->pairing->lists.at[0]->version)
			renew_versions(&editor, outcome);
		add_rows(&editor, outcome);
	}
	array_sort(&editor.splices, by_offset);
	array_for_each(change, &editor.splices) {
		buffer_add(out, source->text + done, change->offset - done);
		if (change->offset == source->size && out->size &&
		    !strchr("\r\n", out->data[out->size - 1]))
			buffer_add_string(out, editor.line_end);
		buffer_add_string(out, change->text);
		done = change->offset + change->size;
	}
	if (editor.splices.count)
		buffer_add(out, source->text + done, source->size - done);
	free(editor.splices.at);
}
