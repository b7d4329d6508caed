/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What perf has had since it grouped events by PMU and gave metrics tables of their own. */
#ifndef PMUTAB_TEMPLATES_PERF_GROUPED_H
#define PMUTAB_TEMPLATES_PERF_GROUPED_H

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

#if PMUTAB_HAS_FIND_METRIC
int pmu_metrics_table__find_metric(const struct pmu_metrics_table *table, struct perf_pmu *pmu,
				   const char *metric, pmu_metric_iter_fn fn, void *data)
{
	if (!table || !metric)
		return table ? PMUTAB_NOT_FOUND : 0;
	return pmutab_visit(table, pmu, metric, (union pmutab_callback){ .metric = fn }, data,
			    true);
}
#endif

#if PMUTAB_HAS_TABLE_NAMES
const char *pmu_metrics_table__name(const struct pmu_metrics_table *table)
{
	return table ? pmutab_string_or_null(table->name) : NULL;
}

int pmu_metrics_table__iterate_tables(pmu_metrics_table_iter_t fn, void *data)
{
	int result = 0;

	for (size_t i = 0; !result && i < PMUTAB_COUNT(pmutab_models); i++) {
		if (pmutab_models[i].metrics.groups.count)
			result = fn(&pmutab_models[i].metrics, data);
	}
	return result;
}
#endif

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
