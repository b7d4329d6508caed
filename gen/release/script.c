// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/release/script.h"

#include <stdio.h>

#include "gen/base/bytes.h"
#include "gen/base/store.h"
#include "gen/release/python.h"

/* The variables that jevents.py keeps its tables in. */
static const struct table_form {
	const char *variable;
	bool list; /* of pairs; else a dictionary */
	bool numbered; /* its keys are integers */
	char greatest_digit; /* its values are digits up to this one; or 0 for any text */
} forms[LOOKUP_COUNT] = {
	[LOOKUP_TERMS] = { "event_fields", .list = true },
	[LOOKUP_UNITS] = { .variable = "table" },
	[LOOKUP_MSRS] = { "msrmap", .numbered = true },
	[LOOKUP_FIXED] = { .variable = "fixed" },
	[LOOKUP_AGGREGATIONS] = { "aggr_mode_to_enum", .greatest_digit = '2' },
	[LOOKUP_CONSTRAINTS] = { "metric_constraint_to_enum", .greatest_digit = '4' },
};

/* The lexer, one token ahead. A copy of it marks a place to go back to. */
struct cursor {
	struct python_lexer lexer;
	struct python_token token;
};

static void advance(struct cursor *cursor)
{
	cursor->token = python_next(&cursor->lexer);
}

static bool is_sign(struct python_token token, char sign)
{
	return token.kind == PYTHON_SIGN && *token.text == sign;
}

static bool accept(struct cursor *cursor, char sign)
{
	if (!is_sign(cursor->token, sign))
		return false;
	advance(cursor);
	return true;
}

static bool at_statement_end(const struct cursor *cursor)
{
	return cursor->token.kind == PYTHON_STATEMENT || cursor->token.kind == PYTHON_END;
}

/* Only text that is the same in Python, in C and in JSON is taken. Returns NULL for any other. */
static const char *take_text(struct cursor *cursor)
{
	struct python_token token = cursor->token;

	if (token.kind != PYTHON_STRING || !token.size)
		return NULL;
	for (size_t i = 0; i < token.size; i++) {
		if (token.text[i] < ' ' || token.text[i] > '~' || strchr("\\\"", token.text[i]))
			return NULL;
	}
	advance(cursor);
	return store_copy(token.text, token.size);
}

/* A decimal or hex integer above 0, respelt in lower-case hex. Returns NULL for any other token. */
static const char *take_number(struct cursor *cursor)
{
	struct python_token token = cursor->token;
	unsigned long long number;
	char text[32], *end;

	if (token.kind != PYTHON_WORD || token.size > 18)
		return NULL;
	number = strtoull(token.text, &end, to_lower(token.text[1]) == 'x' ? 16 : 10);
	if (!number || end != token.text + token.size)
		return NULL;
	advance(cursor);
	return store_copy(text, snprintf(text, sizeof(text), "%#llx", number));
}

static bool take_row(struct cursor *cursor, const struct table_form *form, struct lookup *lookup)
{
	const char *from, *to;

	if (form->list && !accept(cursor, '('))
		return false;
	from = form->numbered ? take_number(cursor) : take_text(cursor);
	if (!from || !accept(cursor, form->list ? ',' : ':'))
		return false;
	to = take_text(cursor);
	if (!to || (form->greatest_digit && (to[1] || *to < '0' || *to > form->greatest_digit)))
		return false;
	lookup_append(lookup, from, to);
	if (!form->list)
		return true;
	accept(cursor, ',');
	return accept(cursor, ')');
}

/* From after the variable's name: an equals sign, a literal, and nothing more. */
static bool take_table(struct cursor *cursor, const struct table_form *form, struct lookup *lookup)
{
	char closing = form->list ? ']' : '}';

	if (!accept(cursor, '=') || !accept(cursor, form->list ? '[' : '{'))
		return false;
	while (!accept(cursor, closing)) {
		if (lookup->count == SCRIPT_MOST_ROWS || !take_row(cursor, form, lookup))
			return false;
		if (!accept(cursor, ',') && !is_sign(cursor->token, closing))
			return false;
	}
	return at_statement_end(cursor);
}

/* If the statement sets a table for the first time, reads it and leaves only its name to digest. */
static bool skip_table(struct script *script, struct cursor *cursor)
{
	for (enum lookup_kind kind = 0; kind < LOOKUP_COUNT; kind++) {
		struct lookup lookup = { 0 };
		struct cursor ahead;

		if (script->has[kind] ||
		    !bytes_are(cursor->token.text, cursor->token.size, forms[kind].variable))
			continue;
		ahead = *cursor;
		advance(&ahead);
		if (!take_table(&ahead, &forms[kind], &lookup))
			return false;
		script->lookups[kind] = lookup;
		script->has[kind] = true;
		*cursor = ahead;
		return true;
	}
	return false;
}

static bool skip_docstring(struct cursor *cursor)
{
	struct cursor ahead = *cursor;

	advance(&ahead);
	if (!at_statement_end(&ahead))
		return false;
	*cursor = ahead;
	return true;
}

/* FNV-1a. Python reads CRLF as LF, in a string too. */
static void digest_token(struct script *script, struct python_token token)
{
	const uint64_t prime = 0x100000001b3ULL;
	uint64_t digest = (script->digest ^ (256 + token.kind + 8 * token.depth)) * prime;

	for (size_t i = 0; i < token.size; i++) {
		if (token.text[i] != '\r' || token.text[i + 1] != '\n')
			digest = (digest ^ (unsigned char)token.text[i]) * prime;
	}
	script->digest = digest;
}

/*
 * A comma before a closing bracket is layout, unless it is the only one there: that may make a
 * tuple. The lowest bit of the set says whether the innermost bracket has had a comma.
 */
static void digest_statement(struct script *script, struct cursor *cursor)
{
	uint64_t commas = 0;

	while (!at_statement_end(cursor)) {
		struct python_token token = cursor->token;
		size_t brackets = cursor->lexer.brackets;
		bool closes;

		advance(cursor);
		closes = cursor->lexer.brackets < brackets;
		if (!is_sign(token, ',') || !closes || !(commas & 1))
			digest_token(script, token);
		if (is_sign(token, ','))
			commas |= 1;
		else if (is_sign(token, '(') || is_sign(token, '[') || is_sign(token, '{'))
			commas <<= 1;
		if (closes)
			commas >>= 1;
	}
}

void script_read(struct script *script, const struct source *source)
{
	struct cursor cursor;

	*script = (struct script){ .digest = 0xcbf29ce484222325ULL };
	python_start(&cursor.lexer, source->text, source->size);
	advance(&cursor);
	while (cursor.token.kind != PYTHON_END) {
		struct python_token opening = cursor.token, first;

		advance(&cursor);
		first = cursor.token;
		if (first.kind == PYTHON_STRING && skip_docstring(&cursor))
			continue;
		digest_token(script, opening);
		if (first.kind == PYTHON_WORD && skip_table(script, &cursor))
			digest_token(script, (struct python_token){ PYTHON_END, first.text,
								    first.size, 0 });
		digest_statement(script, &cursor);
	}
	script->digest += !script->digest;
}
