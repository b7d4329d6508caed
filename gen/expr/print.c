// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Prints an expression with the fewest brackets that keep its tree. */
#include "gen/base/bytes.h"
#include "gen/expr/expr.h"

#define TIGHTEST 100

static void print_name(const char *text, size_t size, struct buffer *out)
{
	char *at;

	if (is_digit(text[0])) {
		buffer_add_string(out, "0x");
		buffer_add(out, text + 2, size - 2);
		return;
	}
	if (!memchr(text, '=', size) && !memchr(text, ',', size)) {
		buffer_add(out, text, size);
		return;
	}
	at = buffer_room(out, 2 * size);
	for (size_t i = 0; i < size; i++) {
		if (text[i] == '\\')
			*at++ = text[i++];
		else if (text[i] == ',' || text[i] == '=')
			*at++ = '\\';
		*at++ = text[i];
	}
	out->size = at - out->data;
}

/* Brackets an operation that is looser than the given precedence. */
static void print_operand(const struct expr *expr, int precedence, struct buffer *out)
{
	bool brackets = expr->kind == EXPR_BINARY && expr_precedence(expr->symbol) < precedence;

	if (brackets)
		buffer_add_char(out, '(');
	expr_print(expr, out);
	if (brackets)
		buffer_add_char(out, ')');
}

void expr_print(const struct expr *expr, struct buffer *out)
{
	const struct expr *const *operands = expr->operands;

	switch (expr->kind) {
	case EXPR_NUMBER:
		number_print(&expr->number, out);
		break;
	case EXPR_NAME:
		print_name(expr->name.text, expr->name.size, out);
		break;
	case EXPR_LITERAL:
		buffer_add(out, expr->name.text, expr->name.size);
		break;
	case EXPR_NEGATION:
		buffer_add_char(out, '-');
		print_operand(operands[0], TIGHTEST, out);
		break;
	case EXPR_BINARY:
		print_operand(operands[0], expr_precedence(expr->symbol), out);
		buffer_add(out, (char[]){ ' ', expr->symbol, ' ' }, 3);
		print_operand(operands[1], expr_precedence(expr->symbol) + 1, out);
		break;
	case EXPR_CALL:
		buffer_add_string(out, expr_functions[expr->function].name);
		for (int i = 0; i < expr_operand_count(expr); i++) {
			buffer_add_string(out, i ? ", " : "(");
			expr_print(operands[i], out);
		}
		buffer_add_char(out, ')');
		break;
	case EXPR_CHOICE:
		buffer_add_char(out, '(');
		expr_print(operands[0], out);
		buffer_add_string(out, " if ");
		expr_print(operands[1], out);
		buffer_add_string(out, " else ");
		expr_print(operands[2], out);
		buffer_add_char(out, ')');
		break;
	}
}

static bool leaves_equal(const struct expr *a, const struct expr *b)
{
	struct buffer both = { 0 };
	size_t half;
	bool equal;

	expr_print(a, &both);
	half = both.size;
	expr_print(b, &both);
	equal = both.size == 2 * half && !memcmp(buffer_string(&both), both.data + half, half);
	buffer_free(&both);
	return equal;
}

bool expr_equal(const struct expr *a, const struct expr *b)
{
	if (a->kind != b->kind || (a->kind == EXPR_BINARY && a->symbol != b->symbol) ||
	    (a->kind == EXPR_CALL && a->function != b->function))
		return false;
	if (!expr_operand_count(a))
		return leaves_equal(a, b);
	for (int i = 0; i < expr_operand_count(a); i++) {
		if (!expr_equal(a->operands[i], b->operands[i]))
			return false;
	}
	return true;
}
