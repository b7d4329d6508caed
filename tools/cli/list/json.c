// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The listing for programs. */
#include "tools/cli/json.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/list/listing.h"

#include <stdlib.h>

static void put_event(struct json *json, const struct listed_event *listed)
{
	const struct pmutab_event *event = &listed->event;

	json_open_object(json, NULL);
	json_put_string(json, "name", event->name);
	json_put_string(json, "pmu", event->pmu);
	json_put_string(json, "source", listed->from_kernel ? "kernel" : "tables");
	json_put_string(json, "topic", event->topic);
	json_put_string(json, "terms", event->terms);
	json_put_string(json, "description", event->description);
	json_put_string(json, "long_description", event->long_description);
	json_put_string(json, "unit", event->unit);
	json_put_double(json, "scale", event->scale);
	json_put_bool(json, "deprecated", event->deprecated);
	json_close(json);
}

static void put_groups_of(struct json *json, const char *groups)
{
	json_open_row(json, "groups");
	for (size_t length; (length = next_group(&groups)); groups += length) {
		char *name = xstrndup(groups, length);

		json_put_string(json, NULL, name);
		free(name);
	}
	json_close(json);
}

static void put_metric(struct json *json, const struct listing *listing,
		       const struct pmutab_metric *metric)
{
	struct pmutab_formula *formula = listing_bind(listing, metric, NULL);

	json_open_object(json, NULL);
	json_put_string(json, "name", metric->name);
	json_put_string(json, "pmu", metric->pmu);
	put_groups_of(json, metric->groups);
	json_put_string(json, "expression", metric->expression);
	json_put_string(json, "threshold", metric->threshold);
	json_put_string(json, "description", metric->description);
	json_put_string(json, "long_description", metric->long_description);
	json_put_string(json, "unit", metric->unit);
	json_put_double(json, "scale", metric->scale);
	if (formula) {
		json_open_row(json, "events");
		for (size_t i = 0; i < pmutab_formula_event_count(formula); i++)
			json_put_string(json, NULL, pmutab_formula_event(formula, i));
		json_close(json);
	} else {
		json_put_null(json, "events");
	}
	json_close(json);
	pmutab_formula_free(formula);
}

static void put_machine(struct json *json, const struct listing *listing)
{
	const struct pmutab_catalog *catalog = listing->catalog;
	const char *name;

	json_put_string(json, "cpuid", pmutab_catalog_cpuid(catalog));
	json_open_row(json, "models");
	for (size_t i = 0; (name = pmutab_catalog_model(catalog, i)); i++)
		json_put_string(json, NULL, name);
	json_close(json);
	json_open_row(json, "core_pmus");
	for (size_t i = 0; listing->is_for_machine && (name = pmutab_catalog_core_pmu(catalog, i));
	     i++)
		json_put_string(json, NULL, name);
	json_close(json);
}

void listing_print_json(const struct listing *listing)
{
	struct json json = { .out = stdout };

	json_open_object(&json, NULL);
	put_machine(&json, listing);
	json_open_array(&json, "events");
	for (size_t i = 0; i < listing->events.count; i++)
		put_event(&json, &listing->events.at[i]);
	json_close(&json);
	json_open_array(&json, "metrics");
	for (size_t i = 0; i < listing->metrics.count; i++)
		put_metric(&json, listing, &listing->metrics.at[i]);
	json_close(&json);
	json_open_array(&json, "metric_groups");
	for (size_t i = 0; i < listing->groups.count; i++) {
		json_open_object(&json, NULL);
		json_put_string(&json, "name", listing->groups.at[i]);
		json_put_string(
			&json, "description",
			pmutab_metric_group_description(listing->catalog, listing->groups.at[i])
				?: "");
		json_close(&json);
	}
	json_close(&json);
	json_close(&json);
}
