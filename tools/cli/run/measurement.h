/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the runs of a command came to, and its two reports. */
#ifndef PMUTAB_CLI_RUN_MEASUREMENT_H
#define PMUTAB_CLI_RUN_MEASUREMENT_H

#include "tools/cli/run/series.h"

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
	unsigned int repeats; /* asked for */
	unsigned int runs; /* in the figures */
	bool last_left_out; /* it failed after others had not, and would skew them */
	unsigned int stragglers;
	struct pmutab_usage last;
	struct series series[NR_FIGURES];
	struct tally *tallies;
	size_t nr_tallies;
};

/* @counters may be NULL, and must outlive @measurement. */
void measurement_add(struct measurement *measurement, const struct pmutab_usage *usage,
		     const struct pmutab_counters *counters);
void measurement_release(struct measurement *measurement);

/* Whether most of the runs were past the metric's threshold. */
bool tally_is_exceeded(const struct tally *tally);

void measurement_print_text(const struct measurement *measurement, FILE *out);
void measurement_print_json(const struct measurement *measurement, FILE *out);

#endif
