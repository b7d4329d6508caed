// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab list: the events and metrics of this CPU, or of another. */
#include "tools/cli/commands.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/list/listing.h"
#include "tools/cli/machine.h"
#include "tools/cli/report.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct usage usage = {
	.synopsis = "[OPTION...] [PATTERN]",
	.about =
		"Lists the events and metrics that 'pmutab run -e' and '-M' take. PATTERN, in any case, is\n"
		"part of a name, a shell pattern for a whole name, or a topic, PMU or metric group.",
	.statuses = "0 listed, 1 nothing matches, 2 wrong usage or a system failure.",
	.most_operands = 1,
	.hint = "; put a pattern with '*' in quotes",
};

struct query {
	struct pmutab_catalog_options machine;
	const char *pattern;
	bool only_events, only_metrics, json;
	bool has_whole_name; /* the pattern is just the name of something */
	struct listing listing;
};

static void parse(struct query *query, int argc, char **argv)
{
	const struct option_row rows[] = {
		{ 0, "cpuid", "ID", "list for another CPU: GenuineIntel-6-97-2, 0x00000000410fd0c0",
		  .text = &query->machine.cpuid },
		SYSROOT_OPTION(&query->machine.sysroot),
		{ 0, "events", NULL, "list only events", .flag = &query->only_events },
		{ 0, "metrics", NULL, "list only metrics", .flag = &query->only_metrics },
		{ 'l', "long", NULL,
		  "add encodings, formulas and long descriptions, as for a whole name",
		  .flag = &query->listing.in_full },
		{ 0, "json", NULL, "write all of that as JSON", .flag = &query->json },
		{ 0 },
	};

	query->pattern = *options_parse(&usage, rows, argc, argv);
	if (query->machine.cpuid && !*query->machine.cpuid)
		usage_error("--cpuid is empty");
	check_sysroot(query->machine.sysroot);
}

static bool name_matches(struct query *query, const char *name, const char *pmu)
{
	const char *pattern = query->pattern;

	if (!pattern)
		return true;
	query->has_whole_name |= !strcasecmp(name, pattern);
	if (strpbrk(pattern, "*?["))
		return !fnmatch(pattern, name, FNM_CASEFOLD);
	return strcasestr(name, pattern) || !strcasecmp(pmu, pattern);
}

static struct listed_event *add_event(struct query *query, const struct pmutab_event *event)
{
	struct listing *listing = &query->listing;
	struct listed_event *listed;

	if (!name_matches(query, event->name, event->pmu) &&
	    strcasecmp(event->topic, query->pattern))
		return NULL;
	listed = array_push(&listing->events);
	listed->event = *event;
	return listed;
}

static int visit_table_event(const struct pmutab_event *event, void *data)
{
	add_event(data, event);
	return 0;
}

static int visit_kernel_event(const struct pmutab_event *event, void *data)
{
	struct pmutab_event copy = { .size = sizeof(copy) };
	struct query *query = data;
	struct listed_event *listed;

	if (!pmutab_event_find(query->listing.catalog, event->name, event->pmu, &copy, NULL))
		return 0;
	copy = *event;
	copy.topic = "kernel";
	listed = add_event(query, &copy);
	if (listed) {
		listed->from_kernel = true;
		listed->event.name = xstrdup(event->name);
		listed->event.pmu = xstrdup(event->pmu);
		listed->event.unit = xstrdup(event->unit);
	}
	return 0;
}

static bool is_in_group(const struct pmutab_metric *metric, const char *group)
{
	const char *next = metric->groups;

	for (size_t length; (length = next_group(&next)); next += length) {
		if (strlen(group) == length && !strncasecmp(next, group, length))
			return true;
	}
	return false;
}

static void add_group(struct listing *listing, const char *name, size_t length)
{
	for (size_t i = 0; i < listing->groups.count; i++) {
		if (!strncmp(listing->groups.at[i], name, length) && !listing->groups.at[i][length])
			return;
	}
	strings_adopt(&listing->groups, xstrndup(name, length));
}

static int visit_metric(const struct pmutab_metric *metric, void *data)
{
	struct query *query = data;
	struct listing *listing = &query->listing;
	const char *next = metric->groups;

	if (!name_matches(query, metric->name, metric->pmu) && !is_in_group(metric, query->pattern))
		return 0;
	*array_push(&listing->metrics) = *metric;
	for (size_t length; (length = next_group(&next)); next += length)
		add_group(listing, next, length);
	return 0;
}

static int compare_events(const void *left, const void *right)
{
	const struct listed_event *a = left, *b = right;

	return a->from_kernel - b->from_kernel ?: strcmp(a->event.topic, b->event.topic) ?:
	       strcmp(a->event.name, b->event.name) ?: strverscmp(a->event.pmu, b->event.pmu);
}

static int compare_metrics(const void *left, const void *right)
{
	const struct pmutab_metric *a = left, *b = right;

	return strcasecmp(a->name, b->name) ?: strcmp(a->name, b->name) ?: strcmp(a->pmu, b->pmu);
}

static int compare_groups(const void *left, const void *right)
{
	const char *a = *(char *const *)left, *b = *(char *const *)right;

	return strcasecmp(a, b) ?: strcmp(a, b);
}

static void gather(struct query *query)
{
	struct listing *listing = &query->listing;

	if (query->only_events || !query->only_metrics) {
		pmutab_event_for_each(listing->catalog, visit_table_event, query);
		if (listing->is_for_machine &&
		    pmutab_kernel_event_for_each(listing->catalog, visit_kernel_event, query))
			report_warning("cannot read the events that the kernel lists");
	}
	if (query->only_metrics || !query->only_events)
		pmutab_metric_for_each(listing->catalog, NULL, visit_metric, query);

	array_sort(&listing->events, compare_events);
	array_sort(&listing->metrics, compare_metrics);
	array_sort(&listing->groups, compare_groups);
	listing->in_full |=
		query->has_whole_name && listing->events.count + listing->metrics.count <= 8;
}

static void release(struct listing *listing)
{
	for (size_t i = 0; i < listing->events.count; i++) {
		if (!listing->events.at[i].from_kernel)
			continue;
		free((char *)listing->events.at[i].event.name);
		free((char *)listing->events.at[i].event.pmu);
		free((char *)listing->events.at[i].event.unit);
	}
	free(listing->events.at);
	free(listing->metrics.at);
	strings_free(&listing->groups);
	pmutab_catalog_free(listing->catalog);
}

struct pmutab_formula *listing_bind(const struct listing *listing,
				    const struct pmutab_metric *metric, struct pmutab_error *error)
{
	const struct pmutab_formula_options options = { .size = sizeof(options),
							.pmu = metric->pmu };

	return pmutab_formula_new(listing->catalog, metric->name, &options, error);
}

static int show(struct query *query)
{
	struct listing *listing = &query->listing;
	bool found;

	if (query->machine.cpuid && !pmutab_catalog_model(listing->catalog, 0))
		report_warning("no table is for CPU '%s', so it has only the generic events",
			       query->machine.cpuid);
	gather(query);
	found = listing->events.count || listing->metrics.count;
	if (query->json)
		listing_print_json(listing);
	else if (found)
		listing_print_text(listing);
	if (!found)
		report_error("nothing matches '%s'", query->pattern ?: "*");
	return found ? 0 : STATUS_REFUSED;
}

int cmd_list(int argc, char **argv)
{
	struct query query = { .machine.size = sizeof(query.machine) };
	struct pmutab_error error;
	int status;

	parse(&query, argc, argv);
	query.listing.is_for_machine = query.machine.sysroot || !query.machine.cpuid;
	query.listing.catalog = pmutab_catalog_new(pmutab_builtin_tables(), &query.machine, &error);
	if (!query.listing.catalog)
		return report_failure(&error);
	status = show(&query);
	release(&query.listing);
	return status;
}
