// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The listing for people: names on the left, and their text wrapped beside them. */
#include "tools/cli/list/listing.h"
#include "tools/common/terminal.h"

#include <inttypes.h>
#include <linux/perf_event.h>
#include <string.h>

#define NAME_WIDTH 34
#define DETAIL_INDENT 6
#define LEAST_WIDTH 60

struct page {
	unsigned int width, column, indent;
};

static size_t word_length(const char *text)
{
	size_t length = 0;

	while ((unsigned char)text[length] > ' ' && text[length] != 0x7f)
		length++;
	return length;
}

/* Any control character in a table's text is only a gap between words. */
static void put_words(struct page *page, const char *text)
{
	while (*text) {
		size_t length = word_length(text);

		if (length && page->column > page->indent &&
		    page->column + 1 + length > page->width) {
			putchar('\n');
			page->column = 0;
		}
		if (length) {
			int gap = page->column < page->indent ? page->indent - page->column
							      : page->column > page->indent;

			page->column += printf("%*s%.*s", gap, "", (int)length, text);
		}
		text += length ?: 1;
	}
}

static void end_line(struct page *page)
{
	if (page->column)
		putchar('\n');
	page->column = 0;
}

static void put_heading(struct page *page, const char *heading, const char *suffix)
{
	printf("\n%s", styled(stdout, STYLE_BOLD));
	page->indent = 0;
	put_words(page, heading);
	put_words(page, suffix);
	fputs(styled(stdout, STYLE_PLAIN), stdout);
	end_line(page);
}

/* @pmu is shown unless it goes without saying. */
static void put_entry(struct page *page, const char *name, const char *pmu, const char *description)
{
	char tag[80];

	snprintf(tag, sizeof(tag), "[%s]", pmu);
	page->indent = 2;
	fputs(styled(stdout, STYLE_CYAN), stdout);
	put_words(page, name);
	fputs(styled(stdout, STYLE_PLAIN), stdout);
	if (*pmu && strcmp(pmu, "default_core") && strcmp(pmu, "software") && strcmp(pmu, "tool"))
		put_words(page, tag);
	if (page->column >= NAME_WIDTH - 1 && *description)
		end_line(page);
	page->indent = NAME_WIDTH;
	put_words(page, description);
}

static void start_detail(struct page *page, const char *label)
{
	end_line(page);
	printf("%*s%s%-10s%s", DETAIL_INDENT, "", styled(stdout, STYLE_DIM), label,
	       styled(stdout, STYLE_PLAIN));
	page->column = page->indent = DETAIL_INDENT + 10;
}

static void put_detail(struct page *page, const char *label, const char *text)
{
	if (*text) {
		start_detail(page, label);
		put_words(page, text);
	}
}

static void put_unit(struct page *page, const char *unit, double scale)
{
	char times[48];

	if (!*unit && scale == 1)
		return;
	start_detail(page, "unit");
	put_words(page, unit);
	snprintf(times, sizeof(times), "(times %g)", scale);
	put_words(page, scale == 1 ? "" : times);
}

struct encoding_page {
	struct page *page;
	unsigned int count;
};

static int put_encoding(const struct pmutab_encoding *encoding, void *data)
{
	const struct perf_event_attr *attr = encoding->attr;
	struct encoding_page *shown = data;

	/* The boxes of an uncore differ only in their type. */
	if (encoding->machine_wide && shown->count++)
		return 0;
	start_detail(shown->page, "opens as");
	printf("type %u, config %#" PRIx64, attr->type, (uint64_t)attr->config);
	if (attr->config1)
		printf(", config1 %#" PRIx64, (uint64_t)attr->config1);
	if (attr->config2)
		printf(", config2 %#" PRIx64, (uint64_t)attr->config2);
	printf(" on %s", encoding->pmu);
	return 0;
}

static void put_event_details(struct page *page, const struct listing *listing,
			      const struct listed_event *listed)
{
	const struct pmutab_event *event = &listed->event;
	struct encoding_page shown = { .page = page };
	struct pmutab_error error;
	char text[512];

	put_detail(page, "details", event->long_description);
	put_unit(page, event->unit, event->scale);
	if (!strcmp(event->pmu, "tool"))
		return;
	put_detail(page, "terms", event->terms);
	snprintf(text, sizeof(text), "%s/%s/", event->pmu, event->name);
	if (listing->is_for_machine &&
	    pmutab_event_for_each_encoding(listing->catalog, text, put_encoding, &shown, &error))
		put_detail(page, "not here", error.message);
}

static void put_events(struct page *page, const struct listing *listing)
{
	for (size_t i = 0; i < listing->events.count; i++) {
		const struct listed_event *listed = &listing->events.at[i];
		const struct pmutab_event *event = &listed->event;
		char path[512];

		if (!i || listed->from_kernel != listed[-1].from_kernel ||
		    strcmp(event->topic, listed[-1].event.topic))
			put_heading(page, event->topic, "events");
		snprintf(path, sizeof(path), "%s/%s/", event->pmu, event->name);
		if (listed->from_kernel)
			put_entry(page, path, "", "");
		else
			put_entry(page, event->name, event->pmu,
				  *event->description || listing->in_full
					  ? event->description
					  : event->long_description);
		put_words(page, event->deprecated ? "(deprecated)" : "");
		if (listing->in_full)
			put_event_details(page, listing, listed);
		end_line(page);
	}
}

static void put_metric_details(struct page *page, const struct listing *listing,
			       const struct pmutab_metric *metric)
{
	struct pmutab_formula *formula;
	struct pmutab_error error;

	put_detail(page, "details", metric->long_description);
	put_detail(page, "formula", metric->expression);
	put_detail(page, "threshold", metric->threshold);
	put_unit(page, metric->unit, metric->scale);
	put_detail(page, "groups", metric->groups);
	formula = listing_bind(listing, metric, &error);
	if (!formula) {
		put_detail(page, "not here", error.message);
		return;
	}
	start_detail(page, "counts");
	for (size_t i = 0; i < pmutab_formula_event_count(formula); i++)
		put_words(page, pmutab_formula_event(formula, i));
	pmutab_formula_free(formula);
}

static void put_metrics(struct page *page, const struct listing *listing)
{
	for (size_t i = 0; i < listing->metrics.count; i++) {
		const struct pmutab_metric *metric = &listing->metrics.at[i];

		if (!i)
			put_heading(page, "metrics", "");
		put_entry(page, metric->name, metric->pmu, metric->description);
		if (listing->in_full)
			put_metric_details(page, listing, metric);
		end_line(page);
	}
	for (size_t i = 0; i < listing->groups.count; i++) {
		if (!i)
			put_heading(page, "metric groups", "");
		put_entry(page, listing->groups.at[i], "",
			  pmutab_metric_group_description(listing->catalog, listing->groups.at[i])
				  ?: "");
		end_line(page);
	}
}

static void put_machine(const struct listing *listing)
{
	const struct pmutab_catalog *catalog = listing->catalog;
	const char *name;

	printf("CPU %s",
	       *pmutab_catalog_cpuid(catalog) ? pmutab_catalog_cpuid(catalog) : "unknown");
	for (size_t i = 0; (name = pmutab_catalog_model(catalog, i)); i++)
		printf("%s%s", i ? " and " : ", tables ", name);
	for (size_t i = 0; listing->is_for_machine && (name = pmutab_catalog_core_pmu(catalog, i));
	     i++)
		printf("%s%s", i ? " and " : ", PMU ", name);
	putchar('\n');
	if (listing->is_for_machine && !pmutab_catalog_core_pmu(catalog, 0))
		puts("The kernel offers no hardware counters here, so the core's events cannot be counted.");
}

void listing_print_text(const struct listing *listing)
{
	struct page page = { .width = terminal_width(stdout) };

	page.width = page.width < LEAST_WIDTH ? LEAST_WIDTH : page.width;
	put_machine(listing);
	put_events(&page, listing);
	put_metrics(&page, listing);
}
