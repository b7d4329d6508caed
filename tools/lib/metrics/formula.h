/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A bound metric from the inside: a graph of operations over counts. */
#ifndef PMUTAB_METRICS_FORMULA_H
#define PMUTAB_METRICS_FORMULA_H

#include "tools/lib/events/catalog.h"

#include <pmutab/metrics.h>

#define NO_NODE UINT32_MAX

/* Its arguments come before it, so one pass from first to last evaluates all. */
struct pmutab__formula_node {
	enum step step; /* STEP_OPERAND for all but numbers and operations */
	uint32_t arguments[3];
	double number;

	/*
	 * An operand is a count, source count or aggregate count of @event. Any other kind is a
	 * name that could not be bound, for the reason in @fault; that matters only if the node is
	 * live.
	 */
	enum operand_kind kind;
	const char *name;
	uint32_t event;
	int fault;

	bool is_live; /* the value or the threshold depends on it */
};

struct pmutab_formula {
	struct pmutab__formula_node *nodes;
	uint32_t nr_nodes;
	uint32_t value, threshold; /* nodes; the second may be NO_NODE */
	double scale;

	char **events;
	size_t nr_events;
	size_t nr_value_events; /* the others serve only the threshold */
	bool has_instances; /* an event had a '?' */
};

/* pmutab_formula_new() for an entry that has been found, and options of this release. */
struct pmutab_formula *pmutab__formula_bind(const struct pmutab_catalog *catalog,
					    const struct pmutab__entry *metric,
					    const struct pmutab_formula_options *options,
					    struct pmutab_error *error);

/* Its first half: makes the nodes, of which none is live yet. Fails only with -ENOMEM. */
int pmutab__formula_build(struct pmutab_formula *formula, const struct pmutab_catalog *catalog,
			  const struct pmutab__entry *metric,
			  const struct pmutab_formula_options *options);

/* pmutab_formula_evaluate() for a struct of this release, with room for a value for each node. */
void pmutab__formula_run(const struct pmutab_formula *formula, struct pmutab_evaluation *evaluation,
			 double *values);

/* How many arguments an operation takes. */
unsigned int pmutab__step_arity(enum step step);

/* What perf makes of an operation on these arguments. */
double pmutab__step_apply(enum step step, const double *arguments);

/* The value of #@name on the catalog's machine, or NaN. */
double pmutab__literal(const struct pmutab_catalog *catalog, const char *name, bool is_cpu_wide);

/* Whether @group, in any case, is among @groups: "A;B". */
bool pmutab__groups_have(const char *groups, const char *group);

/*
 * The one layer whose metrics make up @group. Two trees have their own names for the same figures,
 * so their groups are not merged.
 */
uint32_t pmutab__group_layer(const struct pmutab_catalog *catalog, const char *group);

#endif
