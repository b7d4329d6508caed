// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What is measured of every run, with or without counters. */
#include "tools/lib/job/job.h"
#include "tools/lib/process/clock.h"

#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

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

/* Migrations happen in the kernel, so a counter that is limited to user mode would see none. */
static int open_migration_counter(pid_t pid)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_MIGRATIONS,
		.disabled = 1,
		.inherit = 1,
		.enable_on_exec = 1,
	};

	return syscall(SYS_perf_event_open, &attr, pid, -1, -1, PERF_FLAG_FD_CLOEXEC);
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
	/* The first counter on a machine takes milliseconds to open: too dear for a single CPU. */
	bool can_migrate = !job->lease || pmutab_cpuset_count(&job->lease->record.info.cpus) > 1;

	job->first_migrations = main_thread_migrations(job);
	if (can_migrate || job->first_migrations == PMUTAB_UNKNOWN)
		job->migration_counter = open_migration_counter(job->pid);
	job->usage.main_thread_only = can_migrate && job->migration_counter < 0;
	pmutab__cputimes_read(&job->first_times, &job->root);
}

void pmutab__meter_migrations(struct pmutab_job *job)
{
	uint64_t *migrations = &job->usage.migrations;

	if (job->migration_counter >= 0) {
		if (read(job->migration_counter, migrations, sizeof(*migrations)) !=
		    sizeof(*migrations))
			*migrations = PMUTAB_UNKNOWN;
		close(job->migration_counter);
		job->migration_counter = -1;
		return;
	}
	*migrations = main_thread_migrations(job);
	if (*migrations != PMUTAB_UNKNOWN)
		*migrations = less(*migrations, job->first_migrations);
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
	/* Rounded down, since the job's own time can account for any part of a tick. */
	usage->foreign_ns =
		less(busy * tick_ns, usage->user_ns + usage->system_ns) / tick_ns * tick_ns;
	usage->stolen_ns = stolen * tick_ns;
	if (!is_known)
		usage->foreign_ns = usage->stolen_ns = PMUTAB_UNKNOWN;
}
