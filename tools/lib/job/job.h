/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A job, and the parts that running one is made of. */
#ifndef PMUTAB_JOB_JOB_H
#define PMUTAB_JOB_JOB_H

#include "tools/lib/host/cputime.h"
#include "tools/lib/lease/lease.h"
#include "tools/lib/process/task.h"

#include <pmutab/job.h>
#include <signal.h>
#include <sys/resource.h>

#define TERMINATING_NS UINT64_C(2000000000) /* between SIGTERM and SIGKILL */
#define NR_STREAMS 2 /* standard output, and standard error */

/* A child whose parent will not wait for it, as it was last seen. */
struct pmutab__unwaited {
	pid_t pid;
	uint64_t user_ns, system_ns;
};

struct pmutab__census {
	uint64_t started_ns, due_ns;
	bool may_lose_time; /* some process was seen to ignore SIGCHLD */
	struct pmutab__unwaited *unwaited;
	size_t count;
	uint64_t lost_user_ns, lost_system_ns; /* of those that are gone */
};

/* A thread or process that is followed for PMUTAB_JOB_PIN. */
struct pmutab__traced {
	pid_t tid;
	int cpu; /* that it counts as having, or -1 */
	bool is_busy; /* at the last look */
	bool is_ours; /* we chose that CPU, and not the thread itself */
	bool is_placed; /* it has its CPUs. A thread must wait for its creator to tell of it. */
	int held_by; /* the signal of the stop in which it waits for that, or 0 */
};

struct pmutab__pins {
	struct pmutab__traced *traced;
	size_t count, room;
	unsigned int *load; /* threads, by CPU number */
	unsigned int pinned;
	char *environment[3];
};

struct pmutab_job {
	struct pmutab_job_options options;
	struct pmutab_lease *lease; /* or NULL */
	char **environment; /* the strings are the caller's and the lease's */
	struct pmutab__sysfs root;
	int loadavg; /* that file of /proc, or -1 */
	struct pmutab_cpuset cores; /* every thread of the leased cores */
	bool needs_balancing;
	bool clock_is_dear; /* a run has switched so often that a counter would slow it down */
	struct pmutab__hierarchy quotas; /* the cgroups that may limit its CPU time */

	/* With PMUTAB_JOB_SUPERVISE. */
	bool supervises;
	bool had_children; /* from before an exec: not every child is then the job's */
	int was_subreaper;
	sigset_t held, former_mask;
	int signals; /* a signalfd for those held, or -1 */
	struct sigaction former_sigchld;

	struct pmutab__pins pins;
	int stop_signal; /* that has come, and that we have yet to obey; or 0 */
	bool has_backlog; /* more children may need attention, though no signal tells of them */
	bool was_continued; /* since the wait last looked */

	/* Of the present run. */
	char *const *argv;
	struct pmutab_usage usage;
	pid_t pid; /* 0 once it is reaped */
	int pipes[NR_STREAMS][2]; /* or -1. Both ends stay open, so a read never meets the end. */
	int migration_counter, clock_counter; /* or -1 */
	struct pmutab__census census;
	uint64_t first_migrations, first_throttled_ns;
	struct pmutab__cputimes first_times, last_times;
};

static inline bool is_detached(const struct pmutab_job *job)
{
	return job->options.flags & PMUTAB_JOB_DETACH;
}

static inline bool pins_threads(const struct pmutab_job *job)
{
	return job->options.flags & PMUTAB_JOB_PIN;
}

/* supervise.c */

int pmutab__supervise_begin(struct pmutab_job *job);
/* Also for the child, before its exec. */
void pmutab__supervise_restore_signals(const struct pmutab_job *job);
void pmutab__supervise_end(struct pmutab_job *job);
/* Hands the command the signals that have come. @early is for those before its exec. */
void pmutab__forward_signals(struct pmutab_job *job, bool early);
/* Waits for the command to end, or ends it, and leaves it a zombie. */
int pmutab__await_command(struct pmutab_job *job);
/* Sleeps until @exits is readable, output comes or the time is up, and deals with what came. */
void pmutab__attend(struct pmutab_job *job, int exits, uint64_t longest_ns);
/*
 * Collects each child that has ended and adds its usage, and lets each traced thread go on. Returns
 * 1 if the command has ended, and leaves it a zombie; else 0, or -ECHILD if there is nobody left.
 */
int pmutab__attend_children(struct pmutab_job *job);
/* Appends the processes from which all of the job's descend. */
void pmutab__list_job_roots(struct pmutab_job *job, struct pmutab__pids *roots);

/* census.c */

void pmutab__census_start(struct pmutab__census *census);
/* Returns the nanoseconds until the next one is due. */
uint64_t pmutab__census_if_due(struct pmutab_job *job);
/* For a process whose usage is known after all. */
void pmutab__census_forget(struct pmutab__census *census, pid_t pid);
void pmutab__census_stop(struct pmutab__census *census);

/* stragglers.c */

void pmutab__end_stragglers(struct pmutab_job *job);

/* output.c. These do nothing unless the options ask for the output. */

int pmutab__output_open(struct pmutab_job *job);
void pmutab__output_pass_on(struct pmutab_job *job);
void pmutab__output_close(struct pmutab_job *job);

/* meter.c */

/* Just before the command's exec; while it is a zombie; and when all of the job is reaped. */
void pmutab__meter_start(struct pmutab_job *job);
void pmutab__meter_migrations(struct pmutab_job *job);
void pmutab__meter_stop(struct pmutab_job *job);
/* Whether the task clock is the job's only counter, and nothing has shown a need for it. */
bool pmutab__clock_is_spare(const struct pmutab_job *job);
/* Does without a spare clock from now on, if the run has made too many context switches. */
void pmutab__drop_clock_if_dear(struct pmutab_job *job, uint64_t switches);
/* Adds a reaped process, less what it had used by @since unless that is NULL. */
void pmutab__meter_add(struct pmutab_usage *usage, const struct rusage *used,
		       const struct rusage *since);

/* throttle.c */

void pmutab__throttle_prepare(struct pmutab_job *job);
/* Since the cgroups were made, summed over their CPUs. */
uint64_t pmutab__throttled_ns(struct pmutab_job *job);

/* pin.c */

/* Fails only with -ENOMEM. */
int pmutab__pins_prepare(struct pmutab_job *job);
void pmutab__pins_release(struct pmutab__pins *pins);
/* Starts to follow the command, before its exec. */
int pmutab__pins_follow(struct pmutab_job *job);
/* For a traced thread that has stopped. */
void pmutab__pins_attend(struct pmutab_job *job, pid_t tid);
/* Moves busy threads apart, if some share a CPU. Returns the nanoseconds until it is due again. */
uint64_t pmutab__pins_balance(struct pmutab_job *job);
/* For one that has ended. Returns whether it is a child of ours, whose usage is ours to add. */
bool pmutab__pins_forget(struct pmutab_job *job, pid_t tid);

/* balance.c */

/* Evens out the job's runnable threads over the lease's CPUs. */
void pmutab__balance_threads(struct pmutab_job *job);

#endif
