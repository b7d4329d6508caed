/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Running a command in a lease, and measuring it. */
#ifndef PMUTAB_JOB_H
#define PMUTAB_JOB_H

#include <pmutab/lease.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmutab_counters;
struct pmutab_job;

/*
 * For a single-threaded program that exists to run this job, as time(1) does. From
 * pmutab_job_new() to pmutab_job_free() the process then:
 *
 *  - holds back SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2 and SIGALRM, and hands them to
 *    the command, unless the terminal has sent them to both;
 *  - adopts the command's orphans, counts their usage, and ends those that outlive the command;
 *  - reaps every child that it has.
 */
#define PMUTAB_JOB_SUPERVISE (1U << 0)

/*
 * For a job that nobody watches. The command gets a process group of its own, /dev/null as its
 * input and default signals, and is killed if the calling thread dies. A signal that the supervisor
 * holds back is not handed on: it ends the command, as a time-out does.
 */
#define PMUTAB_JOB_DETACH (1U << 1)

/*
 * Gives each thread a CPU of the lease to itself, as far as they go, and sets OMP_PLACES. A process
 * keeps the whole lease until it starts its second thread, so that it can tell how many to start.
 * Where threads outnumber the CPUs, busy ones are moved apart.
 * It needs a lease and PMUTAB_JOB_SUPERVISE. The threads are followed with ptrace(), so the command
 * cannot be debugged meanwhile, and a setuid program gains no privilege.
 */
#define PMUTAB_JOB_PIN (1U << 2)

struct pmutab_job_options {
	size_t size; /* sizeof(struct pmutab_job_options) */
	char *const *argv; /* ends in NULL; argv[0] is looked up in PATH */
	struct pmutab_counters *counters; /* attached to each run and read after it; may be NULL */
	unsigned long flags; /* PMUTAB_JOB_* */
	const char *directory; /* where the command starts; NULL for the caller's */
	/* If set, it gets what the command writes to descriptors 1 and 2, as that comes. */
	void (*output)(void *context, int descriptor, const char *bytes, size_t size);
	void *context;
	uint64_t timeout_ns; /* then SIGTERM, and 2 seconds later SIGKILL; 0 for no limit */
	/* How long what outlives a supervised command may run on, before it is ended in the same
	 * way. */
	uint64_t grace_ns;
};

/* For a @grace_ns of 0. */
#define PMUTAB_DEFAULT_GRACE_NS 5000000000ULL

/*
 * @lease, and what @options points to, must last as long as the job is run. With a NULL @lease the
 * command runs on the caller's CPUs.
 */
struct pmutab_job *pmutab_job_new(struct pmutab_lease *lease,
				  const struct pmutab_job_options *options,
				  struct pmutab_error *error);
/* Does not touch the lease, which may be released first, while signals are still held back. */
void pmutab_job_free(struct pmutab_job *job);

/* In place of a figure that the kernel would not give. */
#define PMUTAB_UNKNOWN UINT64_MAX

/* One run, of the command and its children. Later releases may add to the end. */
struct pmutab_usage {
	int status; /* as a shell gives it: 128 + N after signal N */
	int signal; /* that ended the command, or 0 */
	int exec_errno; /* why the command never started, or 0; @status is then 126 or 127 */
	int interrupt; /* a signal that asked the supervisor to stop, or 0 */
	uint32_t stragglers; /* processes that outlived the command, and had to be ended */
	bool main_thread_only; /* @migrations lacks those of other threads and of children */

	uint64_t wall_ns;
	uint64_t user_ns;
	uint64_t system_ns;
	uint64_t peak_bytes; /* resident, of the largest process */
	uint64_t context_switches;
	uint64_t preemptions; /* those of them that it did not ask for */
	uint64_t migrations; /* or PMUTAB_UNKNOWN */
	/* Both in whole ticks of /proc/stat, over every thread of the leased cores; or unknown. */
	uint64_t foreign_ns; /* CPU time that was not the job's */
	uint64_t stolen_ns; /* that the hypervisor gave to others */
	bool timed_out;
	/* Resident in all its processes at one time. It is sampled, so a brief peak may be missed.
	 */
	uint64_t job_peak_bytes;
	uint64_t throttled_ns; /* that a cgroup's CPU quota kept its group waiting; 0 without one */
	uint64_t pinned_threads; /* the most at one time */
	bool crowded; /* more of them were seen busy than the lease has CPUs */
	bool suspended; /* the supervisor was stopped and continued, which @wall_ns includes */
};

/*
 * Runs the command once, with the caller's descriptors, environment and terminal, and waits for
 * it. Meanwhile it watches for the lease to break, and spreads runnable threads over isolated
 * CPUs. The result is added to the lease's outcome. A command that fails, or does not exist, is no
 * failure of this call. The job owns the result, and the next run overwrites it.
 */
const struct pmutab_usage *pmutab_job_run(struct pmutab_job *job, struct pmutab_error *error);
/* The same, with @argv in place of the options' command. */
const struct pmutab_usage *pmutab_job_run_command(struct pmutab_job *job, char *const *argv,
						  struct pmutab_error *error);

#ifdef __cplusplus
}
#endif

#endif
