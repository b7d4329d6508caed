// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * An event file. The scanner must agree with jansson, recognising repeated objects must give the
 * records that reading each one gives, and "fmt" must change no value, and nothing a second time.
 */
#include "gen/fmt/layout.h"
#include "gen/model/content.h"
#include "gen/model/standard.h"
#include "tests/fuzz/gen.h"
#include "tests/gen/scan-oracle.h"

static void require_same(const struct file_content *a, const struct file_content *b)
{
	require(a->broken == b->broken && a->count == b->count);
	require(a->diags.count == b->diags.count);
	require(!a->count || !memcmp(a->entries, b->entries, a->count * sizeof(*a->entries)));
}

static void read_as_every_kind(struct reader *reader, const char *path,
			       const struct dialect *dialect)
{
	struct arch arch = { .name = "arch" };
	struct file file = { FILE_STANDARD, &arch, .path = path, .topic = intern_string("topic") };
	struct tree tree = { .request.dialect = dialect };
	struct file_content *standard, *quick;
	struct outcome *outcomes = reader->repeats.outcomes;

	*array_push(&tree.files) = &file;
	standard = content_read(reader, &tree, &file);
	for (size_t i = 0; i < standard->count; i++)
		standard_add(&tree, &standard->entries[i], &standard->diags);
	require_clear_errors(&standard->diags);

	file.kind = FILE_GROUPS;
	require_clear_errors(&content_read(reader, &tree, &file)->diags);

	file.kind = FILE_RECORDS;
	quick = content_read(reader, &tree, &file);
	require_clear_errors(&quick->diags);
	require_same(quick, content_read(reader, &tree, &file));
	/* Without them, no object is skipped. */
	reader->repeats.outcomes = NULL;
	require_same(quick, content_read(reader, &tree, &file));
	reader->repeats.outcomes = outcomes;
	free(tree.files.at);
}

static bool lay_out(const void *bytes, size_t size, struct buffer *out, json_t **value)
{
	struct source source = { 0 };
	struct diags diags = { 0 };
	bool done = source_set(&source, "text", bytes, size, &diags) &&
		    layout_json(&source, INDENT_OWN, out, &diags);

	*value = done ? json_loadb(source.text, source.size, ORACLE_FLAGS, NULL) : NULL;
	source_free(&source);
	return done;
}

static void require_stable_layout(const void *bytes, size_t size)
{
	struct buffer once = { 0 }, twice = { 0 };
	json_t *before, *after = NULL;

	if (lay_out(bytes, size, &once, &before)) {
		require(lay_out(once.data, once.size, &twice, &after));
		require(!strcmp(buffer_string(&once), buffer_string(&twice)));
		require(!before || json_equal(before, after));
	}
	json_decref(before);
	json_decref(after);
	buffer_free(&once);
	buffer_free(&twice);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct reader reader = { 0 };
	const char *disagreement;
	size_t accepted = 0;

	start_afresh();
	repeats_prepare(&reader.repeats, 16 * size);
	disagreement = scan_disagreement(data, size, &accepted);
	if (disagreement)
		fprintf(stderr, "the scanner %s\n", disagreement);
	require(!disagreement);

	require_stable_layout(data, size);
	read_as_every_kind(&reader, file_holding(data, size), dialect_new(release_for(size), NULL));
	reader_free(&reader);
	return 0;
}
