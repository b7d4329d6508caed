// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "probe.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>

/* A running hash of results and of what callbacks were given, which keeps the dump short. */
static uint64_t digest;

static void note(long number, const char *text)
{
	digest = (digest ^ (uint64_t)number) * 0x100000001b3ULL + 1;
	while (text && *text)
		digest = (digest ^ (unsigned char)*text++) * 0x100000001b3ULL;
}

static void print_digest(const char *what)
{
	printf("probe\t%s=%016llx\n", what, (unsigned long long)digest);
	digest = 0;
}

/* Gives the next of the results that data points into. */
static int see_event(const struct pmu_event *event, const struct pmu_events_table *table,
		     void *data)
{
	const int **results = data;

	note(table != NULL, event->name);
	note(0, event->pmu);
	note(0, event->desc);
	return results ? *(*results)++ : 0;
}

/* Stops a loop at its third call. */
#define THIRD_STOPS (&(const int *){ (const int[]){ 0, 0, 7 } })

#if !PMUTAB_HAS_METRIC_TABLES

void probe_events(const struct pmu_events_table *table)
{
	note(pmu_events_table_for_each_event(table, see_event, THIRD_STOPS), NULL);
	print_digest("events");
}

void probe_cpuid(const char *cpuid)
{
	const struct pmu_events_table *table;

	mock = (struct mock){ .cpuid = cpuid };
	table = perf_pmu__find_table(mock_pmu("cpu"));
	if (table)
		pmu_events_table_for_each_event(table, see_event, NULL);
	print_digest("cpuid");
}

#else

static const char *const pmu_names[] = { "cpu",	     "cpu_", "uncore", "uncore_cha", "tool",
					 "software", "hisi", "amd_l3", "no such PMU" };

#define NOT_FOUND (-1000)

/* Two ways for a search to go on after a hit. */
#define FIRST_DECLINES (&(const int *){ (const int[]){ NOT_FOUND, 5 } })

static int see_metric(const struct pmu_metric *metric, const struct pmu_metrics_table *table,
		      void *data)
{
	const int **results = data;

	note(table != NULL, metric->metric_name);
	note(0, metric->pmu);
	note(0, metric->metric_expr);
	return results ? *(*results)++ : 0;
}

static char *near_miss(const char *name, int kind)
{
	static char text[256];

	snprintf(text, sizeof(text), kind == 2 ? "%s_" : "%s", name);
	for (char *c = text; *c && kind == 0; c++)
		*c = (char)toupper((unsigned char)*c);
	if (kind == 1)
		text[strlen(text) - 1] = '\0';
	return text;
}

static int search_event(const struct pmu_event *event, const struct pmu_events_table *table,
			void *data)
{
	struct perf_pmu *own = mock_pmu(event->pmu), *any = mock_pmu("");

	(void)data;
	note(pmu_events_table__find_event(table, own, event->name, see_event, NULL), NULL);
	note(pmu_events_table__find_event(table, any, event->name, see_event, FIRST_DECLINES),
	     NULL);
	for (int kind = 0; kind < 3; kind++)
		note(pmu_events_table__find_event(table, own, near_miss(event->name, kind), NULL,
						  NULL),
		     NULL);
	return 0;
}

void probe_events(const struct pmu_events_table *table)
{
	pmu_events_table__for_each_event(table, NULL, search_event, NULL);
	for (size_t i = 0; i < ARRAY_SIZE(pmu_names); i++) {
		struct perf_pmu *pmu = mock_pmu(pmu_names[i]);

		note((long)pmu_events_table__num_events(table, pmu), NULL);
		note(pmu_events_table__for_each_event(table, pmu, see_event, NULL), NULL);
		note(pmu_events_table__for_each_event(table, pmu, see_event, THIRD_STOPS), NULL);
	}
	print_digest("events");
}

#if PMUTAB_HAS_FIND_METRIC
static int search_metric(const struct pmu_metric *metric, const struct pmu_metrics_table *table,
			 void *data)
{
	const char *name = metric->metric_name;

	(void)data;
	note(pmu_metrics_table__find_metric(table, mock_pmu(metric->pmu), name, see_metric, NULL),
	     NULL);
	note(pmu_metrics_table__find_metric(table, NULL, name, see_metric, FIRST_DECLINES), NULL);
	for (int kind = 0; kind < 3; kind++)
		note(pmu_metrics_table__find_metric(table, NULL, near_miss(name, kind), NULL, NULL),
		     NULL);
	return 0;
}
#endif

void probe_metrics(const struct pmu_metrics_table *table)
{
#if PMUTAB_HAS_FIND_METRIC
	pmu_metrics_table__for_each_metric(table, search_metric, NULL);
#endif
#if PMUTAB_HAS_TABLE_NAMES
	note(0, pmu_metrics_table__name(table));
#endif
	note(pmu_metrics_table__for_each_metric(table, see_metric, THIRD_STOPS), NULL);
	print_digest("metrics");
}

void probe_cpuid(const char *cpuid)
{
	const struct pmu_metrics_table *metrics;

	mock = (struct mock){ .cpuid = cpuid };
	for (size_t i = 0; i < ARRAY_SIZE(pmu_names); i++) {
		struct perf_pmu *pmu = mock_pmu(pmu_names[i]);
		const struct pmu_events_table *table = perf_pmu__find_events_table(pmu);

		note(table ? (long)pmu_events_table__num_events(table, mock_pmu("")) : -1, NULL);
		note(table == perf_pmu__find_events_table(pmu), NULL);
	}
#if PMUTAB_HAS_CPUID_BY_CPU
	metrics = pmu_metrics_table__find();
#else
	for (size_t i = 0; i < ARRAY_SIZE(pmu_names); i++)
		note(perf_pmu__find_metrics_table(mock_pmu(pmu_names[i])) != NULL, NULL);
	metrics = perf_pmu__find_metrics_table(NULL);
#endif
	if (metrics)
		pmu_metrics_table__for_each_metric(metrics, see_metric, NULL);
	print_digest("cpuid");
	printf("probe\tfetches=%lu\tmatches=%lu\n", mock.cpuid_fetches, mock.pattern_matches);
}

#endif

void probe_loops(void)
{
	note(pmu_for_each_core_event(see_event, THIRD_STOPS), NULL);
	note(pmu_for_each_sys_event(see_event, THIRD_STOPS), NULL);
#if PMUTAB_HAS_METRIC_TABLES
	note(pmu_for_each_core_metric(see_metric, THIRD_STOPS), NULL);
	note(pmu_for_each_sys_metric(see_metric, THIRD_STOPS), NULL);
#endif
#if PMUTAB_HAS_DEFAULT_TABLES
	note(pmu_events_table__for_each_event(NULL, NULL, see_event, NULL), NULL);
	note(pmu_events_table__find_event(NULL, NULL, "cycles", see_event, NULL), NULL);
	note((long)pmu_events_table__num_events(NULL, NULL), NULL);
	note(pmu_metrics_table__for_each_metric(NULL, see_metric, NULL), NULL);
	note(pmu_metrics_table__find_metric(NULL, NULL, "IPC", see_metric, NULL), NULL);
#endif
#if PMUTAB_HAS_TABLE_NAMES
	note(0, pmu_metrics_table__name(NULL));
#endif
	print_digest("loops");
}
