// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The file in which a runner hands back what happened. */
#include <inttypes.h>
#include <string.h>

#include "tools/sweep/base/file.h"
#include "tools/sweep/base/record.h"
#include "tools/sweep/runner/job.h"

static const char *const state_names[RUN_STATES] = {
	[RUN_ACTIVE] = "running",  [RUN_PASSED] = "passed", [RUN_FAILED] = "failed",
	[RUN_SKIPPED] = "skipped", [RUN_LOST] = "lost",	    [RUN_CANCELLED] = "cancelled",
};

const char *run_state_name(enum run_state state)
{
	return state_names[state];
}

enum run_state run_state_parse(const char *name)
{
	enum run_state state = 0;

	while (state < RUN_STATES && strcmp(name, state_names[state]))
		state++;
	return state;
}

bool result_write(const struct result *result, const char *folder)
{
	char *path = xasprintf("%s/" RUN_RESULT, folder);
	struct buffer record = { 0 };
	bool good;

	record_addf(&record, "status", "%d", result->status);
	record_addf(&record, "signature", "%" PRIx64, result->signature);
	record_add(&record, "message", result->message ? result->message : "");
	record_add(&record, "worker-at-fault", result->worker_at_fault ? "yes" : "");
	record_addf(&record, "seconds", "%.6f", result->seconds);
	array_for_each(reading, &result->readings) {
		record_add(&record, "figure", reading->name);
		record_add(&record, "unit", reading->unit);
		record_addf(&record, reading->higher_is_better ? "gain" : "cost", "%.17g",
			    reading->value);
	}
	/* Last, so that a file cut short by a power failure has none. */
	record_add(&record, "state", run_state_name(result->state));
	good = file_write(path, record.data, record.size);
	free(record.data);
	free(path);
	return good;
}

static void parse_readings(struct result *result, const struct buffer *record)
{
	const char *name = "", *unit = "";

	for (const char *key = NULL, *value = NULL; record_next(record, &key, &value);) {
		if (!strcmp(key, "figure"))
			name = value;
		else if (!strcmp(key, "unit"))
			unit = value;
		else if (!strcmp(key, "gain") || !strcmp(key, "cost"))
			*array_push(&result->readings) =
				(struct reading){ xstrdup(name), xstrdup(unit), *key == 'g',
						  strtod(value, NULL) };
	}
}

static void parse_result(struct result *result, const struct buffer *record)
{
	result->state = run_state_parse(record_get(record, "state"));
	if (result->state == RUN_STATES || result->state == RUN_ACTIVE) {
		result->state = RUN_LOST;
		result->message = xstrdup("its result file is damaged");
		return;
	}
	result->status = strtol(record_get(record, "status"), NULL, 10);
	result->signature = strtoull(record_get(record, "signature"), NULL, 16);
	result->message = xstrdup(record_get(record, "message"));
	result->worker_at_fault = *record_get(record, "worker-at-fault");
	result->seconds = strtod(record_get(record, "seconds"), NULL);
	parse_readings(result, record);
}

bool result_read(struct result *result, const char *folder)
{
	char *path = xasprintf("%s/" RUN_RESULT, folder);
	struct buffer record = { 0 };
	bool found = file_read(path, &record);

	*result = (struct result){ 0 };
	if (found)
		parse_result(result, &record);
	free(record.data);
	free(path);
	return found;
}

void result_free(struct result *result)
{
	array_for_each(reading, &result->readings) {
		free(reading->name);
		free(reading->unit);
	}
	free(result->readings.at);
	free(result->message);
}
