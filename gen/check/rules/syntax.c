// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rules on whether perf and jevents.py can read a formula or a threshold. */
#include <math.h>

#include "gen/base/bytes.h"
#include "gen/check/rules/visit.h"
#include "gen/native/program.h"

/* Whether an operation is in brackets that the one above it is not in. */
static bool is_bracketed(const char *text, const struct expr *operand, const struct expr *above)
{
	size_t low = operand->offset < above->offset ? operand->offset : above->offset;
	int depth = 0;

	for (size_t i = low; i < operand->offset + above->offset - low; i++)
		depth += (text[i] == '(') - (text[i] == ')');
	return depth;
}

static bool has_bare_comparison(const char *text, const struct expr *expr)
{
	for (int i = 0; i < 2; i++) {
		if (is_operator(expr->operands[i], "<>") &&
		    !is_bracketed(text, expr->operands[i], expr))
			return true;
	}
	return false;
}

static bool is_constant(const struct expr *expr)
{
	return expr->kind == EXPR_NUMBER ||
	       (is_operator(expr, "+-*/") && is_constant(expr->operands[1]) &&
		is_constant(expr->operands[0]));
}

/* Of a node that is_constant(). */
static double constant_value(const struct expr *expr)
{
	double left, right;

	if (expr->kind == EXPR_NUMBER)
		return number_value(&expr->number);
	left = constant_value(expr->operands[0]);
	right = constant_value(expr->operands[1]);
	if (is_operator(expr, "+-"))
		return expr->symbol == '+' ? left + right : left - right;
	return expr->symbol == '*' ? left * right : right ? left / right : NAN;
}

/* perf's parser gives up or yields NaN. For '%' it drops the fraction after its test for 0. */
static const char *division_fault(const struct expr *expr)
{
	double divisor;

	if (!is_operator(expr, "/%") || !is_constant(expr->operands[1]))
		return NULL;
	divisor = constant_value(expr->operands[1]);
	if (divisor == 0)
		return "divides by zero, so perf can give it no value";
	if (expr->symbol == '%' && divisor > -1 && divisor < 1)
		return "divides by zero, since perf drops the fraction here";
	return NULL;
}

/* These functions tell something about a name, and compute nothing. */
static const char *call_fault(const struct expr *expr)
{
	if (expr->kind == EXPR_CALL && expr_functions[expr->function].arguments == 1 &&
	    expr->operands[0]->kind != EXPR_NAME)
		return "needs a name between its brackets";
	return NULL;
}

/* perf reads each '@' as one of the two slashes around an event's terms. */
static const char *name_fault(const struct expr *expr)
{
	bool open = false;

	for (size_t i = 0; expr->kind == EXPR_NAME && i < expr->name.size; i++) {
		if (expr->name.text[i] == '\\')
			i++;
		else if (expr->name.text[i] == '@')
			open = !open;
	}
	return open ? "lacks its closing '@'; inside, a '-' needs a backslash" : NULL;
}

static const char *perf_fault(const struct expr *expr)
{
	return call_fault(expr) ?: name_fault(expr) ?: division_fault(expr);
}

/* perf takes all that follows the last '@', or else the first ':', for modifiers. */
static const char *modifier_fault(const struct reference *reference, const struct dialect *dialect)
{
	char letters[16] = "ukhpPGHSDIWeb", *end = strchr(letters, '\0');
	const char *name = text_of(reference->whole), *at = strrchr(name, '@') ?: strchr(name, ':');
	unsigned int precision = 0;

	if (dialect_has(dialect, MODIFIER_R))
		*end++ = 'R';
	if (dialect_has(dialect, MODIFIER_X))
		*end = 'X';
	while (at && *++at) {
		if (*at == ':')
			return "needs its modifiers in one run, right after the closing '@' or one ':'";
		if (!strchr(letters, *at))
			return store_printf("has a modifier that perf does not know; there are %s",
					    letters);
		if (*at == 'p' ? ++precision > 3
			       : dialect_has(dialect, SINGLE_MODIFIERS) && strchr(at + 1, *at))
			return "repeats a modifier; only 'p' may come up to three times";
	}
	return NULL;
}

static void check_modifiers(const struct visit *visit)
{
	const struct formula *formula = visit->written->formula;

	for (size_t i = 0; i < formula->reference_count; i++) {
		const struct reference *reference = &formula->references[i];
		const char *fault = modifier_fault(reference, visit->view->converter->dialect);

		if (fault && !reference->guarded) {
			visit_report(visit, reference->offset, quoted(reference->whole), fault);
			return;
		}
	}
}

static bool has_bare(const struct expr *name, const char *characters)
{
	for (size_t i = 0; i < name->name.size; i++) {
		if (name->name.text[i] == '\\')
			i++;
		else if (strchr(characters, name->name.text[i]))
			return true;
	}
	return false;
}

static const char *python_number_fault(const char *number, bool loose)
{
	const char *end = number + strspn(number, "0123456789.");

	if (*end == 'E' || (*end == 'e' && (end[-1] == '.' || (!loose && !is_digit(end[1])))))
		return "is written in a way that stops jevents.py; write it as in 1.5e3 or 0.001";
	if (number[0] == '0' && number + strspn(number, "0") < end && *end != 'e' &&
	    !memchr(number, '.', end - number))
		return "has a leading 0, which stops jevents.py";
	return NULL;
}

/* A line break is safe only between brackets. */
static const char *bare_line_break(const char *text)
{
	int depth = 0;

	for (text += strspn(text, " \r\n"); *text; text++) {
		depth += (*text == '(') - (*text == ')');
		if (!depth && (*text == '\n' || *text == '\r'))
			return text[strspn(text, " \r\n")] ? text : NULL;
	}
	return NULL;
}

/* What jevents.py, which reads formulas as Python, stops at or gives another meaning. */
static const char *python_fault(const struct visit *visit, const struct expr *expr)
{
	bool loose = dialect_has(visit->view->converter->dialect, LOOSE_FORMULAS);
	char next;

	switch (expr->kind) {
	case EXPR_NUMBER:
		return python_number_fault(visit->text + expr->offset, loose);
	case EXPR_NAME:
	case EXPR_LITERAL:
		if (!loose && has_bare(expr, ","))
			return "needs a backslash before each ',', or this jevents.py stops";
		next = visit->text[expr->offset + expr->name.size];
		if (next && strchr("<>&|^%\t\r\n", next) &&
		    expr->name.text[expr->name.size +
				    strspn(expr->name.text + expr->name.size, " \t\r\n")])
			return "needs a space after it, or jevents.py reads on as one name";
		if (next == ',' && is_letter(visit->text[expr->offset + expr->name.size + 1]) &&
		    loose)
			return "needs a space after its comma, or jevents.py reads on as one name";
		return NULL;
	case EXPR_NEGATION:
		return "stops jevents.py; subtract from 0";
	case EXPR_BINARY:
		if (is_operator(expr, "<>&|^") && has_bare_comparison(visit->text, expr))
			return "needs brackets around each comparison, or jevents.py gives it another meaning";
		if (is_operator(expr, "%^") && is_constant(expr->operands[0]))
			return "has a number on the left, which jevents.py cannot take for this operator";
		return NULL;
	case EXPR_CALL:
		if (expr->function <= EXPR_MAX && is_constant(expr->operands[0]) &&
		    is_constant(expr->operands[1]))
			return "stops jevents.py; write its value";
		return NULL;
	default:
		return NULL;
	}
}

static bool is_misread(const struct expr *expr, void *context)
{
	struct visit *visit = context;

	visit->fault = perf_fault(expr);
	if (!visit->fault && dialect_has(visit->view->converter->dialect, PARSED_FORMULAS))
		visit->fault = python_fault(visit, expr);
	return visit->fault;
}

static struct diag *report_syntax(struct record_view *view, enum key key,
				  const struct written *written, const char *error, size_t index)
{
	struct diag *diag = complain(view, key, ": %s", error);

	diag->place.offset = written_offset(view->entry, written, index);
	return diag;
}

/* Except for Linux 6.1, the reader has reported what does not parse. */
void check_expr_syntax(struct record_view *view)
{
	const struct formula *formula = view->expr.formula;
	const struct expr *expr;
	struct visit visit;
	const char *end;

	if (!formula || view->faulty & KEY_BIT(KEY_METRIC_EXPR))
		return;
	end = strpbrk(formula->text, "\r\n") ? bare_line_break(formula->text) : NULL;
	if (!formula->root)
		report_syntax(view, KEY_METRIC_EXPR, &view->expr, formula->error.message,
			      formula->error.offset);
	else if (formula->reference_count > PROGRAM_MOST_OPERANDS)
		complain(view, KEY_METRIC_EXPR, "has more names than the limit of %d",
			 PROGRAM_MOST_OPERANDS);
	else if (end)
		report_syntax(view, KEY_METRIC_EXPR, &view->expr,
			      "jevents.py cannot take a line break", end - formula->text);
	else if ((expr = visit_formula(&visit, view, KEY_METRIC_EXPR, is_misread)))
		visit_report(&visit, expr->offset, expr_quote(expr), visit.fault);
	else
		check_modifiers(&visit);
}

/* perf's own lexer gets a threshold as it is written, and skips what it does not know. */
static bool is_mislexed(const struct expr *expr, void *context)
{
	struct visit *visit = context;
	const char *at = visit->text + expr->offset;

	visit->fault = perf_fault(expr);
	if (expr->kind == EXPR_NAME && has_bare(expr, ",="))
		visit->fault = "needs a backslash before each ',' and '='";
	if (expr->kind == EXPR_NUMBER) {
		at += strspn(at, "0123456789.");
		if (at[0] == 'E' || (at[0] == 'e' && at[1] == '+'))
			visit->fault = "needs its exponent written as in 1e3 or 1e-3";
	}
	return visit->fault;
}

void check_threshold_syntax(struct record_view *view)
{
	const struct formula *formula = view->threshold.formula;
	const struct expr *expr;
	struct visit visit;
	const char *at;

	if (!formula || view->faulty & KEY_BIT(KEY_THRESHOLD))
		return;
	at = formula->text + (formula->root ? 0 : formula->error.offset);
	if (at > formula->text && (*at == '&' || *at == '|') && at[-1] == *at) {
		size_t index = formula->error.offset,
		       start = written_offset(view->entry, &view->threshold, index);

		diag_repair(report_syntax(view, KEY_THRESHOLD, &view->threshold,
					  *at == '&' ? "perf has no '&&'; did you mean '&'?"
						     : "perf has no '||'; did you mean '|'?",
					  index - 1),
			    start, written_offset(view->entry, &view->threshold, index + 1) - start,
			    "");
	} else if (!formula->root) {
		report_syntax(view, KEY_THRESHOLD, &view->threshold, formula->error.message,
			      formula->error.offset);
	} else if ((expr = visit_formula(&visit, view, KEY_THRESHOLD, is_mislexed))) {
		visit_report(&visit, expr->offset, expr_quote(expr), visit.fault);
	} else {
		check_modifiers(&visit);
	}
}
