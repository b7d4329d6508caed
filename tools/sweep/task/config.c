// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The syntax of git-config(1). */
#include "tools/sweep/task/config.h"

#include "tools/common/text.h"

#include <ctype.h>
#include <string.h>

#define CURLY_QUOTE "a curly quote; write a plain \""

struct reader {
	const char *at, *end;
	struct config_item item;
	unsigned int line, column;
	struct buffer section, subsection, key, value;
};

/* Any kind of line end, and the end of the text, read as '\n'. */
static int peek(const struct reader *reader)
{
	return reader->at == reader->end || *reader->at == '\r' ? '\n' : (unsigned char)*reader->at;
}

static int take(struct reader *reader)
{
	int next = peek(reader);

	if (reader->at == reader->end)
		return next;
	if (*reader->at++ == '\r' && reader->at < reader->end && *reader->at == '\n')
		reader->at++;
	reader->line += next == '\n';
	reader->column = next == '\n' ? 1 : reader->column + ((next & 0xc0) != 0x80);
	return next;
}

static bool take_if(struct reader *reader, int wanted)
{
	return peek(reader) == wanted && take(reader);
}

/* Word processors and web pages put U+2018 to U+201F in place of quotes. */
static bool is_at_curly_quote(const struct reader *reader)
{
	return reader->end - reader->at > 2 && !memcmp(reader->at, "\xe2\x80", 2) &&
	       (reader->at[2] & 0xf8) == 0x98;
}

static size_t skip_blanks(struct reader *reader)
{
	size_t count = 0;

	while (take_if(reader, ' ') || take_if(reader, '\t'))
		count++;
	return count;
}

static void skip_line(struct reader *reader)
{
	while (peek(reader) != '\n')
		take(reader);
}

static void put(struct buffer *buffer, char byte)
{
	buffer_add(buffer, &byte, 1);
}

static void restart(struct buffer *buffer)
{
	buffer->size = 0;
	buffer_add_string(buffer, "");
}

static void read_name(struct reader *reader, struct buffer *name)
{
	restart(name);
	while (isalnum(peek(reader)) || peek(reader) == '-')
		put(name, tolower(take(reader)));
}

static const char *read_header(struct reader *reader)
{
	struct config_item *item = &reader->item;

	take(reader);
	read_name(reader, &reader->section);
	item->section = reader->section.data;
	item->subsection = NULL;
	if (take_if(reader, '.')) {
		read_name(reader, &reader->subsection);
		item->subsection = reader->subsection.data;
	} else if (skip_blanks(reader) && take_if(reader, '"')) {
		restart(&reader->subsection);
		while (!take_if(reader, '"')) {
			take_if(reader, '\\');
			if (peek(reader) == '\n')
				return "this name has no closing quote";
			put(&reader->subsection, take(reader));
		}
		item->subsection = reader->subsection.data;
	}
	if (is_at_curly_quote(reader))
		return CURLY_QUOTE;
	return *item->section && take_if(reader, ']') ? NULL : "expected a header: [task \"NAME\"]";
}

static const char *read_escape(struct reader *reader)
{
	static const char names[] = "ntb\\\"", meanings[] = "\n\t\b\\\"";
	const char *name = strchr(names, peek(reader));

	if (!name && peek(reader) != '\n')
		return "unknown escape; write a backslash as \\\\";
	take(reader);
	if (name)
		put(&reader->value, meanings[name - names]);
	return NULL;
}

static const char *read_value(struct reader *reader)
{
	const char *error = NULL;
	bool quoted = false;

	restart(&reader->value);
	while (!error) {
		size_t blanks = quoted ? 0 : skip_blanks(reader);
		int next = peek(reader);

		if (next == '\n')
			return quoted ? "this value has no closing quote" : NULL;
		if (!quoted && (next == '#' || next == ';')) {
			reader->item.comment = next;
			reader->item.comment_touches = !blanks;
			skip_line(reader);
			break;
		}
		/* Text that was pasted from a web page has them, and the shell takes them for
		 * letters. */
		if (!quoted && next == 0xc2 && reader->end - reader->at > 1 &&
		    reader->at[1] == '\xa0')
			return "a no-break space; write a plain one, or put it in quotes";
		if (!quoted && !reader->value.size && is_at_curly_quote(reader))
			return CURLY_QUOTE;
		while (reader->value.size && blanks--)
			put(&reader->value, ' ');
		take(reader);
		if (next == '\\')
			error = read_escape(reader);
		else if (next == '"')
			quoted = !quoted;
		else
			put(&reader->value, next);
	}
	return error;
}

static const char *read_setting(struct reader *reader)
{
	const char *error;

	read_name(reader, &reader->key);
	reader->item.key = reader->key.data;
	skip_blanks(reader);
	if (peek(reader) == '\n')
		return NULL;
	if (!take_if(reader, '='))
		return "expected '=' after the key";
	error = read_value(reader);
	reader->item.value = reader->value.data;
	return error;
}

static char *read_items(struct reader *reader, config_fn visit, void *context)
{
	struct config_item *item = &reader->item;

	while (reader->at < reader->end) {
		const char *error = "expected a key, a [task \"NAME\"] header or a comment";
		char *refusal;

		if (skip_blanks(reader) || take_if(reader, '\n'))
			continue;
		if (peek(reader) == '#' || peek(reader) == ';') {
			skip_line(reader);
			continue;
		}
		*item = (struct config_item){ .line = reader->line,
					      .column = reader->column,
					      .section = item->section,
					      .subsection = item->subsection };
		if (peek(reader) == '[')
			error = read_header(reader);
		else if (isalpha(peek(reader)))
			error = read_setting(reader);
		else if (peek(reader) >= 0x80)
			error = "a character outside ASCII, perhaps a no-break space, stands where a key should";
		if (error)
			return xstrdup(error);
		refusal = visit(context, item);
		if (refusal) {
			reader->line = item->line;
			reader->column = item->column;
			return refusal;
		}
	}
	return NULL;
}

char *config_parse(const char *text, size_t size, config_fn visit, void *context,
		   unsigned int *line, unsigned int *column)
{
	struct reader reader = { text, text + size, { .section = "" }, .line = 1, .column = 1 };
	char *error;

	if (memchr(text, '\0', size)) {
		while (take(&reader))
			;
		reader.column--;
		error = xstrdup(NUL_IN_TEXT);
	} else {
		error = read_items(&reader, visit, context);
	}
	*line = reader.line;
	*column = reader.column;
	free(reader.section.data);
	free(reader.subsection.data);
	free(reader.key.data);
	free(reader.value.data);
	return error;
}
