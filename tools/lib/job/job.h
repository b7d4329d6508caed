/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A job, and the parts that running one is made of. */
#ifndef PMUTAB_JOB_JOB_H
#define PMUTAB_JOB_JOB_H

#include "tools/lib/host/cputime.h"
#include "tools/lib/lease/lease.h"

#include <pmutab/job.h>
#include <signal.h>
#include <sys/resource.h>

#define TERMINATING_NS UINT64_C(2000000000) /* between SIGTERM and SIGKILL */
#define NR_STREAMS 2 /* standard output, and standard error */

struct pmutab_job {
	struct pmutab_job_options options;
	struct pmutab_lease *lease; /* or NULL */
	char **environment; /* the strings are the caller's and the lease's */
	struct pmutab__sysfs root;
	struct pmutab_cpuset cores; /* every thread of the leased cores */
	bool needs_balancing;

	/* With PMUTAB_JOB_SUPERVISE. */
	bool supervises;
	bool had_children; /* from before an exec: not every child is then the job's */
	int was_subreaper;
	sigset_t held, former_mask;
	int signals; /* a signalfd for those held, or -1 */
	struct sigaction former_sigchld;

	/* Of the present run. */
	struct pmutab_usage usage;
	pid_t pid; /* 0 once it is reaped */
	int pipes[NR_STREAMS][2]; /* or -1. Both ends stay open, so a read never meets the end. */
	int migration_counter; /* or -1 */
	uint64_t first_migrations;
	struct pmutab__cputimes first_times, last_times;
};

static inline bool is_detached(const struct pmutab_job *job)
{
	return job->options.flags & PMUTAB_JOB_DETACH;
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
/* Collects a child that has ended, or for -1 any, and adds its usage. */
bool pmutab__reap_orphan(struct pmutab_job *job, pid_t pid);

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
/* Adds a reaped process, less what it had used by @since unless that is NULL. */
void pmutab__meter_add(struct pmutab_usage *usage, const struct rusage *used,
		       const struct rusage *since);

/* balance.c */

/* Evens out the job's runnable threads over the lease's CPUs. */
void pmutab__balance_threads(struct pmutab_job *job);

#endif
