// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A metric expression. What is printed must parse again, to the same tree. */
#include <float.h>
#include <math.h>

#include "gen/expr/expr.h"
#include "tests/fuzz/gen.h"

/* Simplifying can leave a sign before a number, which then parses as one number. */
static bool is_constant(const struct expr *expr, double *value)
{
	double sign = 1;

	for (; expr->kind == EXPR_NEGATION; expr = expr->operands[0])
		sign = -sign;
	if (expr->kind == EXPR_NUMBER)
		*value = sign * number_value(&expr->number);
	return expr->kind == EXPR_NUMBER;
}

/* Printing rounds a long integer, so numbers may differ in their last bit. */
static void require_same_tree(const struct expr *a, const struct expr *b)
{
	double x = 0, y = 0;

	if (is_constant(a, &x)) {
		require(is_constant(b, &y) && fabs(x - y) <= fabs(x) * DBL_EPSILON);
		return;
	}
	require(a->kind == b->kind && (a->operands[0] || expr_equal(a, b)));
	require(a->kind != EXPR_BINARY || a->symbol == b->symbol);
	require(a->kind != EXPR_CALL || a->function == b->function);
	for (size_t i = 0; i < ARRAY_SIZE(a->operands) && a->operands[i]; i++)
		require_same_tree(a->operands[i], b->operands[i]);
}

/* The first round may turn a long integer into a double. After it, the text must not change. */
static void require_stable(const struct expr *expr)
{
	struct expr_parser parsers[3] = { 0 };
	struct buffer texts[3] = { 0 };

	for (size_t round = 0; expr && round < ARRAY_SIZE(texts); round++) {
		struct buffer *text = &texts[round];
		const struct expr *again;

		expr_print(expr, text);
		again = expr_parse(&parsers[round], text->data, text->size);
		if (again)
			require_same_tree(expr, again);
		else /* Each conditional gains brackets, which count towards the limit. */
			require(strstr(parsers[round].error.message, "nested deeper"));
		expr = again;
	}
	require(!expr || (texts[1].size == texts[2].size &&
			  !memcmp(texts[1].data, texts[2].data, texts[1].size)));
	for (size_t round = 0; round < ARRAY_SIZE(texts); round++) {
		buffer_free(&texts[round]);
		expr_parser_free(&parsers[round]);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct expr_parser parser = { 0 };

	start_afresh();
	for (int simplified = 0; simplified < 2; simplified++) {
		const struct expr *expr = expr_parse(&parser, (const char *)data, size);

		if (expr && simplified)
			expr = expr_simplify(expr, &parser.error);
		if (expr)
			require_stable(expr);
		else
			require(*parser.error.message && parser.error.offset <= size);
	}
	expr_parser_free(&parser);
	return 0;
}
