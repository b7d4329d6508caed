// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/release/header.h"

#include "gen/base/bytes.h"
#include "gen/base/store.h"

struct token {
	const char *text;
	size_t size; /* 0 at the end */
};

struct reader {
	struct header *header;
	const struct source *source;
	const char *at;
};

static bool is_word_char(char c)
{
	return is_letter(c) || is_digit(c) || c == '_';
}

static bool token_is(struct token token, const char *text)
{
	return bytes_are(token.text, token.size, text);
}

/* Passes over spaces and comments. Within a directive it stops at the end of the line. */
static const char *skip_layout(const char *at, bool in_directive)
{
	for (;;) {
		if (at[0] == '/' && at[1] == '*') {
			const char *end = strstr(at + 2, "*/");

			at = end ? end + 2 : strchr(at, '\0');
		} else if (at[0] == '/' && at[1] == '/') {
			at += strcspn(at, "\n");
		} else if (at[0] == '\\' && (at[1] == '\n' || (at[1] == '\r' && at[2] == '\n'))) {
			at = strchr(at, '\n') + 1;
		} else if (is_space(*at) && !(in_directive && *at == '\n')) {
			at++;
		} else {
			return at;
		}
	}
}

static struct token read_token(struct reader *reader, bool in_directive)
{
	const char *start = skip_layout(reader->at, in_directive), *end = start;

	while (is_word_char(*end))
		end++;
	if (end == start && *end && *end != '\n')
		end++;
	reader->at = end;
	return (struct token){ start, end - start };
}

/* Words are parted by one space, and a sign follows a word so. */
static void add_token(struct buffer *text, struct token token)
{
	if (text->size && is_word_char(text->data[text->size - 1]))
		buffer_add_char(text, ' ');
	buffer_add(text, token.text, token.size);
}

/* Empties the text. */
static void add_part(struct reader *reader, const char *start, struct buffer *text)
{
	*array_push(&reader->header->parts) =
		(struct header_part){ diag_quote(text->data, text->size),
				      source_place(reader->source, start - reader->source->text) };
	buffer_free(text);
}

/* Every directive but #include is a part: a condition could hide any other. */
static void read_directive(struct reader *reader, struct token hash)
{
	struct buffer text = { 0 };

	for (struct token token = hash; token.size; token = read_token(reader, true)) {
		if (!token_is(token, "(") && !token_is(token, ")"))
			add_token(&text, token);
	}
	if (strncmp(buffer_string(&text), "#include", strlen("#include")))
		add_part(reader, hash.text, &text);
	buffer_free(&text);
}

static struct token next_token(struct reader *reader)
{
	struct token token;

	while (token_is(token = read_token(reader, false), "#"))
		read_directive(reader, token);
	return token;
}

/* From after the brace. A member is its whole declaration, with the type. */
static void read_members(struct reader *reader, struct token tag)
{
	struct buffer text = { 0 };
	struct token token;
	const char *start = NULL;

	while ((token = next_token(reader)).size && !token_is(token, "}")) {
		if (!text.size) {
			start = token.text;
			buffer_printf(&text, "%s: ", diag_quote(tag.text, tag.size));
		}
		if (token_is(token, ";"))
			add_part(reader, start, &text);
		else
			add_token(&text, token);
	}
	buffer_free(&text);
}

/* From after the brace. A constant comes with its value, written or not. */
static void read_constants(struct reader *reader)
{
	struct token name = next_token(reader);

	for (unsigned long value = 0; name.size && !token_is(name, "}"); value++) {
		struct token token = next_token(reader);
		struct buffer text = { 0 };

		if (token_is(token, "=")) {
			token = next_token(reader);
			if (is_digit(*token.text)) {
				value = strtoul(token.text, NULL, 0);
				token = next_token(reader);
			}
		}
		buffer_printf(&text, "%s = %lu", diag_quote(name.text, name.size), value);
		/* Whatever else is there makes it a part that no release has. */
		for (; token.size && !strchr(",}", *token.text); token = next_token(reader))
			add_token(&text, token);
		add_part(reader, name.text, &text);
		name = token_is(token, ",") ? next_token(reader) : token;
	}
}

/* From after the bracket. jevents.py defines the function, so its types are known from there. */
static void read_function(struct reader *reader, struct token name)
{
	size_t depth = 1, commas = 0, tokens = 0;
	struct buffer text = { 0 };
	struct token token;

	for (; depth && (token = next_token(reader)).size; tokens++) {
		depth += token_is(token, "(");
		depth -= token_is(token, ")");
		commas += depth == 1 && token_is(token, ",");
	}
	/* "void" and the closing bracket are two tokens. */
	buffer_add(&text, name.text, name.size);
	buffer_printf(&text, "(%zu)", tokens > 2 ? commas + 1 : 0);
	add_part(reader, name.text, &text);
}

void header_read(struct header *header, const struct source *source)
{
	struct reader reader = { header, source, source->text };
	struct token before = { "", 0 }, last = before, token;
	bool in_typedef = false;

	*header = (struct header){ .path = source->path };
	for (; (token = next_token(&reader)).size; before = last, last = token) {
		if (token_is(token, "typedef") || token_is(token, ";"))
			in_typedef = token_is(token, "typedef");
		else if (token_is(token, "{") &&
			 (token_is(before, "enum") || token_is(last, "enum")))
			read_constants(&reader);
		else if (token_is(token, "{"))
			read_members(&reader, last);
		else if (token_is(token, "(") && !in_typedef && is_word_char(*last.text))
			read_function(&reader, last);
	}
}
