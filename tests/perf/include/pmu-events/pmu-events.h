/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * As much of perf's interface as the generated tables implement, so that tests need no Linux tree.
 * The traits must be defined first, as the tables do. The members are in the order of a dump.
 */
#ifndef PMUTAB_TESTS_PERF_INCLUDE_PMU_EVENTS_PMU_EVENTS_H
#define PMUTAB_TESTS_PERF_INCLUDE_PMU_EVENTS_PMU_EVENTS_H

#include <stdbool.h>
#include <stddef.h>

struct perf_pmu;
struct pmu_events_table;
struct pmu_metrics_table;

struct pmu_event {
	const char *name;
	const char *pmu;
	const char *event;
	const char *topic;
	const char *desc;
	const char *long_desc;
	const char *unit;
	const char *compat;
#if PMUTAB_HAS_METRIC_TABLES
	bool perpkg;
	bool deprecated;
#else
	const char *perpkg;
	const char *deprecated;
	const char *aggr_mode;
	const char *metric_name;
	const char *metric_group;
	const char *metric_expr;
	const char *metric_constraint;
#endif
#if PMUTAB_HAS_LATENCIES
	const char *retirement_latency_mean;
	const char *retirement_latency_min;
	const char *retirement_latency_max;
#endif
};

typedef int (*pmu_event_iter_fn)(const struct pmu_event *, const struct pmu_events_table *, void *);

const struct pmu_events_table *find_core_events_table(const char *, const char *);
const struct pmu_events_table *find_sys_events_table(const char *);
int pmu_for_each_core_event(pmu_event_iter_fn, void *);
int pmu_for_each_sys_event(pmu_event_iter_fn, void *);

enum aggr_mode_class {
	PerChip = 1,
	PerCore
};

#if PMUTAB_HAS_METRIC_TABLES
enum metric_event_groups {
	MetricGroupEvents,
	MetricNoGroupEvents,
	MetricNoGroupEventsNmi,
	MetricNoGroupEventsSmt,
#if PMUTAB_HAS_THRESHOLD_GROUPING
	MetricNoGroupEventsThresholdAndNmi,
#endif
};

struct pmu_metric {
	const char *metric_name;
	const char *pmu;
	const char *metric_expr;
	const char *metric_threshold;
	const char *metric_group;
	const char *desc;
	const char *long_desc;
	const char *unit;
	const char *compat;
	const char *metricgroup_no_group;
	const char *default_metricgroup_name;
	enum aggr_mode_class aggr_mode;
	enum metric_event_groups event_grouping;
#if PMUTAB_HAS_SHOW_EVENTS
	bool default_show_events;
#endif
};

typedef int (*pmu_metric_iter_fn)(const struct pmu_metric *, const struct pmu_metrics_table *,
				  void *);

const struct pmu_events_table *perf_pmu__find_events_table(struct perf_pmu *);
int pmu_events_table__for_each_event(const struct pmu_events_table *, struct perf_pmu *,
				     pmu_event_iter_fn, void *);
int pmu_events_table__find_event(const struct pmu_events_table *, struct perf_pmu *, const char *,
				 pmu_event_iter_fn, void *);
size_t pmu_events_table__num_events(const struct pmu_events_table *, struct perf_pmu *);

const struct pmu_metrics_table *find_core_metrics_table(const char *, const char *);
int pmu_metrics_table__for_each_metric(const struct pmu_metrics_table *, pmu_metric_iter_fn,
				       void *);
int pmu_for_each_core_metric(pmu_metric_iter_fn, void *);
int pmu_for_each_sys_metric(pmu_metric_iter_fn, void *);
const char *describe_metricgroup(const char *);
#else
const struct pmu_events_table *perf_pmu__find_table(struct perf_pmu *);
int pmu_events_table_for_each_event(const struct pmu_events_table *, pmu_event_iter_fn, void *);
#endif

#if PMUTAB_HAS_NOT_FOUND_MACRO
#define PMU_EVENTS__NOT_FOUND (-1000)
#endif

#if PMUTAB_HAS_CPUID_BY_CPU
const struct pmu_metrics_table *pmu_metrics_table__find(void);
#elif PMUTAB_HAS_METRIC_TABLES
const struct pmu_metrics_table *perf_pmu__find_metrics_table(struct perf_pmu *);
#endif

#if PMUTAB_HAS_FIND_METRIC
#define PMU_METRICS__NOT_FOUND (-1000)

int pmu_metrics_table__find_metric(const struct pmu_metrics_table *, struct perf_pmu *,
				   const char *, pmu_metric_iter_fn, void *);
#endif

#if PMUTAB_HAS_DEFAULT_TABLES
const struct pmu_events_table *perf_pmu__default_core_events_table(void);
const struct pmu_metrics_table *pmu_metrics_table__default(void);
#endif

#if PMUTAB_HAS_TABLE_NAMES
typedef int (*pmu_metrics_table_iter_t)(const struct pmu_metrics_table *, void *);

const char *pmu_metrics_table__name(const struct pmu_metrics_table *);
int pmu_metrics_table__iterate_tables(pmu_metrics_table_iter_t, void *);
#endif

#endif
