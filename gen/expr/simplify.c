// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The simplifications that jevents.py makes, no more and no fewer: perf shows their result. */
#include <strings.h>

#include "gen/base/store.h"
#include "gen/expr/expr.h"

/* Python computes what is written with numbers alone, before jevents.py simplifies the rest. */
struct simplified {
	const struct expr *expr;
	bool constant; /* it was written with numbers alone */
};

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

static struct expr *copy(const struct expr *expr)
{
	return store_copy(expr, sizeof(*expr));
}

static const struct expr *simplify_binary(const struct expr *expr, bool left_is_constant)
{
	const struct expr *left = expr->operands[0], *right = expr->operands[1];
	bool product = expr->symbol == '*';
	int identity = product;

	/* Python puts a compared number on the right. */
	if (left_is_constant && (expr->symbol == '<' || expr->symbol == '>')) {
		struct expr *mirrored = copy(expr);

		mirrored->symbol = expr->symbol == '<' ? '>' : '<';
		mirrored->operands[0] = right;
		mirrored->operands[1] = left;
		return mirrored;
	}
	if (!product && expr->symbol != '+' && expr->symbol != '|')
		return expr;
	if (left_is_constant && is_number(left, identity))
		return right;
	if (left_is_constant && product && is_number(left, 0) && !names_slots(right))
		return left;
	if (is_number(right, identity))
		return left;
	return product && is_number(right, 0) ? right : expr;
}

static const struct expr *simplify_node(const struct expr *expr, bool first_is_constant)
{
	const struct expr *const *operands = expr->operands;

	switch (expr->kind) {
	case EXPR_BINARY:
		return simplify_binary(expr, first_is_constant);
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

/* A negation, or an operator, whose operands are numbers. */
static const struct expr *compute(const struct expr *expr, struct expr_error *error)
{
	struct expr *result = copy(expr->operands[0]);
	const char *failure = NULL;

	if (expr->kind == EXPR_NEGATION)
		number_negate(&result->number);
	else
		failure = number_compute(expr->symbol, &expr->operands[0]->number,
					 &expr->operands[1]->number, &result->number);
	if (failure && !error->message)
		*error = (struct expr_error){ failure, expr->offset };
	return failure ? expr->operands[0] : result;
}

static struct simplified simplify(const struct expr *expr, struct expr_error *error)
{
	bool constant[ARRAY_SIZE(expr->operands)] = { false };
	struct expr *changed = NULL;

	if (!expr->operands[0])
		return (struct simplified){ expr, expr->kind == EXPR_NUMBER };
	for (int i = 0; i < expr_operand_count(expr); i++) {
		struct simplified operand = simplify(expr->operands[i], error);

		constant[i] = operand.constant;
		if (operand.expr == expr->operands[i])
			continue;
		if (!changed)
			expr = changed = copy(expr);
		changed->operands[i] = operand.expr;
	}
	if ((expr->kind == EXPR_NEGATION && constant[0]) ||
	    (expr->kind == EXPR_BINARY && constant[0] && constant[1] &&
	     strchr("+-*/<>", expr->symbol)))
		return (struct simplified){ compute(expr, error), true };
	return (struct simplified){ simplify_node(expr, constant[0]), false };
}

const struct expr *expr_simplify(const struct expr *expr, struct expr_error *error)
{
	*error = (struct expr_error){ 0 };
	expr = simplify(expr, error).expr;
	return error->message ? NULL : expr;
}
