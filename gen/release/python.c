// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/release/python.h"

#include "gen/base/bytes.h"

#define TAB_WIDTH 8

void python_start(struct python_lexer *lexer, const char *text, size_t size)
{
	*lexer = (struct python_lexer){ .at = text, .end = text + size };
}

static bool is_line_end(char c)
{
	return c == '\n' || c == '\r';
}

static bool is_quote(char c)
{
	return c == '\'' || c == '"';
}

static bool is_word_char(char c)
{
	return is_letter(c) || is_digit(c) || c == '_' || c & 0x80;
}

static struct python_token fault(struct python_lexer *lexer)
{
	lexer->at = lexer->end;
	return (struct python_token){ .kind = PYTHON_FAULT, .text = "" };
}

/* Passes over spaces, comments and line ends. Returns the column, if the token opens a line. */
static size_t skip_layout(struct python_lexer *lexer)
{
	const char *at = lexer->at;
	size_t column = 0;

	for (;; at++) {
		if (*at == '#')
			at += strcspn(at, "\r\n");
		if (*at == ' ') {
			column++;
		} else if (*at == '\t') {
			column += TAB_WIDTH - column % TAB_WIDTH;
		} else if (is_line_end(*at) || *at == '\f') {
			column = 0;
			if (*at != '\f' && !lexer->brackets)
				lexer->in_statement = false;
		} else if (*at == '\\' && is_line_end(at[1]) && lexer->in_statement) {
			at += 1 + (at[1] == '\r' && at[2] == '\n');
		} else {
			lexer->at = at;
			return column;
		}
	}
}

static struct python_token open_statement(struct python_lexer *lexer, size_t column)
{
	if (column > lexer->indents[lexer->depth] && lexer->depth < PYTHON_DEEPEST_BLOCK)
		lexer->indents[++lexer->depth] = column;
	while (column < lexer->indents[lexer->depth])
		lexer->depth--;
	if (column != lexer->indents[lexer->depth])
		return fault(lexer);
	lexer->in_statement = true;
	return (struct python_token){ PYTHON_STATEMENT, lexer->at, 0, lexer->depth };
}

static bool is_triple(const char *at)
{
	return at[1] == *at && at[2] == *at;
}

static struct python_token read_string(struct python_lexer *lexer)
{
	size_t quotes = is_triple(lexer->at) ? 3 : 1;
	const char *start = lexer->at + quotes;

	for (const char *at = start; at < lexer->end; at++) {
		at += strcspn(at, quotes == 1 ? "'\"\\\r\n" : "'\"\\");
		if (*at == *lexer->at && (quotes == 1 || is_triple(at))) {
			lexer->at = at + quotes;
			return (struct python_token){ PYTHON_STRING, start, at - start, 0 };
		}
		if (*at == '\\')
			at += 1 + (at[1] == '\r' && at[2] == '\n');
		else if (quotes == 1 && is_line_end(*at))
			break;
	}
	return fault(lexer);
}

struct python_token python_next(struct python_lexer *lexer)
{
	size_t column = skip_layout(lexer);
	struct python_token token = { PYTHON_SIGN, lexer->at, 1, 0 };

	if (lexer->at == lexer->end)
		return (struct python_token){ .kind = PYTHON_END, .text = "" };
	if (!lexer->in_statement)
		return open_statement(lexer, column);
	if (is_quote(*token.text))
		return read_string(lexer);

	if (is_word_char(*token.text)) {
		while (is_word_char(token.text[token.size]))
			token.size++;
		token.kind = PYTHON_WORD;
		if (is_quote(token.text[token.size]) &&
		    strspn(token.text, "bBfFrRuU") == token.size)
			token.kind = PYTHON_PREFIX;
	} else if (*token.text == '(' || *token.text == '[' || *token.text == '{') {
		lexer->brackets++;
	} else if (*token.text == ')' || *token.text == ']' || *token.text == '}') {
		lexer->brackets -= lexer->brackets > 0;
	}
	lexer->at += token.size;
	return token;
}
