/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What perf has had since it grouped events by PMU and gave metrics tables of their own. */
#ifndef PMUTAB_TEMPLATES_PERF_GROUPED_H
#define PMUTAB_TEMPLATES_PERF_GROUPED_H

#define PMUTAB_METRIC struct pmu_metric
#define PMUTAB_NOT_FOUND PMU_EVENTS__NOT_FOUND

#include "templates/perf/tables.h"

_Static_assert(sizeof(enum aggr_mode_class) == 1 || sizeof(enum aggr_mode_class) == 4,
	       "numbers are stored as one byte or as four");

/* Sorted by name, and ended with zeros. */
static const struct {
	uint32_t name, description;
} pmutab_metric_groups[] = {
	/* slot descriptions */
	{ 0, 0 },
	/* end of slot */
	{ 0, 0 },
};

int pmu_events_table__for_each_event(const struct pmu_events_table *table, struct perf_pmu *pmu,
				     pmu_event_iter_fn fn, void *data)
{
	return pmutab_visit(table, pmu, NULL, (union pmutab_callback){ .event = fn }, data, false);
}

int pmu_events_table__find_event(const struct pmu_events_table *table, struct perf_pmu *pmu,
				 const char *name, pmu_event_iter_fn fn, void *data)
{
	if (!name)
		return PMUTAB_NOT_FOUND;
	return pmutab_visit(table, pmu, name, (union pmutab_callback){ .event = fn }, data, false);
}

size_t pmu_events_table__num_events(const struct pmu_events_table *table, struct perf_pmu *pmu)
{
	size_t count = 0;

	for (uint32_t i = 0; table && i < table->groups.count; i++) {
		const struct pmutab_group *group = &pmutab_groups[table->groups.first + i];

		if (!pmu || PMUTAB_PMU_MATCHES(pmu, pmutab_string(group->pmu)))
			count += group->entries.count;
	}
	return count;
}

int pmu_metrics_table__for_each_metric(const struct pmu_metrics_table *table, pmu_metric_iter_fn fn,
				       void *data)
{
	return pmutab_visit(table, NULL, NULL, (union pmutab_callback){ .metric = fn }, data, true);
}

/* Patterns are slow to match, so the last answer is remembered. Takes the id over. */
static const struct pmutab_model *pmutab_model_of_cpuid(char *cpuid)
{
	static const struct pmutab_model *model;
	static char *last_cpuid;

	if (!cpuid)
		return NULL;
	if (!last_cpuid || strcmp(cpuid, last_cpuid))
		model = pmutab_find_model(NULL, cpuid, pmutab_map);
	free(last_cpuid);
	last_cpuid = cpuid;
	return model;
}

/* The model's events, unless a PMU is given and has none of them. */
PMUTAB_INLINE const struct pmu_events_table *pmutab_events_for(const struct pmutab_model *model,
							       struct perf_pmu *pmu)
{
	const struct pmu_events_table *table = pmutab_events_of(model);

	return !pmu || pmutab_visit(table, pmu, NULL, (union pmutab_callback){ NULL }, NULL, false)
		       ? table
		       : NULL;
}

PMUTAB_INLINE const struct pmu_metrics_table *pmutab_metrics_of(const struct pmutab_model *model)
{
	return model ? &model->metrics : NULL;
}

const struct pmu_metrics_table *find_core_metrics_table(const char *arch, const char *cpuid)
{
	return pmutab_metrics_of(pmutab_find_model(arch, cpuid, pmutab_map));
}

int pmu_for_each_core_metric(pmu_metric_iter_fn fn, void *data)
{
	return pmutab_visit_all((union pmutab_callback){ .metric = fn }, data, pmutab_map, true);
}

int pmu_for_each_sys_metric(pmu_metric_iter_fn fn, void *data)
{
	return pmutab_visit_all((union pmutab_callback){ .metric = fn }, data, pmutab_sys_tables,
				true);
}

const char *describe_metricgroup(const char *group)
{
	size_t low = 0, high = PMUTAB_COUNT(pmutab_metric_groups) - 1;

	while (low < high) {
		size_t middle = (low + high) / 2;
		int order = strcmp(group, pmutab_string(pmutab_metric_groups[middle].name));

		if (!order)
			return pmutab_string(pmutab_metric_groups[middle].description);
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	return NULL;
}

#endif
