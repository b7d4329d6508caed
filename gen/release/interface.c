// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/release/interface.h"

#include "gen/base/store.h"

#define EVENT_TEXT(member) "pmu_event: const char *" #member
#define METRIC_TEXT(member) "pmu_metric: const char *" #member

/* A function is its name and its number of parameters. */
static const struct part {
	const char *text;
	trait_set with, without; /* the traits of the releases that have it */
	bool optional;
} parts[] = {
	{ "#ifndef PMU_EVENTS_H", .optional = true },
	{ "#define PMU_EVENTS_H", .optional = true },
	{ "#endif", .optional = true },
	{ .text = EVENT_TEXT(name) },
	{ .text = EVENT_TEXT(compat) },
	{ .text = EVENT_TEXT(event) },
	{ .text = EVENT_TEXT(desc) },
	{ .text = EVENT_TEXT(topic) },
	{ .text = EVENT_TEXT(long_desc) },
	{ .text = EVENT_TEXT(pmu) },
	{ .text = EVENT_TEXT(unit) },
	{ .text = "PerChip = 1" },
	{ .text = "PerCore = 2" },
	{ .text = "find_core_events_table(2)" },
	{ .text = "find_sys_events_table(1)" },
	{ .text = "pmu_for_each_core_event(2)" },
	{ .text = "pmu_for_each_sys_event(2)" },

	{ EVENT_TEXT(perpkg), .without = TRAIT(METRIC_TABLES) },
	{ EVENT_TEXT(deprecated), .without = TRAIT(METRIC_TABLES) },
	{ EVENT_TEXT(aggr_mode), .without = TRAIT(METRIC_TABLES) },
	{ EVENT_TEXT(metric_expr), .without = TRAIT(METRIC_TABLES) },
	{ EVENT_TEXT(metric_name), .without = TRAIT(METRIC_TABLES) },
	{ EVENT_TEXT(metric_group), .without = TRAIT(METRIC_TABLES) },
	{ EVENT_TEXT(metric_constraint), .without = TRAIT(METRIC_TABLES) },
	{ "pmu_events_table_for_each_event(3)", .without = TRAIT(METRIC_TABLES) },
	{ "perf_pmu__find_table(1)", .without = TRAIT(METRIC_TABLES) },

	{ "pmu_event: bool perpkg", .with = TRAIT(METRIC_TABLES) },
	{ "pmu_event: bool deprecated", .with = TRAIT(METRIC_TABLES) },
	{ METRIC_TEXT(pmu), .with = TRAIT(METRIC_TABLES) },
	{ METRIC_TEXT(metric_name), .with = TRAIT(METRIC_TABLES) },
	{ METRIC_TEXT(metric_group), .with = TRAIT(METRIC_TABLES) },
	{ METRIC_TEXT(metric_expr), .with = TRAIT(METRIC_TABLES) },
	{ METRIC_TEXT(metric_threshold), .with = TRAIT(METRIC_TABLES) },
	{ METRIC_TEXT(unit), .with = TRAIT(METRIC_TABLES) },
	{ METRIC_TEXT(compat), .with = TRAIT(METRIC_TABLES) },
	{ METRIC_TEXT(desc), .with = TRAIT(METRIC_TABLES) },
	{ METRIC_TEXT(long_desc), .with = TRAIT(METRIC_TABLES) },
	{ METRIC_TEXT(metricgroup_no_group), .with = TRAIT(METRIC_TABLES) },
	{ METRIC_TEXT(default_metricgroup_name), .with = TRAIT(METRIC_TABLES) },
	{ "pmu_metric: enum aggr_mode_class aggr_mode", .with = TRAIT(METRIC_TABLES) },
	{ "pmu_metric: enum metric_event_groups event_grouping", .with = TRAIT(METRIC_TABLES) },
	{ "MetricGroupEvents = 0", .with = TRAIT(METRIC_TABLES) },
	{ "MetricNoGroupEvents = 1", .with = TRAIT(METRIC_TABLES) },
	{ "MetricNoGroupEventsNmi = 2", .with = TRAIT(METRIC_TABLES) },
	{ "MetricNoGroupEventsSmt = 3", .with = TRAIT(METRIC_TABLES) },
	{ "pmu_events_table__for_each_event(4)", .with = TRAIT(METRIC_TABLES) },
	{ "pmu_events_table__find_event(5)", .with = TRAIT(METRIC_TABLES) },
	{ "pmu_events_table__num_events(2)", .with = TRAIT(METRIC_TABLES) },
	{ "pmu_metrics_table__for_each_metric(3)", .with = TRAIT(METRIC_TABLES) },
	{ "perf_pmu__find_events_table(1)", .with = TRAIT(METRIC_TABLES) },
	{ "find_core_metrics_table(2)", .with = TRAIT(METRIC_TABLES) },
	{ "pmu_for_each_core_metric(2)", .with = TRAIT(METRIC_TABLES) },
	{ "pmu_for_each_sys_metric(2)", .with = TRAIT(METRIC_TABLES) },
	{ "describe_metricgroup(1)", .with = TRAIT(METRIC_TABLES) },
	/* perf declares this, and neither defines nor calls it. */
	{ "find_sys_metrics_table(1)", .optional = true },

	{ "#define PMU_EVENTS__NOT_FOUND -1000", .with = TRAIT(NOT_FOUND_MACRO) },
	{ "perf_pmu__find_metrics_table(1)", TRAIT(METRIC_TABLES), .without = TRAIT(CPUID_BY_CPU) },
	{ "pmu_metrics_table__find(0)", .with = TRAIT(CPUID_BY_CPU) },
	{ EVENT_TEXT(retirement_latency_mean), .with = TRAIT(LATENCIES) },
	{ EVENT_TEXT(retirement_latency_min), .with = TRAIT(LATENCIES) },
	{ EVENT_TEXT(retirement_latency_max), .with = TRAIT(LATENCIES) },
	{ "pmu_metrics_table__find_metric(5)", .with = TRAIT(FIND_METRIC) },
	{ "#define PMU_METRICS__NOT_FOUND -1000", .with = TRAIT(FIND_METRIC) },
	{ "MetricNoGroupEventsThresholdAndNmi = 4", .with = TRAIT(THRESHOLD_GROUPING) },
	{ "pmu_metric: bool default_show_events", .with = TRAIT(SHOW_EVENTS) },
	{ "perf_pmu__default_core_events_table(0)", .with = TRAIT(DEFAULT_TABLES) },
	{ "pmu_metrics_table__default(0)", .with = TRAIT(DEFAULT_TABLES) },
	{ "pmu_metrics_table__name(1)", .with = TRAIT(TABLE_NAMES) },
	{ "pmu_metrics_table__iterate_tables(2)", .with = TRAIT(TABLE_NAMES) },
};

static bool belongs(const struct part *part, trait_set traits)
{
	return traits_include(traits, part->with) && !(traits & part->without);
}

static const char *describe(const char *part)
{
	const char *colon = strstr(part, ": "), *bracket = strchr(part, '(');

	if (*part == '#')
		return store_printf("line '%s'", part);
	if (colon)
		return store_printf("member '%s' of %.*s", colon + 2, (int)(colon - part), part);
	if (bracket)
		return store_printf("function %.*s with %.*s parameters", (int)(bracket - part),
				    part, (int)strcspn(bracket + 1, ")"), bracket + 1);
	return store_printf("constant %s", part);
}

/* Returns the part's row, or the number of rows. */
static size_t find_part(const char *text)
{
	size_t row = 0;

	while (row < ARRAY_SIZE(parts) && strcmp(parts[row].text, text))
		row++;
	return row;
}

size_t interface_misfits(const struct header *header, const struct release *release,
			 struct diags *diags)
{
	trait_set traits = release_traits(release);
	bool seen[ARRAY_SIZE(parts)] = { false };
	size_t count = 0;

	array_for_each(part, &header->parts) {
		size_t row = find_part(part->text);

		if (row < ARRAY_SIZE(parts) && belongs(&parts[row], traits))
			seen[row] = true;
		else if (!count++ && diags)
			diag_error(diags, part->place, NULL,
				   "this header fits no release: the nearest, %s, has no %s",
				   release->name, describe(part->text));
	}
	for (size_t row = 0; row < ARRAY_SIZE(parts); row++) {
		if (seen[row] || parts[row].optional || !belongs(&parts[row], traits))
			continue;
		if (!count++ && diags)
			diag_error(diags, place_at(header->path, 0), NULL,
				   "this header fits no release: the nearest, %s, needs the %s",
				   release->name, describe(parts[row].text));
	}
	return count;
}
