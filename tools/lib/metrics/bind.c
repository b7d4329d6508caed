// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Binding a metric to a machine. Its program is run on nodes in place of numbers: whatever is known
 * already is worked out, so a branch that this machine never takes drops out with its events.
 */
#include "tools/lib/cpuid/cpuid.h"
#include "tools/lib/events/resolve.h"
#include "tools/lib/metrics/formula.h"

#include <math.h>
#include <stdlib.h>

/* Linux's deepest chain of metrics has about ten. */
#define MAX_REFERENCE_DEPTH 200

struct bound_name {
	enum operand_kind kind;
	const char *name;
	uint32_t node; /* NO_NODE while a metric is being bound */
};

/* Once @out_of_memory is set, nodes are 0 and mean nothing. */
struct binder {
	const struct pmutab_catalog *catalog;
	const struct pmutab__entry *metric;
	const struct pmutab_formula_options *options;
	struct pmutab_formula *formula;
	struct bound_name *names;
	uint32_t nr_names;
	unsigned int depth;
	bool out_of_memory;
};

/* Makes room for one more in an array that doubles whenever @count is a power of two. */
static bool grow(struct binder *binder, void *array, size_t count, size_t size)
{
	void *items;

	if (binder->out_of_memory || count & (count - 1))
		return !binder->out_of_memory;
	memcpy(&items, array, sizeof(items));
	items = realloc(items, (2 * count + 1) * size);
	if (items)
		memcpy(array, &items, sizeof(items));
	binder->out_of_memory = !items;
	return items;
}

static uint32_t add_node(struct binder *binder, struct pmutab__formula_node node)
{
	struct pmutab_formula *formula = binder->formula;

	if (!grow(binder, &formula->nodes, formula->nr_nodes, sizeof(node)))
		return 0;
	formula->nodes[formula->nr_nodes] = node;
	return formula->nr_nodes++;
}

static uint32_t add_number(struct binder *binder, double number)
{
	return add_node(binder,
			(struct pmutab__formula_node){ .step = STEP_NUMBER, .number = number });
}

static uint32_t add_operand(struct binder *binder, enum operand_kind kind, const char *name,
			    int fault)
{
	return add_node(binder,
			(struct pmutab__formula_node){
				.step = STEP_OPERAND, .kind = kind, .name = name, .fault = fault });
}

/* Whether one known argument settles the result whatever the other is. "0 * slots" does not. */
static bool is_settled(enum step step, const bool *known, const double *values)
{
	bool left_zero = known[0] && values[0] == 0, right_zero = known[1] && values[1] == 0;

	if (step == STEP_AND)
		return left_zero || right_zero;
	if (step == STEP_OR)
		return (known[0] && isfinite(values[0]) && !left_zero) ||
		       (known[1] && isfinite(values[1]) && !right_zero);
	return (step == STEP_DIVIDE || step == STEP_RATIO) && right_zero;
}

static uint32_t add_operation(struct binder *binder, enum step step, const uint32_t *arguments)
{
	struct pmutab__formula_node node = { .step = step };
	bool known[3] = { 0 }, all_known = true;
	double values[3] = { 0 };

	if (binder->out_of_memory)
		return 0;
	for (unsigned int i = 0; i < pmutab__step_arity(step); i++) {
		const struct pmutab__formula_node *argument = &binder->formula->nodes[arguments[i]];

		node.arguments[i] = arguments[i];
		known[i] = argument->step == STEP_NUMBER;
		values[i] = known[i] ? argument->number : NAN;
		all_known &= known[i];
	}
	if (step == STEP_CHOOSE && known[1])
		return node.arguments[values[1] == 0 ? 2 : 0];
	if (all_known || is_settled(step, known, values))
		return add_number(binder, pmutab__step_apply(step, values));
	return add_node(binder, node);
}

static bool has_event(const struct binder *binder, const char *event)
{
	const char *pmu = binder->options->pmu ?: binder->metric->pmu;
	int core = pmutab__core_index(binder->catalog, pmu);
	struct pmutab__resolver resolver;
	bool found = false;

	if (binder->options->has_event)
		return binder->options->has_event(event, binder->options->data);
	if (!pmutab__resolver_open(&resolver, binder->catalog, NULL) &&
	    !pmutab__resolve(&resolver, event, NULL)) {
		for (size_t i = 0; i < resolver.nr_targets; i++) {
			const struct pmutab__pmu *counter = resolver.targets[i].pmu;

			found |= !counter->is_core || core < 0 || !strcmp(counter->name, pmu);
		}
	}
	pmutab__resolver_close(&resolver);
	return found;
}

static uint32_t bind_literal(struct binder *binder, const char *name)
{
	const struct pmutab_formula_options *options = binder->options;
	double value = options->literal ? options->literal(name, options->data) : NAN;

	if (isnan(value))
		value = pmutab__literal(binder->catalog, name, options->cpu_wide);
	if (isnan(value))
		return add_operand(binder, OPERAND_LITERAL, name, -ENODATA);
	return add_number(binder, value);
}

static uint32_t bind_program(struct binder *binder, uint32_t program);

/* A reference is to the same model, in exact case, and for the same PMU where there is a choice. */
static uint32_t bind_reference(struct binder *binder, const char *name)
{
	const struct pmutab_catalog *catalog = binder->catalog;
	struct pmutab__search search = { .catalog = catalog, .part = MODEL_METRICS, .name = name };
	const char *pmu = binder->metric->pmu;
	struct pmutab__entry entry;
	uint32_t program = 0, node;

	if (!strcmp(pmu, ANY_CORE_PMU) && binder->options->pmu)
		pmu = binder->options->pmu;
	search.next_model = binder->metric->model - catalog->models;
	while (pmutab__search_next(&search, &entry) && entry.model == binder->metric->model) {
		if (strcmp(entry.name, name) != 0)
			continue;
		if (!program || !strcmp(entry.pmu, pmu) || !strcmp(entry.pmu, ANY_CORE_PMU))
			program = entry.record.field[METRIC_PROGRAM];
		if (!strcmp(entry.pmu, pmu))
			break;
	}
	if (!program || binder->depth == MAX_REFERENCE_DEPTH)
		return add_operand(binder, OPERAND_METRIC, name, program ? -E2BIG : -ENOENT);
	binder->depth++;
	node = bind_program(binder, program);
	binder->depth--;
	return node;
}

static uint32_t bind_new_operand(struct binder *binder, enum operand_kind kind, const char *name)
{
	const char *cpuid = binder->catalog->cpuid;

	switch (kind) {
	case OPERAND_METRIC:
		return bind_reference(binder, name);
	case OPERAND_LITERAL:
		return bind_literal(binder, name);
	case OPERAND_HAS_EVENT:
		return add_number(binder, has_event(binder, name));
	case OPERAND_CPUID:
		return add_number(
			binder, pmutab__cpuid_match(pmutab__cpuid_arch(cpuid), name, NULL, cpuid));
	default:
		return add_operand(binder, kind, name, 0);
	}
}

/* Each name is bound once. The tables store a string once, so its address identifies it. */
static uint32_t bind_operand(struct binder *binder, enum operand_kind kind, const char *name)
{
	uint32_t place = binder->nr_names, node;

	for (uint32_t i = 0; i < binder->nr_names; i++) {
		const struct bound_name *bound = &binder->names[i];

		if (bound->kind == kind && bound->name == name)
			return bound->node != NO_NODE ? bound->node
						      : add_operand(binder, kind, name, -ELOOP);
	}
	if (!grow(binder, &binder->names, place, sizeof(*binder->names)))
		return 0;
	binder->names[binder->nr_names++] = (struct bound_name){ kind, name, NO_NODE };
	node = bind_new_operand(binder, kind, name);
	binder->names[place].node = node;
	return node;
}

static uint32_t run_steps(struct binder *binder, const unsigned char *cursor,
			  const uint32_t *operands)
{
	uint32_t steps = pmutab__next_number(&cursor), height = 0, result;
	uint32_t *stack = calloc(steps + 1, sizeof(*stack));

	if (!stack) {
		binder->out_of_memory = true;
		return 0;
	}
	while (steps--) {
		uint32_t step = pmutab__next_number(&cursor);

		if (step >= STEP_OPERAND) {
			result = operands[step - STEP_OPERAND];
		} else if (step == STEP_NUMBER) {
			result = add_number(binder, number_to_real(pmutab__next_number(&cursor)));
		} else {
			height -= pmutab__step_arity(step);
			result = add_operation(binder, step, stack + height);
		}
		stack[height++] = result;
	}
	result = stack[0];
	free(stack);
	return result;
}

static uint32_t bind_program(struct binder *binder, uint32_t program)
{
	const struct pmutab__image *image = &binder->catalog->image;
	const unsigned char *cursor = pmutab__numbers(image, program);
	uint32_t count = pmutab__next_number(&cursor), result;
	uint32_t *operands = calloc(count + 1, sizeof(*operands));

	if (!operands) {
		binder->out_of_memory = true;
		return 0;
	}
	for (uint32_t i = 0; i < count; i++) {
		enum operand_kind kind = pmutab__next_number(&cursor);

		operands[i] = bind_operand(binder, kind,
					   pmutab__string(image, pmutab__next_number(&cursor)));
	}
	result = run_steps(binder, cursor, operands);
	free(operands);
	return result;
}

int pmutab__formula_build(struct pmutab_formula *formula, const struct pmutab_catalog *catalog,
			  const struct pmutab__entry *metric,
			  const struct pmutab_formula_options *options)
{
	struct binder binder = {
		.catalog = catalog, .metric = metric, .options = options, .formula = formula
	};
	uint32_t threshold = metric->record.field[METRIC_THRESHOLD_PROGRAM];

	if (!grow(&binder, &binder.names, 0, sizeof(*binder.names)))
		return -ENOMEM;
	binder.names[binder.nr_names++] =
		(struct bound_name){ OPERAND_METRIC, metric->name, NO_NODE };
	formula->value = bind_program(&binder, metric->record.field[METRIC_PROGRAM]);
	binder.names[0].node = formula->value;
	formula->threshold = NO_NODE;
	if (threshold && !options->no_threshold)
		formula->threshold = bind_program(&binder, threshold);
	free(binder.names);
	return binder.out_of_memory ? -ENOMEM : 0;
}
