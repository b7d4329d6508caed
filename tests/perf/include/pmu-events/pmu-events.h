/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * As much of perf's interface as the generated tables implement, so that tests need no Linux tree.
 * PERF_VERSION is 703, 612 or 601.
 */
#ifndef PMUTAB_TESTS_PERF_INCLUDE_PMU_EVENTS_PMU_EVENTS_H
#define PMUTAB_TESTS_PERF_INCLUDE_PMU_EVENTS_PMU_EVENTS_H

#include <stdbool.h>
#include <stddef.h>

struct perf_pmu;
struct pmu_events_table;
struct pmu_metrics_table;

struct pmu_event {
	const char *name, *pmu, *compat, *topic, *event, *desc, *long_desc, *unit;
#if PERF_VERSION == 601
	const char *perpkg, *deprecated, *aggr_mode;
	const char *metric_name, *metric_group, *metric_expr, *metric_constraint;
#else
	bool perpkg, deprecated;
#endif
#if PERF_VERSION == 703
	const char *retirement_latency_mean, *retirement_latency_min, *retirement_latency_max;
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

#if PERF_VERSION == 601
const struct pmu_events_table *perf_pmu__find_table(struct perf_pmu *);
int pmu_events_table_for_each_event(const struct pmu_events_table *, pmu_event_iter_fn, void *);
#else
#define PMU_EVENTS__NOT_FOUND (-1000)

enum metric_event_groups {
	MetricGroupEvents,
	MetricNoGroupEvents,
	MetricNoGroupEventsNmi,
	MetricNoGroupEventsSmt,
#if PERF_VERSION == 703
	MetricNoGroupEventsThresholdAndNmi,
#endif
};

struct pmu_metric {
	const char *metric_name, *pmu, *compat, *metric_group, *metric_expr, *metric_threshold;
	const char *desc, *long_desc, *unit, *metricgroup_no_group, *default_metricgroup_name;
	enum aggr_mode_class aggr_mode;
	enum metric_event_groups event_grouping;
#if PERF_VERSION == 703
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
#endif

#if PERF_VERSION == 612
const struct pmu_metrics_table *perf_pmu__find_metrics_table(struct perf_pmu *);
#elif PERF_VERSION == 703
#define PMU_METRICS__NOT_FOUND (-1000)

typedef int (*pmu_metrics_table_iter_t)(const struct pmu_metrics_table *, void *);

const struct pmu_events_table *perf_pmu__default_core_events_table(void);
const struct pmu_metrics_table *pmu_metrics_table__find(void);
const struct pmu_metrics_table *pmu_metrics_table__default(void);
const char *pmu_metrics_table__name(const struct pmu_metrics_table *);
int pmu_metrics_table__iterate_tables(pmu_metrics_table_iter_t, void *);
int pmu_metrics_table__find_metric(const struct pmu_metrics_table *, struct perf_pmu *,
				   const char *, pmu_metric_iter_fn, void *);
#endif

#endif
