// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/analysis/evaluate.h"

#include <math.h>
#include <strings.h>

#include "gen/analysis/patterns.h"
#include "gen/analysis/terms.h"
#include "gen/os/files.h"

#define TRIALS 4
#define TOLERANCE 1e-9
/* So that metrics which use each other in a ring, or very often, end as NaN. */
#define DEEPEST_METRIC 8
#define MOST_STEPS 100000

struct trial {
	const struct names *names;
	const char *cpuid;
	unsigned int slots, number;
	bool by_encoding; /* an event is known by that, and not by its name */
	unsigned int depth, steps;
};

/* From 1,000 to 2,000. */
static double made_up(const struct trial *trial, const char *text)
{
	struct buffer seed = { 0 };
	uint64_t digest;

	buffer_printf(&seed, "%u %s %u", trial->number, text, trial->number);
	digest = file_digest(&seed) * 0x9e3779b97f4a7c15ULL;
	buffer_free(&seed);
	return 1000 + 1000.0 * (double)(digest >> 32) / UINT32_MAX;
}

static double value_of_metric(struct trial *trial, const struct entry *entry);

static double value_of_name(struct trial *trial, const struct formula *formula,
			    const struct expr *name)
{
	const struct reference *reference = formula->references;
	const struct reference *end = reference + formula->reference_count;
	struct resolution resolution;

	while (reference < end && reference->offset != name->offset)
		reference++;
	if (reference == end)
		return strtod(store_copy(name->name.text, name->name.size), NULL);
	resolution = names_resolve(trial->names, reference, 0);
	if (resolution.meaning == MEANS_METRIC)
		return value_of_metric(trial, resolution.entry);
	if (trial->by_encoding && resolution.meaning == MEANS_EVENT)
		return made_up(trial, text_of(terms_by_value(
					      entry_field(resolution.entry, FIELD_EVENT), false)));
	return made_up(trial, text_of(lower_of(reference->whole)));
}

static double value_of_number(const struct number *number)
{
	struct buffer text = { 0 };
	double value;

	number_print(number, &text);
	value = strtod(buffer_string(&text), NULL);
	buffer_free(&text);
	return value;
}

/* For perf's operators on whole numbers. */
static long long whole(double value)
{
	return fabs(value) < 1e18 ? (long long)value : 0;
}

static double combine(char symbol, double a, double b)
{
	long long left = whole(a), right = whole(b);

	switch (symbol) {
	case '+':
		return a + b;
	case '-':
		return a - b;
	case '*':
		return a * b;
	case '/':
		return a / b;
	case '%':
		return right ? (double)(left % right) : NAN;
	case '<':
		return a < b;
	case '>':
		return a > b;
	case '&':
		return (double)(left & right);
	case '|':
		return (double)(left | right);
	default:
		return (double)(left ^ right);
	}
}

static double call(const struct trial *trial, const struct expr *expr, const double *values)
{
	const struct expr *id = expr->operands[0];

	switch (expr->function) {
	case EXPR_MIN:
		return values[0] < values[1] ? values[0] : values[1];
	case EXPR_MAX:
		return values[0] > values[1] ? values[0] : values[1];
	case EXPR_D_RATIO:
		return values[1] != 0 ? values[0] / values[1] : 0;
	case EXPR_STRCMP_CPUID_STR:
		return id->kind == EXPR_NAME &&
		       cpuid_matches(trial->names->model->arch->kind,
				     store_copy(id->name.text, id->name.size), trial->cpuid);
	default:
		return 1;
	}
}

static double evaluate(struct trial *trial, const struct formula *formula, const struct expr *expr)
{
	double values[3] = { 0 };

	if (++trial->steps > MOST_STEPS)
		return NAN;
	for (int i = 0; i < expr_operand_count(expr); i++)
		values[i] = evaluate(trial, formula, expr->operands[i]);
	switch (expr->kind) {
	case EXPR_NUMBER:
		return value_of_number(&expr->number);
	case EXPR_NAME:
		return value_of_name(trial, formula, expr);
	case EXPR_LITERAL:
		if (expr->name.size == strlen("#slots") &&
		    !strncasecmp(expr->name.text, "#slots", expr->name.size))
			return trial->slots;
		return made_up(trial, text_of(intern_lower(expr->name.text, expr->name.size)));
	case EXPR_NEGATION:
		return -values[0];
	case EXPR_BINARY:
		return combine(expr->symbol, values[0], values[1]);
	case EXPR_CALL:
		return call(trial, expr, values);
	default:
		return values[1] != 0 ? values[0] : values[2];
	}
}

static double value_of_metric(struct trial *trial, const struct entry *entry)
{
	const struct formula *formula = formula_of(entry_field(entry, FIELD_METRIC_EXPR));
	double value = NAN;

	if (++trial->depth <= DEEPEST_METRIC && formula && formula->root)
		value = evaluate(trial, formula, formula->root);
	trial->depth--;
	return value;
}

static bool agree_in_trials(struct metric_in a, struct metric_in b, struct trial trial)
{
	for (; trial.number < TRIALS; trial.number++) {
		struct trial first = trial, second = trial;
		double x, y;

		first.names = a.names;
		second.names = b.names;
		x = value_of_metric(&first, a.entry);
		y = value_of_metric(&second, b.entry);
		if (!(fabs(x - y) <= TOLERANCE * (fabs(x) + fabs(y))))
			return false;
	}
	return true;
}

/* By name, a wrong code does not make the formula wrong; by encoding, nor does another name. */
bool metrics_agree(struct metric_in a, struct metric_in b, const char *cpuid, unsigned int slots)
{
	struct trial trial = { .cpuid = cpuid, .slots = slots };

	if (agree_in_trials(a, b, trial))
		return true;
	trial.by_encoding = true;
	return agree_in_trials(a, b, trial);
}
