// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* From a reading to values, making up for the time that counters had to wait for the PMU. */
#include "tools/lib/counters/plan.h"

#include <math.h>

/* A counter and its clock are switched a moment apart, which is not multiplexing. */
#define CLOCK_SLACK 0.001

static void set_value(struct pmutab__counter *counter, double estimate, double coverage)
{
	counter->estimate = estimate;
	counter->coverage = coverage;
	counter->outcome.status = PMUTAB_RESULT_OK;
	counter->outcome.reason[0] = '\0';
}

static void set_starved(struct pmutab__counter *counter)
{
	counter->is_starved = true;
	pmutab__set_outcome(&counter->outcome, PMUTAB_RESULT_NOT_COUNTED,
			    "it never got a turn on PMU '%s'", counter->target.pmu->name);
}

/* A region's times are differences of two clocks, the kernel's and ours, so one may be below 0. */
static double time_of(uint64_t word)
{
	return (int64_t)word > 0 ? (double)(int64_t)word : 0;
}

/* How long the command was where @counter can count, out of @enabled. NaN if that is not known. */
static double time_due(const struct pmutab_counters *set, const struct pmutab__counter *counter,
		       double enabled)
{
	if (counter->clock != NO_COUNTER)
		return set->counters[counter->clock].due_ns;
	for (size_t i = 0; i < set->resolver.catalog->cores.count; i++) {
		if (set->kind_clocks[i] != NO_COUNTER)
			enabled -= set->counters[set->kind_clocks[i]].due_ns;
	}
	return enabled < 0 ? 0 : enabled;
}

static void scale_by_clock(const struct pmutab_counters *set, struct pmutab__counter *counter,
			   double enabled)
{
	double running = counter->running_ns, due = time_due(set, counter, enabled);

	/* One that ran all the time needs no clock. */
	if (running >= enabled * (1 - CLOCK_SLACK))
		due = running;
	counter->due_ns = due;
	if (isnan(due))
		pmutab__set_outcome(&counter->outcome, PMUTAB_RESULT_NOT_COUNTED,
				    "the time on each kind of core could not be measured");
	else if (running >= due * (1 - CLOCK_SLACK))
		set_value(counter, counter->count, 1);
	else if (running)
		set_value(counter, counter->count * (due / running), running / due);
	else
		set_starved(counter);
}

static void scale_kernel(const struct pmutab_counters *set, struct pmutab__counter *counter,
			 const uint64_t *reading)
{
	const struct pmutab__counter *leader = &set->counters[counter->leader];
	const uint64_t *block = reading + leader->block;
	unsigned int blocks = count_blocks(set, leader);
	double estimate = 0, enabled = 0;
	bool has_idle_block = false;

	counter->count = 0;
	counter->running_ns = 0;
	counter->is_starved = false;
	for (unsigned int i = 0; i < blocks; i++, block += BLOCK_COUNTS + leader->nr_members) {
		double own_enabled = time_of(block[BLOCK_ENABLED]),
		       running = time_of(block[BLOCK_RUNNING]);
		uint64_t count = block[BLOCK_COUNTS + counter->member];

		if (!block[BLOCK_MEMBERS]) {
			counter->due_ns = NAN;
			set_starved(counter);
			return;
		}
		counter->count += count;
		counter->running_ns += running;
		enabled += own_enabled;
		estimate +=
			running && running < own_enabled ? count * (own_enabled / running) : count;
		has_idle_block |= !running;
	}
	counter->due_ns = counter->running_ns;

	if (!enabled && !set->start_at_once) {
		counter->due_ns = NAN;
		pmutab__set_outcome(&counter->outcome, PMUTAB_RESULT_NOT_COUNTED,
				    "the command did not start");
	} else if (!enabled || counter >= set->counters + set->first_clock) {
		set_value(counter, counter->count, 1);
	} else if (counter->clock != NO_COUNTER || counter->kind >= 0) {
		scale_by_clock(set, counter, enabled / blocks);
	} else if (has_idle_block) {
		set_starved(counter);
	} else {
		set_value(counter, estimate,
			  counter->running_ns < enabled ? counter->running_ns / enabled : 1);
	}
}

static void take_other(const struct pmutab_counters *set, struct pmutab__counter *counter,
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

void pmutab__scale_counters(struct pmutab_counters *set, const uint64_t *reading,
			    const struct pmutab_times *times)
{
	/* Backwards, since the clocks were planned last and are needed first. */
	for (size_t i = set->nr_counters; i--;) {
		struct pmutab__counter *counter = &set->counters[i];

		if (counter->target.origin != ORIGIN_KERNEL)
			take_other(set, counter, times);
		else if (counter->nr_fds)
			scale_kernel(set, counter, reading);
		else if (counter->clock != NO_COUNTER)
			counter->due_ns = set->counters[counter->clock].due_ns;
	}
}
