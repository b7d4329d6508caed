// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Reading counters, and making up for the time that they had to wait for the PMU. */
#include "tools/lib/base/sized.h"
#include "tools/lib/counters/plan.h"

#include <math.h>
#include <unistd.h>

/* A counter and its clock are switched a moment apart, which is not multiplexing. */
#define CLOCK_SLACK 0.001

struct reading {
	uint64_t count, enabled_ns, running_ns;
};

static void set_value(struct pmutab__counter *counter, double estimate, double coverage)
{
	counter->estimate = estimate;
	counter->coverage = coverage;
	pmutab__set_outcome(&counter->outcome, PMUTAB_RESULT_OK, "%s", "");
}

static void set_starved(const struct pmutab_counters *set, struct pmutab__counter *counter)
{
	pmutab__set_outcome(&counter->outcome, PMUTAB_RESULT_NOT_COUNTED,
			    "it never got a turn on PMU '%s'%s", counter->target.pmu->name,
			    pmutab__kernel_setting(set, "nmi_watchdog", 0)
				    ? "; kernel.nmi_watchdog=0 frees a counter"
				    : "");
}

static void scale_by_clock(const struct pmutab_counters *set, struct pmutab__counter *counter)
{
	const struct pmutab__counter *clock = &set->counters[counter->clock];
	double due = clock->running_ns, running = counter->running_ns;

	if (clock->outcome.status)
		counter->outcome = clock->outcome;
	else if (running >= due * (1 - CLOCK_SLACK))
		set_value(counter, counter->count, 1);
	else if (running)
		set_value(counter, counter->count * (due / running), running / due);
	else
		set_starved(set, counter);
}

/* The sum over the threads, on one CPU. A pinned counter that lost its place reads as nothing. */
static bool read_threads(const int *fds, unsigned int count, struct reading *sum)
{
	*sum = (struct reading){ 0 };
	for (unsigned int i = 0; i < count; i++) {
		struct reading reading = { 0 };

		if (fds[i] >= 0 && read(fds[i], &reading, sizeof(reading)) != sizeof(reading))
			return false;
		sum->count += reading.count;
		sum->enabled_ns += reading.enabled_ns;
		sum->running_ns += reading.running_ns;
	}
	return true;
}

static void read_kernel(const struct pmutab_counters *set, struct pmutab__counter *counter,
			bool is_clock)
{
	unsigned int threads =
		pmutab__pmu_is_machine_wide(counter->target.pmu) ? 1 : set->nr_threads;
	double estimate = 0, enabled = 0;
	bool is_starved = false;

	counter->count = counter->running_ns = 0;
	for (unsigned int i = 0; i < counter->nr_fds; i += threads) {
		struct reading reading;

		if (!read_threads(counter->fds + i, threads, &reading)) {
			set_starved(set, counter);
			return;
		}
		counter->count += reading.count;
		counter->running_ns += reading.running_ns;
		enabled += reading.enabled_ns;
		if (reading.running_ns)
			estimate +=
				reading.count * ((double)reading.enabled_ns / reading.running_ns);
		else
			is_starved = true;
	}

	if (!enabled && !set->start_at_once)
		pmutab__set_outcome(&counter->outcome, PMUTAB_RESULT_NOT_COUNTED,
				    "the command did not start");
	else if (!enabled || is_clock)
		set_value(counter, 0, 1);
	else if (counter->clock != NO_COUNTER)
		scale_by_clock(set, counter);
	else if (is_starved)
		set_starved(set, counter);
	else
		set_value(counter, estimate, counter->running_ns / enabled);
}

static void read_other(const struct pmutab_counters *set, struct pmutab__counter *counter,
		       const struct pmutab_times *times)
{
	enum pmutab__origin origin = counter->target.origin;
	double value = counter->target.constant;

	if (origin == ORIGIN_LITERAL)
		value = pmutab__literal(set->resolver.catalog, counter->target.name, false);
	else if (origin != ORIGIN_CONSTANT && !times->size)
		value = NAN;
	else if (origin == ORIGIN_WALL_TIME)
		value = times->wall_ns;
	else if (origin != ORIGIN_CONSTANT)
		value = origin == ORIGIN_USER_TIME ? times->user_ns : times->system_ns;

	counter->count = value >= 0 && value < 0x1p64 ? (uint64_t)value : 0;
	if (isnan(value))
		pmutab__set_outcome(&counter->outcome, PMUTAB_RESULT_NOT_COUNTED,
				    "its value is not known");
	else
		set_value(counter, value, 1);
}

int pmutab_counters_read(struct pmutab_counters *set, const struct pmutab_times *theirs,
			 struct pmutab_error *error)
{
	size_t first_clock = set->nr_counters;
	struct pmutab_times times;
	int err = pmutab__copy_options(&times, sizeof(times), theirs, error);

	if (err)
		return err;
	if (!set->is_attached)
		return pmutab__fail(error, -EINVAL, "the counters are not attached");
	for (size_t i = 0; i < set->nr_counters; i++) {
		if (set->counters[i].clock < first_clock)
			first_clock = set->counters[i].clock;
	}

	/* Backwards, since the clocks were planned last and are needed first. */
	for (size_t i = set->nr_counters; i--;) {
		struct pmutab__counter *counter = &set->counters[i];

		if (counter->target.origin != ORIGIN_KERNEL)
			read_other(set, counter, &times);
		else if (counter->nr_fds)
			read_kernel(set, counter, i >= first_clock);
	}
	return pmutab__update_results(set, error);
}
