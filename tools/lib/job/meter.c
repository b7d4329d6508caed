// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What is measured of every run, with or without counters. */
#include "tools/lib/job/job.h"
#include "tools/lib/process/clock.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Any counter adds about 0.4 us to a context switch. At this pace, that is 0.4% of the time. */
#define SHORTEST_SWITCH_INTERVAL_NS (100 * NS_PER_US)

static uint64_t less(uint64_t value, uint64_t part)
{
	return value > part ? value - part : 0;
}

static uint64_t ns_of(struct timeval time)
{
	return time.tv_sec * NS_PER_S + time.tv_usec * NS_PER_US;
}

void pmutab__meter_add(struct pmutab_usage *usage, const struct rusage *used,
		       const struct rusage *since)
{
	static const struct rusage nothing;
	uint64_t peak_bytes = (uint64_t)used->ru_maxrss * 1024;

	since = since ?: &nothing;
	usage->user_ns += less(ns_of(used->ru_utime), ns_of(since->ru_utime));
	usage->system_ns += less(ns_of(used->ru_stime), ns_of(since->ru_stime));
	usage->context_switches +=
		less(used->ru_nvcsw + used->ru_nivcsw, since->ru_nvcsw + since->ru_nivcsw);
	usage->preemptions += less(used->ru_nivcsw, since->ru_nivcsw);
	if (peak_bytes > usage->peak_bytes)
		usage->peak_bytes = peak_bytes;
}

/* Migrations happen in the kernel. A clock runs on there, even if it is told to leave it out. */
static int open_counter(pid_t pid, enum perf_sw_ids event)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = event,
		.exclude_kernel = event == PERF_COUNT_SW_TASK_CLOCK,
		.disabled = 1,
		.inherit = 1,
		.enable_on_exec = 1,
	};

	return syscall(SYS_perf_event_open, &attr, pid, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static uint64_t read_and_close(int *counter)
{
	uint64_t count;

	if (*counter < 0)
		return PMUTAB_UNKNOWN;
	if (read(*counter, &count, sizeof(count)) != sizeof(count))
		count = PMUTAB_UNKNOWN;
	close(*counter);
	*counter = -1;
	return count;
}

static uint64_t main_thread_migrations(struct pmutab_job *job)
{
	const char *at = NULL;

	if (!pmutab__sysfs_read(&job->root, "proc/%d/sched", job->pid))
		at = strstr(job->root.text, "\nse.nr_migrations ");
	at = at ? strchr(at, ':') : NULL;
	return at ? strtoull(at + 1, NULL, 10) : PMUTAB_UNKNOWN;
}

void pmutab__meter_start(struct pmutab_job *job)
{
	bool can_migrate = !job->lease || pmutab_cpuset_count(&job->lease->record.info.cpus) > 1;

	job->first_migrations = main_thread_migrations(job);
	if (can_migrate || job->first_migrations == PMUTAB_UNKNOWN)
		job->migration_counter = open_counter(job->pid, PERF_COUNT_SW_CPU_MIGRATIONS);
	job->usage.main_thread_only = can_migrate && job->migration_counter < 0;
	if (!job->clock_is_dear)
		job->clock_counter = open_counter(job->pid, PERF_COUNT_SW_TASK_CLOCK);
	pmutab__cputimes_read(&job->first_times, &job->root);
	job->first_throttled_ns = pmutab__throttled_ns(job);
	pmutab__census_start(&job->census);
}

bool pmutab__clock_is_spare(const struct pmutab_job *job)
{
	return job->clock_counter >= 0 && job->migration_counter < 0 && !job->options.counters &&
	       !job->census.may_lose_time;
}

void pmutab__drop_clock_if_dear(struct pmutab_job *job, uint64_t switches)
{
	if (!pmutab__clock_is_spare(job) ||
	    switches * SHORTEST_SWITCH_INTERVAL_NS <= now_ns() - job->census.started_ns)
		return;
	read_and_close(&job->clock_counter);
	job->clock_is_dear = true;
}

void pmutab__meter_migrations(struct pmutab_job *job)
{
	uint64_t *migrations = &job->usage.migrations;

	if (job->migration_counter >= 0) {
		*migrations = read_and_close(&job->migration_counter);
		return;
	}
	*migrations = main_thread_migrations(job);
	if (*migrations != PMUTAB_UNKNOWN)
		*migrations = less(*migrations, job->first_migrations);
}

/*
 * Adds the time of children that nobody waited for. The task clock has all of it, but also runs
 * through interrupts and stolen time, so a small excess counts only if such children were seen.
 */
static void add_unwaited(struct pmutab_job *job, uint64_t tick_ns)
{
	const struct pmutab__census *census = &job->census;
	uint64_t clock = read_and_close(&job->clock_counter);
	uint64_t lost = census->lost_user_ns + census->lost_system_ns, excess = 0, system_ns;
	struct pmutab_usage *usage = &job->usage;
	uint64_t known = usage->user_ns + usage->system_ns;
	bool knows_stolen = usage->stolen_ns != PMUTAB_UNKNOWN;
	double system_share;

	if (clock != PMUTAB_UNKNOWN)
		excess = less(clock, known + (knows_stolen ? usage->stolen_ns : 0));
	if (!census->may_lose_time && (!knows_stolen || excess < clock / 10 + tick_ns))
		return;
	if (clock == PMUTAB_UNKNOWN)
		excess = lost;
	system_share =
		lost ? (double)census->lost_system_ns / lost : usage->system_ns / (known + 1.0);
	system_ns = excess * system_share;
	usage->system_ns += system_ns;
	usage->user_ns += excess - system_ns;
}

void pmutab__meter_stop(struct pmutab_job *job)
{
	uint64_t tick_ns = NS_PER_S / sysconf(_SC_CLK_TCK), busy = 0, stolen = 0;
	struct pmutab_usage *usage = &job->usage;
	bool is_known = false;
	int cpu;

	pmutab__cputimes_read(&job->last_times, &job->root);
	pmutab_cpuset_for_each(cpu, &job->cores) {
		struct pmutab__cpu_spent spent;

		is_known |=
			pmutab__cputimes_between(&job->first_times, &job->last_times, cpu, &spent);
		busy += spent.busy;
		stolen += spent.stolen;
	}
	is_known &= !job->last_times.lacks_others;
	usage->stolen_ns = is_known ? stolen * tick_ns : PMUTAB_UNKNOWN;
	usage->throttled_ns = less(pmutab__throttled_ns(job), job->first_throttled_ns);
	pmutab__census_stop(&job->census);
	add_unwaited(job, tick_ns);
	if (usage->job_peak_bytes < usage->peak_bytes)
		usage->job_peak_bytes = usage->peak_bytes;
	/* Rounded down, since the job's own time can account for any part of a tick. */
	usage->foreign_ns =
		less(busy * tick_ns, usage->user_ns + usage->system_ns) / tick_ns * tick_ns;
	if (!is_known)
		usage->foreign_ns = PMUTAB_UNKNOWN;
}
