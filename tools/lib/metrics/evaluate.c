// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Arithmetic as perf does it, where NaN stands for a value that is missing. */
#include "tools/lib/base/sized.h"
#include "tools/lib/metrics/formula.h"

#include <math.h>
#include <stdlib.h>

unsigned int pmutab__step_arity(enum step step)
{
	if (step == STEP_NUMBER || step == STEP_OPERAND)
		return 0;
	return step == STEP_NEGATE ? 1 : step == STEP_CHOOSE ? 3 : 2;
}

/*
 * '&' and '|'. A side that is known and equal to @decisive settles the result alone; if it is known
 * and does not, the other side passes through.
 */
static double connect(double a, double b, bool decisive)
{
	if ((isfinite(a) && (a != 0) == decisive) || (isfinite(b) && (b != 0) == decisive))
		return decisive;
	if (isfinite(a))
		return isfinite(b) ? !decisive : b;
	return isfinite(b) ? a : NAN;
}

double pmutab__step_apply(enum step step, const double *arguments)
{
	double a = arguments[0], b = arguments[1];

	switch (step) {
	case STEP_NEGATE:
		return -a;
	case STEP_ADD:
		return a + b;
	case STEP_SUBTRACT:
		return a - b;
	case STEP_MULTIPLY:
		return a * b;
	case STEP_DIVIDE:
		return b == 0 ? NAN : a / b;
	case STEP_MODULO:
		return fmod(trunc(a), trunc(b)) + 0.0;
	case STEP_LESS:
		return isunordered(a, b) ? NAN : (double)(a < b);
	case STEP_GREATER:
		return isunordered(a, b) ? NAN : (double)(a > b);
	case STEP_AND:
		return connect(a, b, false);
	case STEP_OR:
		return connect(a, b, true);
	case STEP_XOR:
		return isfinite(a) && isfinite(b) ? (double)((a != 0) != (b != 0)) : NAN;
	case STEP_MIN:
		return a < b ? a : b;
	case STEP_MAX:
		return a > b ? a : b;
	case STEP_RATIO:
		return b == 0 ? 0 : a / b;
	case STEP_CHOOSE:
		return b == 0 ? arguments[2] : a;
	default:
		return NAN;
	}
}

static double operand_value(const struct pmutab__formula_node *node,
			    const struct pmutab_evaluation *input)
{
	const unsigned int *tally =
		node->kind == OPERAND_SOURCE_COUNT ? input->source_counts : input->aggregate_counts;

	if (node->kind == OPERAND_EVENT)
		return input->counts[node->event];
	return tally ? tally[node->event] : 1;
}

void pmutab__formula_run(const struct pmutab_formula *formula, struct pmutab_evaluation *evaluation,
			 double *values)
{
	double threshold;

	for (uint32_t i = 0; i < formula->nr_nodes; i++) {
		const struct pmutab__formula_node *node = &formula->nodes[i];
		double arguments[3] = { 0 };

		if (!node->is_live)
			continue;
		for (unsigned int j = 0; j < pmutab__step_arity(node->step); j++)
			arguments[j] = values[node->arguments[j]];
		if (node->step == STEP_NUMBER)
			values[i] = node->number;
		else if (node->step == STEP_OPERAND)
			values[i] = operand_value(node, evaluation);
		else
			values[i] = pmutab__step_apply(node->step, arguments);
	}

	evaluation->value = values[formula->value] * formula->scale;
	threshold = formula->threshold == NO_NODE ? NAN : values[formula->threshold];
	if (isnan(threshold))
		evaluation->threshold = PMUTAB_THRESHOLD_UNKNOWN;
	else
		evaluation->threshold =
			threshold ? PMUTAB_THRESHOLD_EXCEEDED : PMUTAB_THRESHOLD_WITHIN;
}

int pmutab_formula_evaluate(const struct pmutab_formula *formula,
			    struct pmutab_evaluation *evaluation, struct pmutab_error *error)
{
	struct pmutab_evaluation ours;
	int err = pmutab__copy_options(&ours, sizeof(ours), evaluation, error);
	double *values;

	if (err)
		return err;
	if (!evaluation || (formula->nr_events && !ours.counts))
		return pmutab__fail(error, -EINVAL, "the formula needs %zu counts",
				    formula->nr_events);
	values = calloc(formula->nr_nodes, sizeof(*values));
	if (!values)
		return pmutab__no_memory(error);
	pmutab__formula_run(formula, &ours, values);
	free(values);
	return pmutab__copy_out(evaluation, &ours, sizeof(ours), error);
}
