// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rules on what one formula or threshold says, whatever model it is in. */
#include <stdio.h>
#include <strings.h>

#include "gen/base/bytes.h"
#include "gen/base/nearest.h"
#include "gen/check/rules/visit.h"

static const struct {
	const char *name;
	trait_set needs;
	trait_set any_case; /* what a release needs to find it in any case */
	const char *arch; /* the only one that has it, or NULL */
} literals[] = {
	{ .name = "#smt_on" },
	{ .name = "#system_tsc_freq" },
	{ "#core_wide", .any_case = TRAIT(ANY_CASE_CORE_WIDE) },
	{ "#num_cores", .any_case = TRAIT(ANY_CASE_LITERALS) },
	{ "#num_cpus", .any_case = TRAIT(ANY_CASE_LITERALS) },
	{ "#num_dies", .any_case = TRAIT(ANY_CASE_LITERALS) },
	{ "#num_packages", .any_case = TRAIT(ANY_CASE_LITERALS) },
	{ "#num_cpus_online", TRAIT(MACHINE_LITERALS), .any_case = TRAIT(ANY_CASE_LITERALS) },
	{ "#has_pmem", TRAIT(MACHINE_LITERALS), .any_case = TRAIT(ANY_CASE_LITERALS) },
	{ "#slots", TRAIT(MACHINE_LITERALS), TRAIT(ANY_CASE_LITERALS), "arm64" },
	{ "#target_cpu", .needs = TRAIT(TARGET_CPU_LITERAL) },
};

static bool report_unknown_literal(const struct expr *expr, void *context)
{
	const struct visit *visit = context;
	const struct arch *arch = visit->view->file->arch;
	trait_set traits = visit->view->converter->dialect->traits;
	struct nearest nearest;

	if (expr->kind != EXPR_LITERAL)
		return false;
	nearest = nearest_to(expr->name.text, expr->name.size);
	for (size_t i = 0; i < ARRAY_SIZE(literals); i++) {
		bool any_case = traits_include(traits, literals[i].any_case);

		if (!traits_include(traits, literals[i].needs) ||
		    (literals[i].arch && !arch->built_in && *arch->kind &&
		     !arch_is(arch, literals[i].arch)))
			continue;
		if (strlen(literals[i].name) == expr->name.size &&
		    !(any_case ? strncasecmp : strncmp)(literals[i].name, expr->name.text,
							expr->name.size))
			return false;
		nearest_offer(&nearest, literals[i].name);
	}
	diag_extend(visit_report(visit, expr->offset, expr_quote(expr),
				 "is not a literal that perf knows here"),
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
			visit_report(&visit, expr->offset, expr_quote(expr->operands[0]),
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
	visit_report(&visit, expr->offset, expr_quote(expr), complaint);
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
		visit_report(&visit, expr->offset, "100",
			     "makes a percentage, which ScaleUnit 100% multiplies by 100 again");
}
