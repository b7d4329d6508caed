/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Metric expressions: parsed to a tree, simplified, and printed again. */
#ifndef PMUTAB_GEN_EXPR_EXPR_H
#define PMUTAB_GEN_EXPR_EXPR_H

#include <stdint.h>

#include "gen/expr/number.h"

/* Limits on brackets, calls and signs inside one another, and on the height of the tree. */
#define EXPR_DEEPEST_NESTING 256
#define EXPR_GREATEST_HEIGHT 4096

enum expr_kind {
	EXPR_NUMBER,
	EXPR_NAME, /* an event, a metric or a hex number */
	EXPR_LITERAL, /* #name */
	EXPR_NEGATION,
	EXPR_BINARY,
	EXPR_CALL,
	EXPR_CHOICE, /* operands[0] if operands[1] else operands[2] */
};

enum expr_function {
	EXPR_MIN,
	EXPR_MAX,
	EXPR_D_RATIO,
	EXPR_SOURCE_COUNT,
	EXPR_AGGR_NR,
	EXPR_HAS_EVENT,
	EXPR_STRCMP_CPUID_STR,
	EXPR_FUNCTION_COUNT,
};

extern const struct expr_function_info {
	const char *name;
	int arguments;
} expr_functions[EXPR_FUNCTION_COUNT];

struct expr {
	enum expr_kind kind;
	uint32_t offset; /* of its token in the parsed text */
	uint32_t height;
	const struct expr *operands[3]; /* NULL after the last */
	union {
		struct number number;
		struct {
			const char *text; /* as written, in the parsed text; no NUL follows */
			size_t size;
		} name; /* and a literal, with its '#' */
		char symbol; /* of a binary operator */
		enum expr_function function;
	};
};

static inline int expr_operand_count(const struct expr *expr)
{
	switch (expr->kind) {
	case EXPR_NEGATION:
		return 1;
	case EXPR_BINARY:
		return 2;
	case EXPR_CALL:
		return expr_functions[expr->function].arguments;
	case EXPR_CHOICE:
		return 3;
	default:
		return 0;
	}
}

struct expr_error {
	const char *message; /* lasts as long as the program; NULL if there is no error */
	size_t offset; /* in the text */
};

/* Zeroed at first. It owns the tree, which lasts until the next parse. */
struct expr_parser {
	struct expr_error error;

	ARRAY(struct expr *) blocks;
	size_t used; /* nodes */
};

/* Returns NULL with the parser's error set. The text must outlast the tree. */
struct expr *expr_parse(struct expr_parser *parser, const char *text, size_t size);
void expr_parser_free(struct expr_parser *parser);

/* From 1 for the loosest binary operator, and 0 for any other character. */
int expr_precedence(char symbol);

/* Returns a tree that shares what is unchanged, or NULL with the error set, as for "1 / 0". */
const struct expr *expr_simplify(const struct expr *expr, struct expr_error *error);

/* Whether both print the same. */
bool expr_equal(const struct expr *a, const struct expr *b);

void expr_print(const struct expr *expr, struct buffer *out);

#endif
