// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Evaluates a metric on counts that came from somewhere else. */
#include <pmutab/pmutab.h>
#include <stdio.h>

int main(void)
{
	const double counts[] = { 80, 1000 }; /* in the order of the formula's events */
	struct pmutab_evaluation result = { .size = sizeof(result), .counts = counts };
	struct pmutab_metric metric = { .size = sizeof(metric) };
	struct pmutab_formula *formula = NULL;
	struct pmutab_error error;
	struct pmutab_catalog *catalog = pmutab_catalog_new(pmutab_builtin_tables(), NULL, &error);

	if (catalog && !pmutab_metric_find(catalog, "branch_miss_rate", NULL, &metric, &error))
		formula = pmutab_formula_new(catalog, metric.name, NULL, &error);
	pmutab_catalog_free(catalog);
	if (!formula || pmutab_formula_evaluate(formula, &result, &error)) {
		fprintf(stderr, "%s\n", error.message);
		pmutab_formula_free(formula);
		return 1;
	}

	for (size_t i = 0; i < sizeof(counts) / sizeof(*counts); i++)
		printf("%s: %g\n", pmutab_formula_event(formula, i), counts[i]);
	printf("%s: %g %s%s\n", metric.name, result.value, metric.unit,
	       result.threshold == PMUTAB_THRESHOLD_EXCEEDED ? ", over its threshold" : "");
	pmutab_formula_free(formula);
	return 0;
}
