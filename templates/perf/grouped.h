/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * What perf has had since it grouped events by PMU and gave metrics tables of their own. The
 * including file defines PMUTAB_PMU_MATCHES(pmu, name).
 */
#ifndef PMUTAB_TEMPLATES_PERF_GROUPED_H
#define PMUTAB_TEMPLATES_PERF_GROUPED_H

#include <strings.h>

#include "templates/perf/tables.h"

/* clang-format off */
static const unsigned char pmutab_metric_list[] =
	/* slot metric_list */
	"\0\0\0\0"
	/* end of slot */
	;

static const unsigned char pmutab_metric_rows[] =
	/* slot metric_rows */
	"\0\0\0\0\0\0\0\0"
	/* end of slot */
	;

enum { PMUTAB_METRIC_ROW_SIZE =
	/* slot metric_row_size */
	5
	/* end of slot */
};

static const unsigned char pmutab_metric_rests[] =
	/* slot metric_rests */
	"\0\0\0\0"
	/* end of slot */
	;
/* clang-format on */

/* Sorted by name, and ended with zeros. */
static const struct {
	uint32_t name, description;
} pmutab_metric_groups[] = {
	/* slot descriptions */
	{ 0, 0 },
	/* end of slot */
	{ 0, 0 },
};

static __attribute__((__noinline__)) void pmutab_get_metric(size_t entry, struct pmu_metric *out)
{
	const unsigned char *row =
		pmutab_row(pmutab_metric_list, pmutab_metric_rows, PMUTAB_METRIC_ROW_SIZE, entry);
	const unsigned char *rests = pmutab_metric_rests;

	/* slot metric_columns */
	PMUTAB_OWN(metric_name, 0);
	PMUTAB_FIND_REST(1, 1);
	PMUTAB_REST_NUMBER(aggr_mode, 0);
	/* end of slot */
}

/* The next of a table's groups that the PMU matches, or NULL. *done counts those passed. */
PMUTAB_INLINE const struct pmutab_group *pmutab_next_group(const struct pmutab_range *groups,
							   struct perf_pmu *pmu, uint32_t *done)
{
	while (*done < groups->count) {
		const struct pmutab_group *group = &pmutab_groups[groups->first + (*done)++];

		if (!pmu || PMUTAB_PMU_MATCHES(pmu, pmutab_string(group->pmu)))
			return group;
	}
	return NULL;
}

/* Searches a group by name, which is a row's first cell. Events' names are in lower case. */
PMUTAB_INLINE bool pmutab_search(const struct pmutab_group *group, const unsigned char *list,
				 const unsigned char *rows, size_t row_size, const char *name,
				 bool any_case, size_t *entry)
{
	int initial = (unsigned char)*name | (any_case && *name >= 'A' && *name <= 'Z' ? 0x20 : 0);
	size_t low = group->entries.first, high = low + group->entries.count;

	while (low < high) {
		size_t middle = (low + high) / 2;
		const char *other =
			pmutab_string(PMUTAB_CELL(pmutab_row(list, rows, row_size, middle), 0));
		int order = initial - (unsigned char)*other;

		if (!order)
			order = any_case ? strcasecmp(name, other) : strcmp(name, other);
		if (!order) {
			*entry = middle;
			return true;
		}
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	return false;
}

int pmu_events_table__for_each_event(const struct pmu_events_table *table, struct perf_pmu *pmu,
				     pmu_event_iter_fn fn, void *data)
{
	const struct pmutab_group *group;
	uint32_t done = 0;
	int result = 0;

	while (table && !result && (group = pmutab_next_group(&table->groups, pmu, &done)))
		result = pmutab_each_event(table, group, fn, data);
	return result;
}

static int pmutab_all_events(const struct pmu_events_table *table, pmu_event_iter_fn fn, void *data)
{
	return pmu_events_table__for_each_event(table, NULL, fn, data);
}

int pmu_events_table__find_event(const struct pmu_events_table *table, struct perf_pmu *pmu,
				 const char *name, pmu_event_iter_fn fn, void *data)
{
	int result = PMU_EVENTS__NOT_FOUND;
	const struct pmutab_group *group;
	uint32_t done = 0;
	size_t entry;

	while (table && name && result == PMU_EVENTS__NOT_FOUND &&
	       (group = pmutab_next_group(&table->groups, pmu, &done))) {
		struct pmu_event event;

		if (!pmutab_search(group, pmutab_event_list, pmutab_event_rows,
				   PMUTAB_EVENT_ROW_SIZE, name, true, &entry))
			continue;
		if (!fn)
			return 0;
		pmutab_get_event(entry, &event);
		result = fn(&event, table, data);
	}
	return result;
}

size_t pmu_events_table__num_events(const struct pmu_events_table *table, struct perf_pmu *pmu)
{
	const struct pmutab_group *group;
	uint32_t done = 0;
	size_t count = 0;

	while (table && (group = pmutab_next_group(&table->groups, pmu, &done)))
		count += group->entries.count;
	return count;
}

int pmu_metrics_table__for_each_metric(const struct pmu_metrics_table *table, pmu_metric_iter_fn fn,
				       void *data)
{
	const struct pmutab_group *group;
	uint32_t done = 0;
	int result = 0;

	while (table && !result && (group = pmutab_next_group(&table->groups, NULL, &done))) {
		for (uint32_t i = 0; !result && i < group->entries.count; i++) {
			struct pmu_metric metric;

			pmutab_get_metric(group->entries.first + i, &metric);
			result = fn(&metric, table, data);
		}
	}
	return result;
}

/* Patterns are slow to match, so the last answer is remembered. Takes the id over. */
static const struct pmutab_model *pmutab_model_of_cpuid(char *cpuid)
{
	static const struct pmutab_model *model;
	static char *last_cpuid;

	if (!cpuid)
		return NULL;
	if (!last_cpuid || strcmp(cpuid, last_cpuid))
		model = pmutab_find_model(NULL, cpuid);
	free(last_cpuid);
	last_cpuid = cpuid;
	return model;
}

/* The model's events, unless a PMU is given and has none of them. */
static const struct pmu_events_table *pmutab_events_for(const struct pmutab_model *model,
							struct perf_pmu *pmu)
{
	uint32_t done = 0;

	if (!model || (pmu && !pmutab_next_group(&model->events.groups, pmu, &done)))
		return NULL;
	return &model->events;
}

const struct pmu_metrics_table *find_core_metrics_table(const char *arch, const char *cpuid)
{
	const struct pmutab_model *model = pmutab_find_model(arch, cpuid);

	return model ? &model->metrics : NULL;
}

int pmu_for_each_core_metric(pmu_metric_iter_fn fn, void *data)
{
	int result = 0;

	for (const struct pmutab_map_row *row = pmutab_map; !result && row->arch; row++)
		result = pmu_metrics_table__for_each_metric(&pmutab_models[row->model].metrics, fn,
							    data);
	return result;
}

int pmu_for_each_sys_metric(pmu_metric_iter_fn fn, void *data)
{
	int result = 0;

	for (const struct pmutab_sys_table *sys = pmutab_sys_tables; !result && sys->name; sys++)
		result = pmu_metrics_table__for_each_metric(&pmutab_models[sys->model].metrics, fn,
							    data);
	return result;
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
