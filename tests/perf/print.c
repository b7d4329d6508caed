// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "print.h"

#include <stdio.h>
#include <string.h>

#define TEXT(record, member) print_field(#member, (record)->member)
#define NUMBER(record, member) \
	((record)->member ? printf("\t%s=%d", #member, (int)(record)->member) : 0)

void print_field(const char *name, const char *value)
{
	if (!value)
		return;
	printf("\t%s=", name);
	for (;; value++) {
		size_t plain = strcspn(value, "\\\t\n\r");

		fwrite(value, 1, plain, stdout);
		value += plain;
		if (!*value)
			return;
		printf("\\%c", *value == '\t'	? 't'
			       : *value == '\n' ? 'n'
			       : *value == '\r' ? 'r'
						: '\\');
	}
}

int print_event(const struct pmu_event *event, const struct pmu_events_table *table, void *data)
{
	(void)table;
	(void)data;
	fputs("event", stdout);
	TEXT(event, name);
	TEXT(event, pmu);
	TEXT(event, event);
	TEXT(event, topic);
	TEXT(event, desc);
	TEXT(event, long_desc);
	TEXT(event, unit);
	TEXT(event, compat);
#if PERF_VERSION == 601
	TEXT(event, perpkg);
	TEXT(event, deprecated);
	TEXT(event, aggr_mode);
	TEXT(event, metric_name);
	TEXT(event, metric_group);
	TEXT(event, metric_expr);
	TEXT(event, metric_constraint);
#else
	NUMBER(event, perpkg);
	NUMBER(event, deprecated);
#endif
#if PERF_VERSION == 703
	TEXT(event, retirement_latency_mean);
	TEXT(event, retirement_latency_min);
	TEXT(event, retirement_latency_max);
#endif
	putchar('\n');
	return 0;
}

#if PERF_VERSION > 601
int print_metric(const struct pmu_metric *metric, const struct pmu_metrics_table *table, void *data)
{
	(void)table;
	(void)data;
	fputs("metric", stdout);
	TEXT(metric, metric_name);
	TEXT(metric, pmu);
	TEXT(metric, metric_expr);
	TEXT(metric, metric_threshold);
	TEXT(metric, metric_group);
	TEXT(metric, desc);
	TEXT(metric, long_desc);
	TEXT(metric, unit);
	TEXT(metric, compat);
	TEXT(metric, metricgroup_no_group);
	TEXT(metric, default_metricgroup_name);
	NUMBER(metric, aggr_mode);
	NUMBER(metric, event_grouping);
#if PERF_VERSION == 703
	NUMBER(metric, default_show_events);
#endif
	putchar('\n');
	return 0;
}
#endif
