/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reading the tables, as every perf does. */
#ifndef PMUTAB_TEMPLATES_PERF_TABLES_H
#define PMUTAB_TEMPLATES_PERF_TABLES_H

#include <stdbool.h>
#include <string.h>
#include <strings.h>

#include "templates/perf/text.h"

/*
 * At -O2, gcc takes nearly as long over these few functions as over all the text, and look-ups
 * gain little. Before gcc 12, the pragma would also undo options such as -fno-strict-aliasing.
 */
#if defined(__OPTIMIZE__) && __GNUC__ >= 12 && !defined(__clang__)
#pragma GCC optimize("Og")
#endif

#if !PMUTAB_HAS_METRIC_TABLES
/* There is one struct for events and metrics, and a table is one group. */
#define PMUTAB_METRIC struct pmu_event
#define PMUTAB_PMU_MATCHES(pmu, name) true
#elif PMUTAB_HAS_WILDCARD_MATCH
#define PMUTAB_METRIC struct pmu_metric
#define PMUTAB_PMU_MATCHES(pmu, name) perf_pmu__name_wildcard_match(pmu, name)
#else
#define PMUTAB_METRIC struct pmu_metric
#define PMUTAB_PMU_MATCHES(pmu, name) pmu__name_match(pmu, name)
#endif

/* A callback for events, or for metrics. */
union pmutab_callback {
	pmu_event_iter_fn event;
	int (*metric)(const PMUTAB_METRIC *metric, const struct pmu_metrics_table *table,
		      void *data);
};

union pmutab_record {
	struct pmu_event event;
	PMUTAB_METRIC metric;
};

/* The array leaves room to read four bytes. */
PMUTAB_INLINE size_t pmutab_cell(size_t at, unsigned int bytes)
{
	uint32_t word;

	memcpy(&word, pmutab_cells + at, sizeof(word));
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
	word = __builtin_bswap32(word);
#endif
	return (word ^ PMUTAB_CELL_FLIP) & UINT32_MAX >> 8 * (4 - bytes);
}

PMUTAB_INLINE size_t pmutab_row(const struct pmutab_kind *kind, size_t entry)
{
	size_t row = pmutab_cell(kind->list + entry * PMUTAB_INDEX_BYTES, PMUTAB_INDEX_BYTES);

	return kind->rows + row * (kind->own * PMUTAB_OFFSET_BYTES + PMUTAB_INDEX_BYTES);
}

PMUTAB_ONCE void pmutab_fill(const struct pmutab_kind *kind, size_t entry, char *record)
{
	size_t own = kind->own, strings = kind->strings, columns = kind->columns;
	size_t at = pmutab_row(kind, entry);

	for (size_t i = 0; i < columns; i++, at += PMUTAB_OFFSET_BYTES) {
		void *member = record + kind->column[i].offset;
		uint32_t value;

		if (i == own)
			at = kind->rests + pmutab_cell(at, PMUTAB_INDEX_BYTES) * (columns - own) *
						   PMUTAB_OFFSET_BYTES;
		value = pmutab_cell(at, PMUTAB_OFFSET_BYTES);
		if (i < strings)
			*(const char **)member = pmutab_string_or_null(value);
		else if (kind->column[i].size == 1)
			*(unsigned char *)member = value;
		else
			memcpy(member, &value, sizeof(value));
	}
}

/*
 * Narrows a group's entries to the one of that name, or to none. Events' names are lower case.
 * It probes where perf's own search does, which decides the result where names repeat or are out
 * of order.
 */
PMUTAB_ONCE struct pmutab_range pmutab_search(bool metrics, struct pmutab_range entries,
					      const char *name)
{
	while (entries.count) {
		uint32_t half = (entries.count - 1) / 2, middle = entries.first + half;
		const char *other = pmutab_string(pmutab_cell(
			pmutab_row(&pmutab_kinds[metrics], middle), PMUTAB_OFFSET_BYTES));
		int order = metrics ? strcmp(name, other) : strcasecmp(name, other);

		if (!order)
			return (struct pmutab_range){ middle, 1 };
		if (order > 0)
			entries = (struct pmutab_range){ middle + 1, entries.count - half - 1 };
		else
			entries.count = half;
	}
	return entries;
}

/*
 * Calls back for the entries of the table's groups that the PMU matches, while the result says to
 * go on: for all of them, or for those of the name. Either kind of table starts with its groups.
 * Without a callback, a hit gives 0 if there is a name, and 1 if not.
 */
PMUTAB_ONCE int pmutab_visit(const void *table, struct perf_pmu *pmu, const char *name,
			     union pmutab_callback fn, void *data, bool metrics)
{
	const struct pmutab_range *groups = table;
	int go_on = name ? PMUTAB_NOT_FOUND : 0;
	union pmutab_record record;

	/* A fork's struct may have members that the tables do not fill. */
	memset(&record, 0, sizeof(record));
	for (uint32_t i = 0; groups && i < groups->count; i++) {
		const struct pmutab_group *group = &pmutab_groups[groups->first + i];
		struct pmutab_range entries = group->entries;

		if (pmu && !PMUTAB_PMU_MATCHES(pmu, pmutab_string(group->pmu)))
			continue;
		if (name)
			entries = pmutab_search(metrics, entries, name);
		for (; entries.count; entries.count--) {
			int result;

			if (!fn.event)
				return !name;
			pmutab_fill(&pmutab_kinds[metrics], entries.first++, (char *)&record);
			result = metrics ? fn.metric(&record.metric, table, data)
					 : fn.event(&record.event, table, data);
			if (result != go_on)
				return result;
		}
		if (PMUTAB_HAS_FIRST_GROUP_ONLY && pmu && !name)
			break;
	}
	return go_on;
}

PMUTAB_ONCE int pmutab_visit_all(union pmutab_callback fn, void *data,
				 const struct pmutab_link *link, bool metrics)
{
	int result = 0;

	for (; !result && link->name; link++) {
		const struct pmutab_model *model = &pmutab_models[link->model];

		result = pmutab_visit(metrics ? &model->metrics.groups : &model->events.groups,
				      NULL, NULL, fn, data, metrics);
	}
	return result;
}

/* The first link of that name whose pattern matches the id. NULL stands for any name, or any id. */
PMUTAB_ONCE const struct pmutab_model *pmutab_find_model(const char *name, const char *cpuid,
							 const struct pmutab_link *link)
{
	bool named = true;

	for (uint32_t compared = 0; link->name; compared = link++->name) {
		if (name && link->name != compared)
			named = !strcmp(pmutab_string(link->name), name);
		if (named && (!cpuid || !strcmp_cpuid_str(pmutab_string(link->cpuid), cpuid)))
			return &pmutab_models[link->model];
	}
	return NULL;
}

PMUTAB_INLINE const struct pmu_events_table *pmutab_events_of(const struct pmutab_model *model)
{
	return model ? &model->events : NULL;
}

const struct pmu_events_table *find_core_events_table(const char *arch, const char *cpuid)
{
	return pmutab_events_of(pmutab_find_model(arch, cpuid, pmutab_map));
}

const struct pmu_events_table *find_sys_events_table(const char *name)
{
	return pmutab_events_of(pmutab_find_model(name, NULL, pmutab_sys_tables));
}

int pmu_for_each_core_event(pmu_event_iter_fn fn, void *data)
{
	return pmutab_visit_all((union pmutab_callback){ .event = fn }, data, pmutab_map, false);
}

int pmu_for_each_sys_event(pmu_event_iter_fn fn, void *data)
{
	return pmutab_visit_all((union pmutab_callback){ .event = fn }, data, pmutab_sys_tables,
				false);
}

#endif
