/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Finding, listing and evaluating metrics. The generator has compiled each formula; binding one
 * to a machine settles its references and conditions, and leaves the events that must be counted.
 * The conventions are those of <pmutab/events.h>.
 */
#ifndef PMUTAB_METRICS_H
#define PMUTAB_METRICS_H

#include <pmutab/events.h>

#ifdef __cplusplus
extern "C" {
#endif

/* No string is NULL: what is absent is "". Pointers last as long as the process. */
struct pmutab_metric {
	size_t size;
	const char *name;
	const char *pmu; /* "default_core" stands for any core PMU */
	const char *groups; /* separated by ';' */
	const char *description;
	const char *long_description;
	const char *expression;
	const char *threshold;
	const char *unit; /* of the formula's value times @scale */
	double scale;
};

/* As pmutab_event_find(). Of names that differ only in case, the exact one is taken. */
int pmutab_metric_find(const struct pmutab_catalog *catalog, const char *name, const char *pmu,
		       struct pmutab_metric *metric, struct pmutab_error *error);

typedef int (*pmutab_metric_fn)(const struct pmutab_metric *metric, void *data);

/* The metrics of @group (in any case), or all if that is NULL; as pmutab_event_for_each(). */
int pmutab_metric_for_each(const struct pmutab_catalog *catalog, const char *group,
			   pmutab_metric_fn visit, void *data);

/* What the tables say about a metric group, or NULL. */
const char *pmutab_metric_group_description(const struct pmutab_catalog *catalog,
					    const char *group);

/* A metric bound to a machine. Never changes once made, and does not need its catalog. */
struct pmutab_formula;

struct pmutab_formula_options {
	size_t size; /* sizeof(struct pmutab_formula_options) */
	const char *pmu; /* chooses where several PMUs have a metric of the name */
	bool no_threshold; /* leave the threshold out, with the events that only it needs */
	bool cpu_wide; /* the counts are of whole CPUs, not of tasks: #target_cpu, #core_wide */
	unsigned int instance; /* the chip or core number that replaces '?' in an event */

	/*
	 * For counts taken on another machine. Each may be NULL. @literal gets a name as the
	 * formula has it, less the '#', and returns NaN to leave it to the library.
	 */
	double (*literal)(const char *name, void *data);
	bool (*has_event)(const char *event, void *data);
	void *data;
};

/*
 * @options may be NULL. Returns NULL and sets errno: ENOENT for an unknown metric, ELOOP if it
 * refers to itself, ENODATA if it needs a literal that this machine does not give.
 */
struct pmutab_formula *pmutab_formula_new(const struct pmutab_catalog *catalog, const char *metric,
					  const struct pmutab_formula_options *options,
					  struct pmutab_error *error);
void pmutab_formula_free(struct pmutab_formula *formula);

/*
 * The events to count, each once, as pmutab_event_encode() takes them. Those that only the
 * threshold needs come last. The formula owns the text; past the last there is NULL.
 */
size_t pmutab_formula_event_count(const struct pmutab_formula *formula);
const char *pmutab_formula_event(const struct pmutab_formula *formula, size_t index);

enum pmutab_threshold {
	PMUTAB_THRESHOLD_UNKNOWN, /* there is none, or it lacks a count */
	PMUTAB_THRESHOLD_WITHIN,
	PMUTAB_THRESHOLD_EXCEEDED, /* the value deserves a look */
};

struct pmutab_evaluation {
	size_t size; /* sizeof(struct pmutab_evaluation) */

	/* In: one entry for each of the formula's events. */
	const double *counts; /* NaN for a missing one; the three *_time events in seconds */
	const unsigned int *source_counts; /* PMUs summed into each count; NULL for all 1 */
	const unsigned int *aggregate_counts; /* aggr_nr(): CPUs summed into each; NULL for all 1 */

	/* Out. */
	double value; /* in the metric's unit; NaN after a division by zero or a missing count */
	enum pmutab_threshold threshold;
};

/* Computes what perf would from the same counts. */
int pmutab_formula_evaluate(const struct pmutab_formula *formula,
			    struct pmutab_evaluation *evaluation, struct pmutab_error *error);

#ifdef __cplusplus
}
#endif

#endif
