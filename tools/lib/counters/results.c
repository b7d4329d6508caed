// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* From counters to results: summing, evaluating metrics, and passing reasons on. */
#include "tools/lib/counters/plan.h"

#include <math.h>
#include <stdio.h>

struct sum {
	const struct pmutab__outcome *failure; /* NULL if all of it was counted */
	double estimate, scaled;
	uint64_t count;
	unsigned int nr_pmus, nr_cpus;
	bool is_time;
};

/* Of a source's counters that each stand for a kind of core. */
struct stay {
	uint32_t kinds; /* those that the sum stands for */
	double counted_ns, missed_ns, running_ns;
	const struct pmutab__outcome *excused;
};

/* A kind that gave no count need not cost the sum: the command may hardly have been there. */
static bool excuse_kind(struct stay *stay, const struct pmutab__counter *counter)
{
	if (counter->kind < 0)
		return false;
	if (counter->is_starved && !isnan(counter->due_ns)) {
		stay->missed_ns += counter->due_ns;
		stay->kinds |= 1U << counter->kind;
	} else if (counter->due_ns != 0 && !counter->is_spare) {
		return false;
	}
	if (!stay->excused || counter->is_starved)
		stay->excused = &counter->outcome;
	return true;
}

/* Time on a kind whose counter had no turn is made up for from the others, if it is the lesser
 * part. */
static void settle_kinds(const struct pmutab_counters *set, const struct stay *stay,
			 struct sum *sum, struct pmutab_result *result)
{
	double due = stay->counted_ns + stay->missed_ns, elsewhere = 0;

	if (!sum->nr_cpus || stay->missed_ns > stay->counted_ns) {
		sum->failure = stay->excused;
		return;
	}
	if (due) {
		sum->estimate *= due / stay->counted_ns;
		sum->scaled *= due / stay->counted_ns;
		result->coverage = fmin(result->coverage, stay->running_ns / due);
	}
	for (size_t i = 0; i < set->resolver.catalog->cores.count; i++) {
		if (set->kind_clocks[i] != NO_COUNTER && !(stay->kinds >> i & 1))
			elsewhere += fmax(set->counters[set->kind_clocks[i]].due_ns, 0);
	}
	if (elsewhere)
		result->elsewhere = fmax(result->elsewhere, elsewhere / (elsewhere + due));
}

/* Adds up a source, and leaves in @result what holds for any of its counters. */
static struct sum sum_source(const struct pmutab_counters *set, const struct pmutab__source *source,
			     struct pmutab_result *result)
{
	struct sum sum = { .failure = source->outcome.status ? &source->outcome : NULL };
	struct stay stay = { 0 };

	for (size_t i = source->first; !sum.failure && i < source->first + source->count; i++) {
		const struct pmutab__counter *counter = &set->counters[set->counters[i].stand_in];
		const struct pmutab__target *target = &set->counters[i].target;
		bool is_machine_wide = pmutab__pmu_is_machine_wide(target->pmu);

		if (counter->outcome.status) {
			sum.failure = excuse_kind(&stay, counter) ? NULL : &counter->outcome;
			continue;
		}
		sum.estimate += counter->estimate;
		sum.scaled += counter->estimate * target->scale;
		sum.count += counter->count;
		sum.nr_pmus += !counter->is_spare;
		sum.nr_cpus = is_machine_wide ? counter->nr_fds : 1;
		sum.is_time =
			target->origin >= ORIGIN_WALL_TIME && target->origin <= ORIGIN_SYSTEM_TIME;
		result->user_only |= counter->user_only;
		result->machine_wide |= is_machine_wide;
		if (counter->kind >= 0) {
			stay.kinds |= 1U << counter->kind;
			stay.counted_ns += counter->due_ns;
			stay.running_ns += counter->due_ns * counter->coverage;
		} else if (counter->coverage < result->coverage) {
			result->coverage = counter->coverage;
		}
	}
	if (!sum.failure && (stay.kinds || stay.excused))
		settle_kinds(set, &stay, &sum, result);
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
static void update_metric(const struct pmutab_counters *set, struct pmutab__item *item)
{
	unsigned int *tallies = item->tallies;
	double *counts = item->values;
	const struct pmutab_formula *formula = item->formula;
	struct pmutab_evaluation evaluation = { .size = sizeof(evaluation),
						.counts = counts,
						.source_counts = tallies,
						.aggregate_counts = tallies + formula->nr_events };
	struct pmutab_result of_threshold = item->result;
	bool has_threshold = true;

	for (size_t i = 0; i < formula->nr_events; i++) {
		bool is_needed = i < formula->nr_value_events;
		struct sum sum = sum_source(set, &item->sources[i],
					    is_needed ? &item->result : &of_threshold);

		if (sum.failure && is_needed) {
			set_failure(item, sum.failure->status, formula->events[i],
				    sum.failure->reason);
			return;
		}
		has_threshold &= !sum.failure;
		counts[i] = sum.failure ? NAN : sum.is_time ? sum.estimate * 1e-9 : sum.estimate;
		tallies[i] = sum.nr_pmus ?: 1;
		tallies[formula->nr_events + i] = sum.nr_cpus;
	}
	pmutab__formula_run(formula, &evaluation, counts + formula->nr_events);
	item->result.value = evaluation.value;
	item->result.threshold = has_threshold ? evaluation.threshold : PMUTAB_THRESHOLD_UNKNOWN;
	if (!isfinite(evaluation.value))
		set_failure(item, PMUTAB_RESULT_UNDEFINED, "", "its formula divides by zero");
}

void pmutab__update_results(struct pmutab_counters *set)
{
	for (size_t i = 0; i < set->nr_items; i++) {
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
			update_metric(set, item);
		else
			update_event(set, item);
	}
}

size_t pmutab_counters_result_count(const struct pmutab_counters *set)
{
	return set->nr_listed;
}

const struct pmutab_result *pmutab_counters_result(const struct pmutab_counters *set, size_t index)
{
	return index < set->nr_listed ? &set->items[index].result : NULL;
}

size_t pmutab__find_item(const struct pmutab_counters *set, const char *name)
{
	size_t best = set->nr_items;

	for (size_t i = 0; i < set->nr_items; i++) {
		const struct pmutab_result *result = &set->items[i].result;

		if (!compare_folded(result->label, name))
			return i;
		if (!compare_folded(result->name, name) &&
		    (best == set->nr_items ||
		     (!result->status && (set->items[best].result.status ||
					  result->elsewhere < set->items[best].result.elsewhere))))
			best = i;
	}
	return best;
}

const struct pmutab_result *pmutab_counters_find(const struct pmutab_counters *set,
						 const char *name)
{
	size_t index = pmutab__find_item(set, name);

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
