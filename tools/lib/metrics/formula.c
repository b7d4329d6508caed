// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Making a formula: binding it, and listing the events that its result depends on. */
#include "tools/lib/metrics/formula.h"
#include "tools/lib/base/sized.h"

#include <stdio.h>
#include <stdlib.h>

/* Marks what @root depends on. Returns a live node that could not be bound, or NULL. */
static const struct pmutab__formula_node *mark_live(struct pmutab_formula *formula, uint32_t root)
{
	const struct pmutab__formula_node *faulty = NULL;

	formula->nodes[root].is_live = true;
	for (uint32_t i = root + 1; i--;) {
		const struct pmutab__formula_node *node = &formula->nodes[i];

		for (unsigned int j = 0; node->is_live && j < pmutab__step_arity(node->step); j++)
			formula->nodes[node->arguments[j]].is_live = true;
		if (node->is_live && node->fault)
			faulty = node;
	}
	return faulty;
}

static int report_fault(const struct pmutab__formula_node *node, const char *metric,
			struct pmutab_error *error)
{
	if (node->fault == -ENODATA)
		return pmutab__fail(error, -ENODATA, "'%s' needs #%s, which is not known here",
				    metric, node->name);
	if (node->fault == -ELOOP)
		return pmutab__fail(error, -ELOOP, "'%s' cannot be computed: '%s' refers to itself",
				    metric, node->name);
	return pmutab__fail_errno(error, node->fault, "'%s' cannot reach the metric '%s'", metric,
				  node->name);
}

static char *with_instance(const char *name, unsigned int instance)
{
	char digits[12], *event, *end;
	size_t size = 1, length = sprintf(digits, "%u", instance);

	for (const char *at = name; *at; at++)
		size += *at == '?' ? length : 1;
	end = event = malloc(size);
	if (!event)
		return NULL;
	for (; *name; name++)
		end = *name == '?' ? mempcpy(end, digits, length) : mempcpy(end, name, 1);
	*end = '\0';
	return event;
}

/* Gives each live operand its event, and adds those that are new to the list. */
static int list_events(struct pmutab_formula *formula, unsigned int instance)
{
	for (uint32_t i = 0; i < formula->nr_nodes; i++) {
		struct pmutab__formula_node *node = &formula->nodes[i];
		char *event;

		if (!node->is_live || node->step != STEP_OPERAND)
			continue;
		event = with_instance(node->name, instance);
		if (!event)
			return -ENOMEM;
		formula->has_instances |= !!strchr(node->name, '?');
		node->event = 0;
		while (formula->events[node->event] && strcmp(formula->events[node->event], event))
			node->event++;
		if (node->event == formula->nr_events)
			formula->events[formula->nr_events++] = event;
		else
			free(event);
	}
	return 0;
}

static int finish(struct pmutab_formula *formula, const char *metric, unsigned int instance,
		  struct pmutab_error *error)
{
	const struct pmutab__formula_node *faulty = mark_live(formula, formula->value);

	if (faulty)
		return report_fault(faulty, metric, error);
	formula->events = calloc(formula->nr_nodes + 1, sizeof(*formula->events));
	if (!formula->events || list_events(formula, instance))
		return pmutab__no_memory(error);
	formula->nr_value_events = formula->nr_events;

	/* A threshold that cannot be had does not take the value with it. */
	if (formula->threshold != NO_NODE && mark_live(formula, formula->threshold)) {
		formula->threshold = NO_NODE;
		for (uint32_t i = 0; i < formula->nr_nodes; i++)
			formula->nodes[i].is_live = false;
		mark_live(formula, formula->value);
	}
	return list_events(formula, instance) ? pmutab__no_memory(error) : 0;
}

struct pmutab_formula *pmutab__formula_bind(const struct pmutab_catalog *catalog,
					    const struct pmutab__entry *metric,
					    const struct pmutab_formula_options *options,
					    struct pmutab_error *error)
{
	struct pmutab_formula *formula = calloc(1, sizeof(*formula));
	int err;

	if (!formula || pmutab__formula_build(formula, catalog, metric, options)) {
		err = pmutab__no_memory(error);
	} else {
		formula->scale = pmutab__entry_scale(metric);
		err = finish(formula, metric->name, options->instance, error);
	}
	if (!err)
		return formula;
	pmutab_formula_free(formula);
	errno = -err;
	return NULL;
}

struct pmutab_formula *pmutab_formula_new(const struct pmutab_catalog *catalog, const char *metric,
					  const struct pmutab_formula_options *options,
					  struct pmutab_error *error)
{
	struct pmutab_formula_options ours;
	struct pmutab__entry entry;

	if (pmutab__copy_options(&ours, sizeof(ours), options, error) ||
	    pmutab__entry_find(catalog, MODEL_METRICS, metric, ours.pmu, &entry, error))
		return NULL;
	return pmutab__formula_bind(catalog, &entry, &ours, error);
}

void pmutab_formula_free(struct pmutab_formula *formula)
{
	if (!formula)
		return;
	for (size_t i = 0; i < formula->nr_events; i++)
		free(formula->events[i]);
	free(formula->events);
	free(formula->nodes);
	free(formula);
}

size_t pmutab_formula_event_count(const struct pmutab_formula *formula)
{
	return formula->nr_events;
}

const char *pmutab_formula_event(const struct pmutab_formula *formula, size_t index)
{
	return index < formula->nr_events ? formula->events[index] : NULL;
}
