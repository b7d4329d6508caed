/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the runs of a command came to, and its two reports. */
#ifndef PMUTAB_CLI_RUN_MEASUREMENT_H
#define PMUTAB_CLI_RUN_MEASUREMENT_H

#include "tools/cli/quantity.h"
#include "tools/cli/run/conditions.h"
#include "tools/cli/run/series.h"
#include "tools/common/memory.h"

#include <pmutab/counters.h>
#include <pmutab/job.h>
#include <stdio.h>

enum dimension {
	SECONDS,
	ROUGH_SECONDS, /* in whole ticks of the clock */
	BYTES,
	COUNT
};

enum {
	WALL,
	CPU_TIME, /* exact, where its two parts are sampled */
	USER,
	SYSTEM,
	PEAK,
	JOB_PEAK,
	SWITCHES,
	PREEMPTIONS,
	MIGRATIONS,
	FOREIGN,
	STOLEN,
	THROTTLED,
	NR_FIGURES
};

/* One of the figures that every run has. */
struct figure {
	const char *key, *label;
	enum dimension dimension;
	size_t offset; /* in struct pmutab_usage */
};

extern const struct figure figures[NR_FIGURES];

/* An event or a metric, over the runs. */
struct tally {
	struct series series;
	const struct pmutab_result *result; /* its names; the rest is of the last run alone */
	enum pmutab_result_status status; /* OK if any run counted it */
	char *reason; /* if none did */
	double coverage; /* the lowest */
	double elsewhere; /* the highest */
	size_t exceeded; /* runs in which it was past its threshold */
	bool has_threshold;
};

struct measurement {
	char **command;
	const char *title;
	const struct pmutab_lease_info *lease;
	const struct conditions *conditions;
	bool ignores_failure, uses_shell;
	unsigned int repeats; /* asked for */
	unsigned int runs; /* in the figures */
	bool last_left_out; /* it failed after others had not, and would skew them */
	unsigned int failures; /* runs in the figures whose status was not 0 */
	unsigned int stragglers;
	unsigned int pinned_threads; /* the most at one time */
	unsigned int suspended; /* runs */
	bool crowded;
	ARRAY(unsigned int)
	disturbed; /* places in the series of the runs that foreign work disturbed */
	struct pmutab_usage last;
	struct series series[NR_FIGURES];
	struct tally *tallies;
	size_t nr_tallies;
};

/* @counters may be NULL, and must outlive @measurement. */
void measurement_add(struct measurement *measurement, const struct pmutab_usage *usage,
		     const struct pmutab_counters *counters);
/* Whether that run ends the repeats. */
bool measurement_must_stop(const struct measurement *measurement, const struct pmutab_usage *usage);
void measurement_release(struct measurement *measurement);

/* Whether most of the runs were past the metric's threshold. */
bool tally_is_exceeded(const struct tally *tally);

/* In the unit that suits @like. @unit is that of a count. */
struct quantity in_dimension(double value, double like, enum dimension dimension, const char *unit);

/* What qualifies its value, at the end of a line. */
void tally_print_remarks(const struct tally *tally, FILE *out);
/* "on CPU 2, memory of node 0, held by cpuset", then @ending, and lines on the conditions. */
void measurement_print_place(const struct measurement *measurement, const char *ending, FILE *out);
/* Lines on failures, disturbances and stragglers, if there were any. */
void measurement_print_remarks(const struct measurement *measurement, FILE *out);

/* Its keys, in an object that is open. */
void json_put_measurement(struct json *json, const struct measurement *measurement);

void measurement_print_text(const struct measurement *measurement, FILE *out);
void measurement_print_json(const struct measurement *measurement, FILE *out);

#endif
