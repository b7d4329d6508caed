// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rules on one formula or threshold, whatever model it is in. */
#include <stdio.h>
#include <strings.h>

#include "gen/base/bytes.h"
#include "gen/base/nearest.h"
#include "gen/check/rules.h"
#include "gen/native/program.h"

static const struct {
	const char *name;
	enum era since;
	bool always_any_case; /* since Linux 7, all are */
	const char *arch; /* the only one that has it, or NULL */
} literals[] = {
	{ "#smt_on", ERA_6_1, true, NULL },	   { "#system_tsc_freq", ERA_6_1, true, NULL },
	{ "#core_wide", ERA_6_1, false, NULL },	   { "#num_cores", ERA_6_1, false, NULL },
	{ "#num_cpus", ERA_6_1, false, NULL },	   { "#num_dies", ERA_6_1, false, NULL },
	{ "#num_packages", ERA_6_1, false, NULL }, { "#num_cpus_online", ERA_6_12, false, NULL },
	{ "#has_pmem", ERA_6_12, false, NULL },	   { "#slots", ERA_6_12, false, "arm64" },
	{ "#target_cpu", ERA_7_3, false, NULL },
};

/* A walk over one formula. */
struct visit {
	struct record_view *view;
	enum key key;
	const struct written *written;
	const char *text, *fault;
};

/* Returns the first node that passes the test, unless the formula is absent or has a finding. */
static const struct expr *visit_formula(struct visit *visit, struct record_view *view, enum key key,
					bool (*test)(const struct expr *expr, void *visit))
{
	const struct written *written = key == KEY_THRESHOLD ? &view->threshold : &view->expr;

	if (!written->formula || !written->formula->root || view->faulty & KEY_BIT(key))
		return NULL;
	*visit = (struct visit){ view, key, written, written->formula->text, NULL };
	return expr_find(written->formula->root, test, visit);
}

/* The text of a node, for a message. */
static const char *printed(const struct expr *expr)
{
	struct buffer text = { 0 };
	const char *quote;

	expr_print(expr, &text);
	quote = diag_quote(text.data, text.size);
	buffer_free(&text);
	return quote;
}

/* Reports at the node. The detail is the offending text. */
static struct diag *report(const struct visit *visit, const struct expr *expr, const char *detail,
			   const char *complaint)
{
	struct record_view *view = visit->view;
	struct diag *diag = complain_at(view, view->converter->keyed.member[visit->key],
					"%s: '%s' %s", keys[visit->key].name, detail, complaint);

	diag->place.offset = written_offset(visit->written, expr->offset);
	diag->detail = detail;
	return diag;
}

static bool is_operator(const struct expr *expr, const char *symbols)
{
	return expr->kind == EXPR_BINARY && strchr(symbols, expr->symbol);
}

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

/* These functions tell something about a name, and compute nothing. */
static const char *call_fault(const struct expr *expr)
{
	if (expr->kind == EXPR_CALL && expr_functions[expr->function].arguments == 1 &&
	    expr->operands[0]->kind != EXPR_NAME)
		return "needs a name between its brackets";
	return NULL;
}

/* What jevents.py, which reads formulas as Python, stops at or gives another meaning. */
static const char *python_fault(const struct visit *visit, const struct expr *expr)
{
	char next;

	switch (expr->kind) {
	case EXPR_NAME:
	case EXPR_LITERAL:
		next = visit->text[expr->offset + expr->name.size];
		if (next && strchr("<>&|^%\t", next))
			return "needs a space after it, or jevents.py reads on as one name";
		if (next == ',' && is_letter(visit->text[expr->offset + expr->name.size + 1]) &&
		    visit->view->converter->era >= ERA_7_3)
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

	visit->fault = call_fault(expr);
	if (!visit->fault && visit->view->converter->era > ERA_6_1)
		visit->fault = python_fault(visit, expr);
	return visit->fault;
}

static struct diag *report_syntax(struct record_view *view, enum key key,
				  const struct written *written, const char *error, size_t index)
{
	struct diag *diag = complain(view, key, ": %s", error);

	diag->place.offset = written_offset(written, index);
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
	end = strpbrk(formula->text + strspn(formula->text, " \r\n"), "\r\n");
	if (!formula->root)
		report_syntax(view, KEY_METRIC_EXPR, &view->expr, formula->error,
			      formula->error_offset);
	else if (formula->reference_count > PROGRAM_MOST_OPERANDS)
		complain(view, KEY_METRIC_EXPR, "has more names than the limit of %d",
			 PROGRAM_MOST_OPERANDS);
	else if (end && end[strspn(end, " \r\n")])
		report_syntax(view, KEY_METRIC_EXPR, &view->expr,
			      "jevents.py cannot take a line break", end - formula->text);
	else if ((expr = visit_formula(&visit, view, KEY_METRIC_EXPR, is_misread)))
		report(&visit, expr, printed(expr), visit.fault);
}

/* perf's own lexer gets a threshold as it is written, and skips what it does not know. */
static bool is_mislexed(const struct expr *expr, void *context)
{
	struct visit *visit = context;
	const char *at = visit->text + expr->offset;

	visit->fault = call_fault(expr);
	for (size_t i = 0; expr->kind == EXPR_NAME && i < expr->name.size; i++) {
		if (at[i] == '\\')
			i++;
		else if (at[i] == ',' || at[i] == '=')
			visit->fault = "needs a backslash before each ',' and '='";
	}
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
	at = formula->text + (formula->root ? 0 : formula->error_offset);
	if (at > formula->text && (*at == '&' || *at == '|') && at[-1] == *at) {
		size_t index = formula->error_offset,
		       start = written_offset(&view->threshold, index);

		diag_repair(report_syntax(view, KEY_THRESHOLD, &view->threshold,
					  *at == '&' ? "perf has no '&&'; did you mean '&'?"
						     : "perf has no '||'; did you mean '|'?",
					  index - 1),
			    start, written_offset(&view->threshold, index + 1) - start, "");
	} else if (!formula->root) {
		report_syntax(view, KEY_THRESHOLD, &view->threshold, formula->error,
			      formula->error_offset);
	} else if ((expr = visit_formula(&visit, view, KEY_THRESHOLD, is_mislexed))) {
		report(&visit, expr, printed(expr), visit.fault);
	}
}

static bool report_unknown_literal(const struct expr *expr, void *context)
{
	const struct visit *visit = context;
	const struct arch *arch = visit->view->file->arch;
	enum era era = visit->view->converter->era;
	struct nearest nearest;

	if (expr->kind != EXPR_LITERAL)
		return false;
	nearest = nearest_to(expr->name.text, expr->name.size);
	for (size_t i = 0; i < ARRAY_SIZE(literals); i++) {
		bool any_case = era >= ERA_7_3 || literals[i].always_any_case;

		if (literals[i].since > era ||
		    (literals[i].arch && !arch->built_in && !arch_is(arch, literals[i].arch)))
			continue;
		if (strlen(literals[i].name) == expr->name.size &&
		    !(any_case ? strncasecmp : strncmp)(literals[i].name, expr->name.text,
							expr->name.size))
			return false;
		nearest_offer(&nearest, literals[i].name);
	}
	diag_extend(report(visit, expr, printed(expr), "is not a literal that perf knows here"),
		    did_you_mean(nearest.word));
	return ++*visit->view->suggestions > MOST_SUGGESTIONS;
}

void check_unknown_literal(struct record_view *view)
{
	struct visit visit;

	if (view->expr.formula && strchr(view->expr.formula->text, '#'))
		visit_formula(&visit, view, KEY_METRIC_EXPR, report_unknown_literal);
	if (view->threshold.formula && strchr(view->threshold.formula->text, '#'))
		visit_formula(&visit, view, KEY_THRESHOLD, report_unknown_literal);
}

static bool repeats_operand(const struct expr *expr, void *unused)
{
	const struct expr *left = expr->operands[0], *right = expr->operands[1];

	(void)unused;
	if (expr->kind != EXPR_BINARY || (expr->symbol != '/' && expr->symbol != '-') ||
	    left->kind != right->kind || left->height != right->height)
		return false;
	if (left->kind == EXPR_NAME)
		return left->name.size == right->name.size &&
		       !strncasecmp(left->name.text, right->name.text, left->name.size);
	return left->kind != EXPR_NUMBER && expr_equal(left, right);
}

void check_repeated_operand(struct record_view *view)
{
	static const enum key both[] = { KEY_METRIC_EXPR, KEY_THRESHOLD };

	for (size_t i = 0; i < ARRAY_SIZE(both); i++) {
		struct visit visit;
		const struct expr *expr = visit_formula(&visit, view, both[i], repeats_operand);

		if (expr)
			report(&visit, expr, printed(expr->operands[0]),
			       expr->symbol == '/'
				       ? "is divided by itself, which always gives 1"
				       : "is subtracted from itself, which always gives 0");
	}
}

void check_threshold_self(struct record_view *view)
{
	const struct formula *formula = view->threshold.formula;
	intern_id name = view->record->field[FIELD_METRIC_NAME];
	struct nearest nearest = nearest_to(text_of(name), text_size(name));

	if (!formula || !name || view->faulty & (KEY_BIT(KEY_THRESHOLD) | KEY_BIT(KEY_METRIC_NAME)))
		return;
	for (size_t i = 0; i < formula->reference_count; i++) {
		if (formula->references[i].whole == name)
			return;
	}
	for (size_t i = 0; i < formula->reference_count; i++)
		nearest_offer(&nearest, text_of(formula->references[i].whole));
	/* A typo is one fault, and no unknown reference as well. */
	view->notes.meant = nearest.word ? intern_lower(nearest.word, strlen(nearest.word)) : 0;
	value_error(view->converter, KEY_THRESHOLD, view->rule,
		    "does not name its own metric, so perf aborts%s",
		    did_you_mean(nearest.word ? nearest.typed : NULL));
}

static bool is_percentage(const struct record *record)
{
	const char *unit = text_of(record->field[FIELD_UNIT]), *end = strchr(unit, '%');
	struct number number;

	return end && is_digit(*unit) && number_parse(unit, end, &number) == end &&
	       number_value(&number) == 100;
}

static bool compares_with_percent(const struct expr *expr, void *context)
{
	const struct visit *visit = context;
	const char *metric = text_of(visit->view->record->field[FIELD_METRIC_NAME]);

	for (int i = 0; i < 2 && is_operator(expr, "<>"); i++) {
		const struct expr *name = expr->operands[i], *number = expr->operands[!i];

		if (name->kind == EXPR_NAME && number->kind == EXPR_NUMBER &&
		    bytes_are(name->name.text, name->name.size, metric) &&
		    number_value(&number->number) >= 2)
			return true;
	}
	return false;
}

void check_threshold_scale(struct record_view *view)
{
	const struct expr *expr = NULL;
	struct visit visit;
	char complaint[160];
	double number;

	if (is_percentage(view->record))
		expr = visit_formula(&visit, view, KEY_THRESHOLD, compares_with_percent);
	if (!expr)
		return;
	number = number_value(&expr->operands[expr->operands[1]->kind == EXPR_NUMBER]->number);
	snprintf(
		complaint, sizeof(complaint),
		"compares the fraction with %g, which under ScaleUnit 100%% is %g%%; did you mean %g?",
		number, number * 100, number / 100);
	report(&visit, expr, printed(expr), complaint);
}

/* A factor of the whole product, and not of a divisor. */
static const struct expr *factor_100(const struct expr *expr)
{
	const struct expr *found = NULL;

	if (expr->kind == EXPR_NUMBER)
		return number_value(&expr->number) == 100 ? expr : NULL;
	if (is_operator(expr, "*/"))
		found = factor_100(expr->operands[0]);
	return !found && is_operator(expr, "*") ? factor_100(expr->operands[1]) : found;
}

static bool is_any(const struct expr *expr, void *unused)
{
	(void)unused;
	return expr;
}

void check_percent_twice(struct record_view *view)
{
	const struct expr *expr = NULL;
	struct visit visit;

	if (is_percentage(view->record))
		expr = visit_formula(&visit, view, KEY_METRIC_EXPR, is_any);
	if (expr && (expr = factor_100(expr)))
		report(&visit, expr, "100",
		       "makes a percentage, which ScaleUnit 100% multiplies by 100 again");
}
