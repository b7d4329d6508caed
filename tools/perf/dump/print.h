/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* One line for an event or a metric: its fields that are set, as name=value between tabs. */
#ifndef PMUTAB_TOOLS_PERF_DUMP_PRINT_H
#define PMUTAB_TOOLS_PERF_DUMP_PRINT_H

#include <pmu-events/pmu-events.h>

/* With backslashes, tabs and line ends escaped. Prints nothing for NULL. */
void print_field(const char *name, const char *value);

int print_event(const struct pmu_event *record, const struct pmu_events_table *table, void *data);
#if PMUTAB_HAS_METRIC_TABLES
int print_metric(const struct pmu_metric *record, const struct pmu_metrics_table *table,
		 void *data);
#endif

#endif
