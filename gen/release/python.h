/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Python source as tokens, less its comments and its layout. Nothing is run or evaluated. */
#ifndef PMUTAB_GEN_RELEASE_PYTHON_H
#define PMUTAB_GEN_RELEASE_PYTHON_H

#include <stdbool.h>
#include <stddef.h>

/* Python's own limit. */
#define PYTHON_DEEPEST_BLOCK 100

enum python_kind {
	PYTHON_END,
	PYTHON_STATEMENT, /* comes before the first token of each logical line */
	PYTHON_WORD, /* a name, a keyword or the digits of a number */
	PYTHON_STRING, /* the text between the quotes, with its escapes as written */
	PYTHON_PREFIX, /* the letters right before a string's opening quote */
	PYTHON_SIGN, /* one character of an operator or a bracket */
	PYTHON_FAULT, /* an open string, or an indent that Python refuses; the last before the end
		       */
};

struct python_token {
	enum python_kind kind;
	const char *text;
	size_t size;
	unsigned int depth; /* of a statement: the number of blocks around it */
};

/* A copy of it can look ahead. */
struct python_lexer {
	const char *at, *end;
	size_t brackets; /* that are open */
	bool in_statement;
	unsigned int depth;
	size_t indents[PYTHON_DEEPEST_BLOCK + 1]; /* of the open blocks, in columns */
};

/* A NUL must follow the text. */
void python_start(struct python_lexer *lexer, const char *text, size_t size);
struct python_token python_next(struct python_lexer *lexer);

#endif
