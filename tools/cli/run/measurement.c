// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Gathering each run's figures. */
#include "tools/cli/run/measurement.h"
#include "tools/cli/cpusets.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* Foreign work disturbs a run from this share of its time on, and beyond the error of its clock. */
#define DISTURBING_SHARE 0.05
#define DISTURBING_NS 15000000

#define AT(member) offsetof(struct pmutab_usage, member)

const struct figure figures[NR_FIGURES] = {
	[WALL] = { "wall_seconds", "wall time", SECONDS, AT(wall_ns) },
	[CPU_TIME] = { "cpu_seconds", "CPU time", SECONDS, AT(user_ns) },
	[USER] = { "user_seconds", "user time", SECONDS, AT(user_ns) },
	[SYSTEM] = { "system_seconds", "system time", SECONDS, AT(system_ns) },
	[PEAK] = { "peak_bytes", "peak memory, one process", BYTES, AT(peak_bytes) },
	[JOB_PEAK] = { "job_peak_bytes", "peak memory, whole job", BYTES, AT(job_peak_bytes) },
	[SWITCHES] = { "context_switches", "context switches", COUNT, AT(context_switches) },
	[PREEMPTIONS] = { "preemptions", "preemptions", COUNT, AT(preemptions) },
	[MIGRATIONS] = { "migrations", "migrations", COUNT, AT(migrations) },
	[FOREIGN] = { "foreign_seconds", "foreign work", ROUGH_SECONDS, AT(foreign_ns) },
	[STOLEN] = { "stolen_seconds", "stolen by the host", ROUGH_SECONDS, AT(stolen_ns) },
	[THROTTLED] = { "throttled_seconds", "throttled", SECONDS, AT(throttled_ns) },
};

static double value_of(const struct figure *figure, const struct pmutab_usage *usage)
{
	uint64_t value;

	memcpy(&value, (const char *)usage + figure->offset, sizeof(value));
	if (value == PMUTAB_UNKNOWN)
		return NAN;
	if (figure == &figures[CPU_TIME])
		value += usage->system_ns;
	return figure->dimension == SECONDS || figure->dimension == ROUGH_SECONDS ? value / 1e9
										  : value;
}

static void tally_add(struct tally *tally, const struct pmutab_result *result)
{
	if (!tally->result)
		*tally = (struct tally){ .result = result,
					 .status = result->status,
					 .coverage = NAN,
					 .reason = xstrdup(result->reason) };
	series_add(&tally->series, result->value);
	if (result->status != PMUTAB_RESULT_OK)
		return;
	tally->status = PMUTAB_RESULT_OK;
	*tally->reason = '\0';
	if (!(tally->coverage <= result->coverage))
		tally->coverage = result->coverage;
	tally->elsewhere = fmax(tally->elsewhere, result->elsewhere);
	tally->has_threshold |= result->threshold != PMUTAB_THRESHOLD_UNKNOWN;
	tally->exceeded += result->threshold == PMUTAB_THRESHOLD_EXCEEDED;
}

bool tally_is_exceeded(const struct tally *tally)
{
	return 2 * tally->exceeded > tally->series.count;
}

bool measurement_must_stop(const struct measurement *measurement, const struct pmutab_usage *usage)
{
	/* So a shell tells of a command that it could not start, or that a signal has ended. */
	bool is_grave =
		measurement->uses_shell && usage->status >= 126 && usage->status < 128 + NSIG;

	return (usage->status && !measurement->ignores_failure) || is_grave || usage->exec_errno ||
	       usage->signal || usage->timed_out || usage->interrupt || *measurement->lease->broken;
}

static bool was_disturbed(const struct pmutab_usage *usage)
{
	return usage->foreign_ns != PMUTAB_UNKNOWN && usage->foreign_ns > DISTURBING_NS &&
	       usage->foreign_ns > DISTURBING_SHARE * usage->wall_ns;
}

void measurement_add(struct measurement *measurement, const struct pmutab_usage *usage,
		     const struct pmutab_counters *counters)
{
	measurement->last = *usage;
	measurement->stragglers += usage->stragglers;
	measurement->last_left_out = measurement->runs && measurement_must_stop(measurement, usage);
	if (measurement->last_left_out)
		return;
	if (was_disturbed(usage))
		*array_push(&measurement->disturbed) = measurement->runs;
	if (usage->pinned_threads > measurement->pinned_threads)
		measurement->pinned_threads = usage->pinned_threads;
	measurement->crowded |= usage->crowded;
	measurement->suspended += usage->suspended;
	measurement->failures += !!usage->status;
	measurement->runs++;
	for (int i = 0; i < NR_FIGURES; i++)
		series_add(&measurement->series[i], value_of(&figures[i], usage));
	if (counters && !measurement->tallies) {
		measurement->nr_tallies = pmutab_counters_result_count(counters);
		measurement->tallies = xcalloc(measurement->nr_tallies + 1, sizeof(struct tally));
	}
	for (size_t i = 0; i < measurement->nr_tallies; i++)
		tally_add(&measurement->tallies[i], pmutab_counters_result(counters, i));
}

void measurement_release(struct measurement *measurement)
{
	for (int i = 0; i < NR_FIGURES; i++)
		free(measurement->series[i].at);
	for (size_t i = 0; i < measurement->nr_tallies; i++) {
		free(measurement->tallies[i].series.at);
		free(measurement->tallies[i].reason);
	}
	free(measurement->tallies);
	free(measurement->disturbed.at);
}
