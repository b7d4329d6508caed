// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report of "run" as JSON. */
#include "tools/cli/lease-json.h"
#include "tools/cli/run/measurement.h"

static void put_series(struct json *json, const struct series *series)
{
	struct summary summary = series_summary(series);

	json_put_double(json, "value", summary.median);
	json_put_double(json, "min", summary.min);
	json_put_double(json, "max", summary.max);
	json_put_double(json, "mean", summary.mean);
	json_put_double(json, "stddev", summary.stddev);
	json_open_row(json, "values");
	for (size_t i = 0; i < series->count; i++)
		json_put_double(json, NULL, series->at[i]);
	json_close(json);
}

static void put_tally(struct json *json, const struct tally *tally)
{
	const struct pmutab_result *result = tally->result;

	json_open_object(json, NULL);
	json_put_string(json, "name", result->name);
	json_put_optional(json, "pmu", result->pmu);
	json_put_optional(json, "unit", result->unit);
	json_put_string(json, "status", pmutab_result_status_name(tally->status));
	json_put_optional(json, "reason", tally->reason);
	put_series(json, &tally->series);
	json_put_double(json, "coverage", tally->coverage);
	json_put_double(json, "elsewhere", tally->elsewhere);
	json_put_bool(json, "user_only", result->user_only);
	json_put_bool(json, "machine_wide", result->machine_wide);
	if (tally->has_threshold)
		json_put_bool(json, "past_threshold", tally_is_exceeded(tally));
	else if (result->is_metric)
		json_put_null(json, "past_threshold");
	json_close(json);
}

static void put_tallies(struct json *json, const struct measurement *measurement, bool metrics)
{
	json_open_array(json, metrics ? "metrics" : "events");
	for (size_t i = 0; i < measurement->nr_tallies; i++)
		if (measurement->tallies[i].result->is_metric == metrics)
			put_tally(json, &measurement->tallies[i]);
	json_close(json);
}

void json_put_measurement(struct json *json, const struct measurement *measurement)
{
	const struct pmutab_usage *last = &measurement->last;

	json_open_row(json, "command");
	for (char **word = measurement->command; *word; word++)
		json_put_string(json, NULL, *word);
	json_close(json);
	json_put_int(json, "status", last->status);
	if (last->signal)
		json_put_int(json, "signal", last->signal);
	else
		json_put_null(json, "signal");
	json_put_bool(json, "timed_out", last->timed_out);
	json_put_uint(json, "runs", measurement->runs);
	json_put_uint(json, "failures", measurement->failures);
	json_put_uint(json, "suspended", measurement->suspended);
	json_open_row(json, "disturbed");
	array_for_each(run, &measurement->disturbed)
		json_put_uint(json, NULL, *run);
	json_close(json);
	json_put_uint(json, "pinned_threads", measurement->pinned_threads);
	json_put_uint(json, "stragglers", measurement->stragglers);
	json_put_lease(json, "lease", measurement->lease);
	json_put_conditions(json, measurement->conditions);

	json_open_object(json, "usage");
	for (int i = 0; i < NR_FIGURES; i++) {
		json_open_object(json, figures[i].key);
		put_series(json, &measurement->series[i]);
		if (i == MIGRATIONS)
			json_put_bool(json, "main_thread_only", last->main_thread_only);
		json_close(json);
	}
	json_close(json);
	put_tallies(json, measurement, false);
	put_tallies(json, measurement, true);
}

void measurement_print_json(const struct measurement *measurement, FILE *out)
{
	struct json json = { .out = out };

	json_open_object(&json, NULL);
	json_put_measurement(&json, measurement);
	json_close(&json);
}
