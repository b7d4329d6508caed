// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Prints all that can be reached through pmu-events.h, from whichever generator's tables it is
 * linked with. Each line of the input is a name to try as an architecture, a sys table and a metric
 * group, since the interface lists none of these.
 */
#include <stdio.h>

#include "print.h"
#include "probe.h"

static const char *patterns[4096];
static size_t pattern_count;

static void keep_pattern(const char *pattern)
{
	if (pattern_count == ARRAY_SIZE(patterns))
		abort();
	patterns[pattern_count++] = pattern;
}

static void print_line(const char *kind, const char *name, const char *value)
{
	fputs(kind, stdout);
	print_field("name", name);
	print_field("value", value);
	putchar('\n');
}

static void dump_events(const struct pmu_events_table *table)
{
#if !PMUTAB_HAS_METRIC_TABLES
	pmu_events_table_for_each_event(table, print_event, NULL);
#else
	pmu_events_table__for_each_event(table, NULL, print_event, NULL);
#endif
	probe_events(table);
}

/* An id that matches nothing is tried against each of the architecture's patterns in turn. */
static void dump_arch(const char *arch)
{
	pattern_count = 0;
	mock.on_pattern = keep_pattern;
	find_core_events_table(arch, "no such CPU");
	mock.on_pattern = NULL;
	for (size_t i = 0; i < pattern_count; i++) {
		print_line("row", arch, patterns[i]);
		dump_events(find_core_events_table(arch, patterns[i]));
#if PMUTAB_HAS_METRIC_TABLES
		pmu_metrics_table__for_each_metric(find_core_metrics_table(arch, patterns[i]),
						   print_metric, NULL);
		probe_metrics(find_core_metrics_table(arch, patterns[i]));
#endif
		probe_cpuid(patterns[i]);
	}
}

static void dump_named(const char *name)
{
	const struct pmu_events_table *sys = find_sys_events_table(name);

	dump_arch(name);
	if (sys) {
		print_line("sys", name, NULL);
		dump_events(sys);
	}
#if PMUTAB_HAS_METRIC_TABLES
	if (describe_metricgroup(name))
		print_line("group", name, describe_metricgroup(name));
#endif
}

#if PMUTAB_HAS_TABLE_NAMES
static int dump_metrics_table(const struct pmu_metrics_table *table, void *data)
{
	(void)data;
	print_line("table", pmu_metrics_table__name(table), NULL);
	probe_metrics(table);
	return 0;
}
#endif

int main(void)
{
	char name[4096];

	while (fgets(name, sizeof(name), stdin)) {
		name[strcspn(name, "\n")] = '\0';
		dump_named(name);
	}

	puts("all core tables");
	pmu_for_each_core_event(print_event, NULL);
#if PMUTAB_HAS_METRIC_TABLES
	pmu_for_each_core_metric(print_metric, NULL);
#endif
	puts("all sys tables");
	pmu_for_each_sys_event(print_event, NULL);
#if PMUTAB_HAS_METRIC_TABLES
	pmu_for_each_sys_metric(print_metric, NULL);
#endif
#if PMUTAB_HAS_DEFAULT_TABLES
	puts("default tables");
	dump_events(perf_pmu__default_core_events_table());
	pmu_metrics_table__for_each_metric(pmu_metrics_table__default(), print_metric, NULL);
#endif
#if PMUTAB_HAS_TABLE_NAMES
	pmu_metrics_table__iterate_tables(dump_metrics_table, NULL);
#endif
	probe_cpuid("no such CPU");
	probe_cpuid(NULL);
	probe_loops();
	return fflush(stdout) != 0;
}
