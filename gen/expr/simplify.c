// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The simplifications that jevents.py makes, no more and no fewer: perf shows their result. */
#include <strings.h>

#include "gen/expr/expr.h"

static bool is_number(const struct expr *expr, int zero_or_one)
{
	return expr->kind == EXPR_NUMBER && number_is(&expr->number, zero_or_one);
}

/* "0 * slots" is how a metric makes perf open the slots event, which must lead its group. */
static bool names_slots(const struct expr *expr)
{
	for (size_t i = 0; expr->kind == EXPR_NAME && i + 5 <= expr->name.size; i++) {
		if (!strncasecmp(expr->name.text + i, "slots", 5))
			return true;
	}
	return false;
}

static struct expr *simplify_binary(struct expr *expr, bool left_was_number)
{
	struct expr *left = expr->operands[0], *right = expr->operands[1];
	bool product = expr->symbol == '*';
	int identity = product;

	if (!product && expr->symbol != '+' && expr->symbol != '|')
		return expr;
	if (left_was_number && is_number(left, identity))
		return right;
	if (left_was_number && product && is_number(left, 0) && !names_slots(right))
		return left;
	if (is_number(right, identity))
		return left;
	return product && is_number(right, 0) ? right : expr;
}

struct expr *expr_simplify(struct expr *expr)
{
	struct expr **operands = expr->operands;
	bool left_was_number = expr->kind == EXPR_BINARY && operands[0]->kind == EXPR_NUMBER;

	for (int i = 0; i < expr_operand_count(expr); i++)
		operands[i] = expr_simplify(operands[i]);

	switch (expr->kind) {
	case EXPR_BINARY:
		return simplify_binary(expr, left_was_number);
	case EXPR_CHOICE:
		if (operands[1]->kind == EXPR_NUMBER)
			return operands[operands[1]->number.count ? 0 : 2];
		return expr_equal(operands[0], operands[2]) ? operands[0] : expr;
	case EXPR_CALL:
		if (expr->function == EXPR_D_RATIO && operands[0]->kind == EXPR_NUMBER &&
		    is_number(operands[1], 0))
			return operands[1];
		return expr;
	default:
		return expr;
	}
}
