// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A CPU for each thread. A new thread inherits its creator's one CPU, so it must be moved before it
 * runs: ptrace() stops both. Unlike a preloaded library, that also works for static programs and
 * Go's. Whatever a program then chooses for itself stands.
 */
#include "tools/lib/job/job.h"
#include "tools/lib/process/clock.h"
#include "tools/lib/process/scoped.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define BALANCE_PERIOD_NS (20 * NS_PER_MS)
#define PAUSE_PER_THREAD_NS NS_PER_MS /* a look at a thread takes about a hundredth of this */
#define EVENT_STOP 128 /* PTRACE_EVENT_STOP, which older C libraries lack */

static const struct pmutab_cpuset *leased(const struct pmutab_job *job)
{
	return &job->lease->record.info.cpus;
}

int pmutab__pins_prepare(struct pmutab_job *job)
{
	struct pmutab__pins *pins = &job->pins;
	const char *before = "OMP_PLACES=";
	size_t size;
	FILE *places = open_memstream(&pins->environment[0], &size);
	int cpu;

	if (!places)
		return -ENOMEM;
	pmutab_cpuset_for_each(cpu, leased(job)) {
		fprintf(places, "%s{%d}", before, cpu);
		before = ",";
	}
	pins->load = calloc(pmutab_cpuset_last(leased(job)) + 1, sizeof(*pins->load));
	if (fclose(places) || !pins->load)
		return -ENOMEM;
	if (!getenv("OMP_PROC_BIND") && !(pins->environment[1] = strdup("OMP_PROC_BIND=close")))
		return -ENOMEM;
	return 0;
}

void pmutab__pins_release(struct pmutab__pins *pins)
{
	free(pins->environment[0]);
	free(pins->environment[1]);
	free(pins->traced);
	free(pins->load);
}

/* The newest first, since they are the likeliest. */
static struct pmutab__traced *find(const struct pmutab__pins *pins, pid_t tid)
{
	for (size_t i = pins->count; i--;) {
		if (pins->traced[i].tid == tid)
			return &pins->traced[i];
	}
	return NULL;
}

/* The result lasts until the next call. A thread that there is no memory for goes unpinned. */
static struct pmutab__traced *find_or_add(struct pmutab__pins *pins, pid_t tid)
{
	struct pmutab__traced *traced = find(pins, tid);

	if (traced)
		return traced;
	if (pins->count == pins->room) {
		traced = reallocarray(pins->traced, 2 * pins->room + 16, sizeof(*traced));
		if (!traced)
			return NULL;
		pins->traced = traced;
		pins->room = 2 * pins->room + 16;
	}
	pins->traced[pins->count] = (struct pmutab__traced){ .tid = tid, .cpu = -1 };
	return &pins->traced[pins->count++];
}

int pmutab__pins_follow(struct pmutab_job *job)
{
	unsigned long events = PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
			       PTRACE_O_TRACEEXEC | PTRACE_O_TRACEEXIT;
	struct pmutab__traced *command = find_or_add(&job->pins, job->pid);

	if (!command)
		return -ENOMEM;
	command->is_placed = true;
	return ptrace(PTRACE_SEIZE, job->pid, NULL, events) ? -errno : 0;
}

static void take_cpu(struct pmutab_job *job, struct pmutab__traced *thread, int cpu)
{
	thread->cpu = cpu;
	job->pins.load[cpu]++;
	if (++job->pins.pinned > job->usage.pinned_threads)
		job->usage.pinned_threads = job->pins.pinned;
}

static void give_up_cpu(struct pmutab__pins *pins, struct pmutab__traced *thread)
{
	if (!thread || thread->cpu < 0)
		return;
	pins->load[thread->cpu]--;
	pins->pinned--;
	thread->cpu = -1;
	thread->is_ours = false;
}

static int least_loaded(const struct pmutab_cpuset *cpus, const unsigned int *load)
{
	int cpu, best = pmutab_cpuset_next(cpus, -1);

	pmutab_cpuset_for_each(cpu, cpus)
		if (load[cpu] < load[best])
			best = cpu;
	return best;
}

static void pin(struct pmutab_job *job, struct pmutab__traced *thread, int cpu)
{
	SCOPED_CPUSET(one);

	if (pmutab_cpuset_add(&one, cpu) || pmutab__set_affinity(thread->tid, &one))
		return;
	give_up_cpu(&job->pins, thread);
	take_cpu(job, thread, cpu);
	thread->is_ours = true;
}

/* The only CPU that the thread may run on, if that is one of the lease's; else -1. */
static int sole_cpu(const struct pmutab_job *job, pid_t tid)
{
	SCOPED_CPUSET(affinity);

	if (pmutab__get_affinity(tid, &affinity) || pmutab_cpuset_count(&affinity) != 1 ||
	    !pmutab_cpuset_is_subset(&affinity, leased(job)))
		return -1;
	return pmutab_cpuset_next(&affinity, -1);
}

/* A new program, or process, gets the whole lease in place of the one CPU that we gave @from. */
static void unpin(const struct pmutab_job *job, pid_t tid, const struct pmutab__traced *from)
{
	if (from && from->is_ours && sole_cpu(job, tid) == from->cpu)
		pmutab__set_affinity(tid, leased(job));
}

static bool leads_process(pid_t tid)
{
	return !syscall(SYS_tgkill, tid, tid, 0) || errno == EPERM;
}

/* A process that was made by clone() may be gone by now, and is no thread either. */
static bool is_thread(pid_t tid)
{
	return !leads_process(tid) && !kill(tid, 0);
}

/* SIGTRAP stands for a first stop, or the end of a stop by job control; any other for its start. */
static void resume(pid_t tid, int signal)
{
	ptrace(signal == SIGTRAP ? PTRACE_CONT : PTRACE_LISTEN, tid, NULL, 0UL);
}

/* If the creator has chosen some of the CPUs for itself, its threads stay among those. */
static void pin_both(struct pmutab_job *job, struct pmutab__traced *creator,
		     struct pmutab__traced *new)
{
	const struct pmutab_cpuset *all = leased(job);
	SCOPED_CPUSET(inherited);

	pmutab__get_affinity(new->tid, &inherited);
	pmutab_cpuset_and(&inherited, all);
	if (pmutab_cpuset_count(&inherited) > 1 && !pmutab_cpuset_equal(&inherited, all)) {
		pin(job, new, least_loaded(&inherited, job->pins.load));
		new->is_ours = false;
		return;
	}
	if (creator && creator->cpu < 0 && pmutab_cpuset_count(&inherited) == 1)
		take_cpu(job, creator, pmutab_cpuset_next(&inherited, -1));
	else if (creator && creator->cpu < 0)
		pin(job, creator, least_loaded(all, job->pins.load));
	pin(job, new, least_loaded(all, job->pins.load));
}

static void place_thread(struct pmutab_job *job, pid_t creator, pid_t tid)
{
	struct pmutab__traced *new = find_or_add(&job->pins, tid);

	if (!new)
		return;
	pin_both(job, find(&job->pins, creator), new);
	new->is_placed = true;
	if (new->held_by)
		resume(tid, new->held_by);
	new->held_by = 0;
}

/* It cannot wait for word from its creator, as a thread does: it would outlive one that is killed.
 */
static void place_process(struct pmutab_job *job, struct pmutab__traced *new)
{
	struct pmutab__task task = { 0 };
	int cpu = sole_cpu(job, new->tid);

	new->is_placed = true;
	if (cpu < 0 || !job->pins.load[cpu] || pmutab__task_read(&job->root, new->tid, &task))
		return;
	for (size_t i = 0; i < job->pins.count; i++) {
		const struct pmutab__traced *thread = &job->pins.traced[i];

		if (thread->cpu == cpu && thread->is_ours &&
		    !syscall(SYS_tgkill, task.parent, thread->tid, 0)) {
			unpin(job, new->tid, thread);
			return;
		}
	}
}

static void drop(struct pmutab__pins *pins, pid_t tid)
{
	struct pmutab__traced *traced = find(pins, tid);

	give_up_cpu(pins, traced);
	if (traced)
		*traced = pins->traced[--pins->count];
}

/* Whichever thread calls exec takes over the id of the first. */
static void note_exec(struct pmutab_job *job, pid_t tid, pid_t former_tid)
{
	unpin(job, tid, find(&job->pins, former_tid));
	if (former_tid != tid)
		drop(&job->pins, former_tid);
	give_up_cpu(&job->pins, find(&job->pins, tid));
}

void pmutab__pins_attend(struct pmutab_job *job, pid_t tid)
{
	struct pmutab__traced *traced;
	unsigned long other = 0;
	siginfo_t stop = { 0 };
	int event, signal;

	/* If it was killed meanwhile, its end must be left to be seen. */
	if (waitid(P_PID, tid, &stop, WSTOPPED | WNOHANG | __WALL) || !stop.si_pid)
		return;
	event = stop.si_status >> 8;
	signal = stop.si_status & 0xff;
	if (event == EVENT_STOP) {
		traced = find_or_add(&job->pins, tid);
		if (traced && !traced->is_placed && leads_process(tid))
			place_process(job, traced);
		if (traced && !traced->is_placed)
			traced->held_by = signal;
		else
			resume(tid, signal);
		return;
	}
	/* This stop comes before a thread can be joined, so its CPU is free for the next one. */
	if (event == PTRACE_EVENT_EXIT)
		give_up_cpu(&job->pins, find(&job->pins, tid));
	else if (event == PTRACE_EVENT_EXEC && !ptrace(PTRACE_GETEVENTMSG, tid, NULL, &other))
		note_exec(job, tid, other);
	else if (event == PTRACE_EVENT_CLONE && !ptrace(PTRACE_GETEVENTMSG, tid, NULL, &other) &&
		 is_thread(other))
		place_thread(job, tid, other);
	ptrace(PTRACE_CONT, tid, NULL, event ? 0UL : (unsigned long)signal);
}

static void part_busy_threads(struct pmutab_job *job, unsigned int *busy)
{
	struct pmutab__traced *thread, *end = job->pins.traced + job->pins.count;
	unsigned int all = 0;

	for (thread = job->pins.traced; thread < end; thread++) {
		struct pmutab__task task = { 0 };
		bool was_busy = thread->is_busy;

		thread->is_busy = thread->cpu >= 0 &&
				  !pmutab__task_read(&job->root, thread->tid, &task) &&
				  task.state == 'R';
		if (thread->is_busy)
			busy[thread->cpu]++;
		all += was_busy && thread->is_busy;
	}
	job->usage.crowded |= all > pmutab_cpuset_count(leased(job));
	while (thread-- > job->pins.traced) {
		int idlest = thread->is_busy ? least_loaded(leased(job), busy) : -1;

		if (idlest < 0 || !thread->is_ours || busy[thread->cpu] < busy[idlest] + 2 ||
		    sole_cpu(job, thread->tid) != thread->cpu)
			continue;
		busy[thread->cpu]--;
		busy[idlest]++;
		pin(job, thread, idlest);
	}
}

/* Idle threads, such as a runtime's helpers, may have taken CPUs that busy ones need. */
uint64_t pmutab__pins_balance(struct pmutab_job *job)
{
	int cpu, last = pmutab_cpuset_last(leased(job));
	unsigned int *busy = NULL;

	pmutab_cpuset_for_each(cpu, leased(job))
		if (job->pins.load[cpu] > 1 && !busy)
			busy = calloc(last + 1, sizeof(*busy));
	if (busy)
		part_busy_threads(job, busy);
	free(busy);
	return BALANCE_PERIOD_NS + job->pins.pinned * PAUSE_PER_THREAD_NS;
}

bool pmutab__pins_forget(struct pmutab_job *job, pid_t tid)
{
	struct pmutab__task task = { 0 };

	drop(&job->pins, tid);
	return leads_process(tid) && !pmutab__task_read(&job->root, tid, &task) &&
	       task.parent == getpid();
}
