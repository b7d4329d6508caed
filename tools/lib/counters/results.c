// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* From counters to results: summing, evaluating metrics, and passing reasons on. */
#include "tools/lib/counters/plan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct sum {
	const struct pmutab__outcome *failure; /* NULL if all of it was counted */
	double estimate, scaled;
	uint64_t count;
	unsigned int nr_pmus, nr_cpus;
	bool is_time;
};

/* Adds up a source, and leaves in @result what holds for any of its counters. */
static struct sum sum_source(const struct pmutab_counters *set, const struct pmutab__source *source,
			     struct pmutab_result *result)
{
	struct sum sum = { .failure = source->outcome.status ? &source->outcome : NULL };

	for (size_t i = source->first; !sum.failure && i < source->first + source->count; i++) {
		const struct pmutab__target *target = &set->counters[i].target;
		const struct pmutab__counter *counter = &set->counters[i];

		if (counter->same_as != NO_COUNTER)
			counter = &set->counters[counter->same_as];
		if (counter->outcome.status) {
			sum.failure = &counter->outcome;
			break;
		}
		sum.estimate += counter->estimate;
		sum.scaled += counter->estimate * target->scale;
		sum.count += counter->count;
		sum.nr_pmus++;
		sum.nr_cpus = pmutab__pmu_is_machine_wide(target->pmu) ? counter->nr_fds : 1;
		sum.is_time =
			target->origin >= ORIGIN_WALL_TIME && target->origin <= ORIGIN_SYSTEM_TIME;
		result->coverage = fmin(result->coverage, counter->coverage);
		result->user_only |= counter->user_only;
		result->machine_wide |= pmutab__pmu_is_machine_wide(target->pmu);
	}
	return sum;
}

static void set_failure(struct pmutab__item *item, enum pmutab_result_status status,
			const char *event, const char *reason)
{
	item->result.status = status;
	item->result.value = NAN;
	item->result.coverage = 0;
	item->result.threshold = PMUTAB_THRESHOLD_UNKNOWN;
	snprintf(item->reason, sizeof(item->reason), "%.200s%s%s", event, *event ? ": " : "",
		 reason);
}

static void update_event(const struct pmutab_counters *set, struct pmutab__item *item)
{
	struct sum sum = sum_source(set, item->sources, &item->result);

	item->result.value = sum.scaled;
	item->result.count = sum.count;
	if (sum.failure)
		set_failure(item, sum.failure->status, "", sum.failure->reason);
}

/* A missing count fails the metric outright: min() and "if" would hide a NaN. */
static int evaluate(const struct pmutab_counters *set, struct pmutab__item *item, double *counts,
		    unsigned int *tallies, struct pmutab_error *error)
{
	const struct pmutab_formula *formula = item->formula;
	struct pmutab_evaluation evaluation = { .size = sizeof(evaluation),
						.counts = counts,
						.source_counts = tallies,
						.aggregate_counts = tallies + formula->nr_events };
	struct pmutab_result of_threshold = item->result;
	bool has_threshold = true;
	int err;

	for (size_t i = 0; i < formula->nr_events; i++) {
		bool is_needed = i < formula->nr_value_events;
		struct sum sum = sum_source(set, &item->sources[i],
					    is_needed ? &item->result : &of_threshold);

		if (sum.failure && is_needed) {
			set_failure(item, sum.failure->status, formula->events[i],
				    sum.failure->reason);
			return 0;
		}
		has_threshold &= !sum.failure;
		counts[i] = sum.failure ? NAN : sum.is_time ? sum.estimate * 1e-9 : sum.estimate;
		tallies[i] = sum.nr_pmus;
		tallies[formula->nr_events + i] = sum.nr_cpus;
	}
	err = pmutab_formula_evaluate(formula, &evaluation, error);
	item->result.value = evaluation.value;
	item->result.threshold = has_threshold ? evaluation.threshold : PMUTAB_THRESHOLD_UNKNOWN;
	if (!isfinite(evaluation.value))
		set_failure(item, PMUTAB_RESULT_UNDEFINED, "", "its formula divides by zero");
	return err;
}

static int update_metric(const struct pmutab_counters *set, struct pmutab__item *item,
			 struct pmutab_error *error)
{
	double *counts = calloc(item->formula->nr_events + 1, sizeof(*counts));
	unsigned int *tallies = calloc(2 * item->formula->nr_events + 1, sizeof(*tallies));
	int err = counts && tallies ? evaluate(set, item, counts, tallies, error)
				    : pmutab__no_memory(error);

	free(counts);
	free(tallies);
	return err;
}

int pmutab__update_results(struct pmutab_counters *set, struct pmutab_error *error)
{
	int err = 0;

	for (size_t i = 0; !err && i < set->nr_items; i++) {
		struct pmutab__item *item = &set->items[i];

		item->reason[0] = '\0';
		item->result = (struct pmutab_result){
			.name = item->name,
			.pmu = item->result.pmu,
			.label = item->label,
			.unit = item->unit,
			.reason = item->reason,
			.coverage = 1,
			.is_metric = item->result.is_metric,
		};
		if (item->formula)
			err = update_metric(set, item, error);
		else
			update_event(set, item);
	}
	return err;
}

size_t pmutab_counters_result_count(const struct pmutab_counters *set)
{
	return set->nr_items;
}

const struct pmutab_result *pmutab_counters_result(const struct pmutab_counters *set, size_t index)
{
	return index < set->nr_items ? &set->items[index].result : NULL;
}

const char *pmutab_result_status_name(enum pmutab_result_status status)
{
	static const char names[][12] = {
		[PMUTAB_RESULT_OK] = "ok",
		[PMUTAB_RESULT_UNSUPPORTED] = "unsupported",
		[PMUTAB_RESULT_FORBIDDEN] = "forbidden",
		[PMUTAB_RESULT_NOT_COUNTED] = "not-counted",
		[PMUTAB_RESULT_UNDEFINED] = "undefined",
	};

	return (size_t)status < sizeof(names) / sizeof(*names) ? names[status] : "unknown";
}
