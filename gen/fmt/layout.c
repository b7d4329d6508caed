// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/fmt/layout.h"

#include "gen/read/escapes.h"
#include "gen/read/scan.h"

#define USUAL_INDENT 4
#define TAB_WIDTH 8

/* How many lines start with each indent, by its width. The last counts those of tabs alone. */
struct votes {
	size_t count[2 * WIDEST_INDENT + 2];
};

#define TABS (2 * WIDEST_INDENT + 1)

static void vote(struct votes *votes, const struct source *source, size_t offset)
{
	size_t start = offset, width = 0;

	while (start && (source->text[start - 1] == ' ' || source->text[start - 1] == '\t'))
		start--;
	if (!start || (source->text[start - 1] != '\n' && source->text[start - 1] != '\r'))
		return;
	for (size_t i = start; i < offset; i++)
		width += source->text[i] == '\t' ? TAB_WIDTH - width % TAB_WIDTH : 1;
	if (width && width == (offset - start) * TAB_WIDTH)
		votes->count[TABS]++;
	else if (width < TABS)
		votes->count[width]++;
}

static int winner(const struct votes *votes)
{
	int best = 0;

	for (int i = 1; i <= TABS; i++)
		best = votes->count[i] > votes->count[best] ? i : best;
	return best;
}

/* The indent that most of the file has. Keys in an array's objects are two levels deep. */
static int own_indent(struct scanner *scanner, const struct source *source, enum scan_shape shape)
{
	struct votes braces = { 0 }, keys = { 0 };
	struct diags ignored = { 0 };
	int brace, key;

	scan_start(scanner, source, shape, &ignored);
	while (scan_next(scanner)) {
		vote(&braces, source, scanner->object_offset);
		for (size_t i = 0; i < scanner->members.count; i++)
			vote(&keys, source, scanner->members.at[i].key_offset);
	}
	brace = winner(&braces);
	key = winner(&keys);
	if (key == TABS)
		return brace == TAB_WIDTH / 2 ? brace : INDENT_TAB;
	if (shape == SCAN_ONE_OBJECT)
		return key && key <= WIDEST_INDENT ? key : USUAL_INDENT;
	if (brace && (!key || key == 2 * brace))
		return brace == TABS ? INDENT_TAB : brace <= WIDEST_INDENT ? brace : USUAL_INDENT;
	return !key || key > 5 ? USUAL_INDENT : 2;
}

static void new_line(struct buffer *out, int indent, int depth)
{
	size_t size = (size_t)depth * (indent == INDENT_TAB ? 1 : indent);

	buffer_add_char(out, '\n');
	memset(buffer_room(out, size), indent == INDENT_TAB ? '\t' : ' ', size);
	out->size += size;
}

/* Only a nested value can hold a line end. */
static void add_value(struct buffer *out, const char *at, const char *end)
{
	for (const char *stop; (stop = memchr(at, '\r', end - at)); at = stop + 1) {
		buffer_add(out, at, stop - at);
		buffer_add_string(out, stop[1] == '\n' ? "" : "\n");
	}
	buffer_add(out, at, end - at);
}

static void add_object(struct buffer *out, const struct scanner *scanner, int indent, int depth)
{
	const char *text = scanner->source->text;

	buffer_add_char(out, '{');
	for (size_t i = 0; i < scanner->members.count; i++) {
		const struct member *member = &scanner->members.at[i];
		const char *key = text + member->key_offset;

		buffer_add_string(out, i ? "," : "");
		new_line(out, indent, depth + 1);
		buffer_add(out, key, escapes_source_index(key, member->key_size) + 1);
		buffer_add_string(out, ": ");
		add_value(out, text + member->value_offset,
			  text + member_end(scanner->source, member));
	}
	if (scanner->members.count)
		new_line(out, indent, depth);
	buffer_add_char(out, '}');
}

bool layout_json(const struct source *source, int indent, struct buffer *out, struct diags *diags)
{
	bool array = source->text[strspn(source->text, " \t\r\n")] != '{', failed;
	enum scan_shape shape = array ? SCAN_ARRAY_OF_OBJECTS : SCAN_ONE_OBJECT;
	struct scanner scanner = { 0 };
	size_t count = 0;

	if (indent == INDENT_OWN)
		indent = own_indent(&scanner, source, shape);
	out->size = 0;
	buffer_add_string(out, array ? "[" : "");
	for (scan_start(&scanner, source, shape, diags); scan_next(&scanner); count++) {
		buffer_add_string(out, count ? "," : "");
		if (array)
			new_line(out, indent, 1);
		add_object(out, &scanner, indent, array);
	}
	buffer_add_string(out, !array ? "\n" : count ? "\n]\n" : "]\n");
	failed = scanner.failed;
	scan_free(&scanner);
	return !failed;
}
