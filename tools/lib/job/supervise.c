// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Standing by while the command runs: signals, orphans, its output and its time. */
#include "tools/lib/job/job.h"
#include "tools/lib/process/clock.h"

#include <poll.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK_PERIOD_NS (500 * NS_PER_MS)
#define BALANCE_PERIOD_NS (20 * NS_PER_MS)
#define STOPPING_NS (100 * NS_PER_MS)
#define CHILDREN_AT_ONCE 64 /* then signals, output and the time get their turn */
#define NEVER UINT64_MAX

static const struct {
	int number;
	bool interrupts;
} forwarded[] = {
	{ SIGHUP, true },   { SIGINT, true },	{ SIGQUIT, true },  { SIGTERM, true },
	{ SIGUSR1, false }, { SIGUSR2, false }, { SIGALRM, false },
};

#define NR_FORWARDED (sizeof(forwarded) / sizeof(*forwarded))

static bool is_stop(int number)
{
	return number == SIGTSTP || number == SIGTTIN || number == SIGTTOU;
}

int pmutab__supervise_begin(struct pmutab_job *job)
{
	siginfo_t child;

	job->supervises = true;
	sigemptyset(&job->held);
	sigaddset(&job->held, SIGCHLD);
	sigaddset(&job->held, SIGCONT);
	/* A traced command gets its signals through us, so it must stop before we do. */
	for (int number = 1; pins_threads(job) && number < NSIG; number++)
		if (is_stop(number))
			sigaddset(&job->held, number);
	for (size_t i = 0; i < NR_FORWARDED; i++)
		sigaddset(&job->held, forwarded[i].number);
	pthread_sigmask(SIG_BLOCK, &job->held, &job->former_mask);
	/* If it was inherited as ignored, there would be no status to wait for. */
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &job->former_sigchld);
	job->had_children = !waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT);
	prctl(PR_GET_CHILD_SUBREAPER, &job->was_subreaper);
	prctl(PR_SET_CHILD_SUBREAPER, 1UL);
	job->signals = signalfd(-1, &job->held, SFD_CLOEXEC | SFD_NONBLOCK);
	return job->signals < 0 ? -errno : 0;
}

void pmutab__supervise_restore_signals(const struct pmutab_job *job)
{
	sigaction(SIGCHLD, &job->former_sigchld, NULL);
	pthread_sigmask(SIG_SETMASK, &job->former_mask, NULL);
}

void pmutab__supervise_end(struct pmutab_job *job)
{
	if (job->signals >= 0)
		close(job->signals);
	prctl(PR_SET_CHILD_SUBREAPER, (unsigned long)job->was_subreaper);
	pmutab__supervise_restore_signals(job);
}

static void note_interrupt(struct pmutab_job *job, int number)
{
	struct sigaction action;

	/* Under nohup, a hang-up is no reason to stop. */
	if (sigaction(number, NULL, &action) || action.sa_handler == SIG_IGN)
		return;
	for (size_t i = 0; i < NR_FORWARDED; i++)
		if (forwarded[i].number == number && (forwarded[i].interrupts || is_detached(job)))
			job->usage.interrupt = number;
}

/* The terminal sends Ctrl-C to the whole group, but a hang-up first to the session's leader. */
static bool has_reached_command(const struct pmutab_job *job, const struct signalfd_siginfo *signal)
{
	if (signal->ssi_code != SI_KERNEL || signal->ssi_signo == SIGALRM ||
	    getpgid(job->pid) != getpgrp())
		return false;
	return signal->ssi_signo != SIGHUP || getsid(0) != getpid();
}

/* Until the command is reaped, its pid is nobody else's. */
void pmutab__forward_signals(struct pmutab_job *job, bool early)
{
	struct signalfd_siginfo signal;

	while (job->supervises && read(job->signals, &signal, sizeof(signal)) > 0) {
		if (signal.ssi_signo == SIGCONT || is_stop(signal.ssi_signo)) {
			job->stop_signal = is_stop(signal.ssi_signo) ? (int)signal.ssi_signo : 0;
			job->was_continued |= !job->stop_signal;
			continue;
		}
		note_interrupt(job, signal.ssi_signo);
		if (signal.ssi_signo == SIGCHLD || is_detached(job) || !job->pid)
			continue;
		/* Before its exec the child still blocks them, so one that it has too arrives once.
		 */
		if (early || !has_reached_command(job, &signal))
			kill(job->pid, signal.ssi_signo);
	}
}

static void reap(struct pmutab_job *job, pid_t pid)
{
	bool is_child = !pins_threads(job) || pmutab__pins_forget(job, pid);
	struct rusage used;

	if (wait4(pid, NULL, WNOHANG | __WALL, &used) > 0 && is_child && !job->had_children) {
		pmutab__meter_add(&job->usage, &used, NULL);
		pmutab__census_forget(&job->census, pid);
	}
}

void pmutab__list_job_roots(struct pmutab_job *job, struct pmutab__pids *roots)
{
	if (job->supervises && !job->had_children)
		pmutab__list_children(&job->root, getpid(), roots);
	else if (job->pid)
		pmutab__pids_add(roots, job->pid);
}

int pmutab__attend_children(struct pmutab_job *job)
{
	job->has_backlog = false;
	for (int turn = 0; turn < CHILDREN_AT_ONCE; turn++) {
		siginfo_t child = { 0 };

		if (waitid(job->supervises ? P_ALL : P_PID, job->pid, &child,
			   WEXITED | WNOHANG | WNOWAIT))
			return -errno;
		if (child.si_code == CLD_TRAPPED && pins_threads(job))
			pmutab__pins_attend(job, child.si_pid);
		else if (!child.si_pid || child.si_pid == job->pid)
			return !!child.si_pid;
		else
			reap(job, child.si_pid);
	}
	job->has_backlog = true;
	return 0;
}

static int open_pidfd(const struct pmutab_job *job)
{
#ifdef SYS_pidfd_open
	if (!job->supervises)
		return syscall(SYS_pidfd_open, job->pid, 0);
#endif
	return -1;
}

/* When each thing is due that the wait does. */
struct agenda {
	uint64_t check, balance, part, terminate, kill, stop;
};

static uint64_t earlier(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static uint64_t deadline_from(const struct pmutab_job *job, uint64_t now)
{
	uint64_t timeout = job->options.timeout_ns;

	return timeout && timeout < NEVER - now ? now + timeout : NEVER;
}

/* A time-out starts anew after a suspension, whose length is not known. */
static void follow_job_control(struct pmutab_job *job, struct agenda *due)
{
	if (!job->stop_signal)
		due->stop = NEVER;
	else if (due->stop == NEVER)
		due->stop = now_ns() + STOPPING_NS;
	if (now_ns() >= due->stop) {
		sigset_t one;

		sigemptyset(&one);
		sigaddset(&one, job->stop_signal);
		raise(job->stop_signal);
		job->stop_signal = 0;
		due->stop = NEVER;
		pthread_sigmask(SIG_UNBLOCK, &one, NULL);
		pthread_sigmask(SIG_BLOCK, &one, NULL);
		pmutab__forward_signals(job, false);
	}
	if (job->was_continued && due->kill == NEVER)
		due->terminate = deadline_from(job, now_ns());
	job->usage.suspended |= job->was_continued;
	job->was_continued = false;
}

/* Returns the nanoseconds until more is due. */
static uint64_t do_what_is_due(struct pmutab_job *job, struct agenda *due)
{
	bool interrupted = is_detached(job) && job->usage.interrupt;
	pid_t target = is_detached(job) ? -job->pid : job->pid;
	uint64_t now, next;

	follow_job_control(job, due);
	now = now_ns();
	if (now >= due->part)
		due->part = now + pmutab__pins_balance(job);
	if (now >= due->balance) {
		pmutab__balance_threads(job);
		due->balance = now + BALANCE_PERIOD_NS;
	}
	if (now >= due->check) {
		if (job->lease)
			pmutab_lease_check(job->lease, NULL);
		due->check = now + CHECK_PERIOD_NS;
	}
	if (due->kill == NEVER && (interrupted || now >= due->terminate)) {
		job->usage.timed_out = !interrupted;
		kill(target, SIGTERM);
		due->terminate = NEVER;
		due->kill = now + TERMINATING_NS;
	}
	if (now >= due->kill) {
		kill(target, SIGKILL);
		due->kill = now + TERMINATING_NS;
	}
	next = earlier(earlier(due->check, due->balance), earlier(due->terminate, due->kill));
	next = earlier(next, earlier(due->part, due->stop));
	return next > now ? next - now : 0;
}

void pmutab__attend(struct pmutab_job *job, int exits, uint64_t longest_ns)
{
	struct pollfd watched[] = { { exits, POLLIN, 0 },
				    { job->pipes[0][0], POLLIN, 0 },
				    { job->pipes[1][0], POLLIN, 0 } };
	uint64_t until_census = pmutab__census_if_due(job);
	/* Before Linux 5.3, there is no pidfd to tell of the end. */
	struct timespec longest =
		timespec_of(exits < 0 ? NS_PER_MS : earlier(longest_ns, until_census));

	if (job->has_backlog)
		longest = timespec_of(0);
	ppoll(watched, 1 + NR_STREAMS, &longest, NULL);
	pmutab__forward_signals(job, false);
	pmutab__output_pass_on(job);
}

int pmutab__await_command(struct pmutab_job *job)
{
	uint64_t now = now_ns();
	struct agenda due = { .check = now + CHECK_PERIOD_NS,
			      .balance = job->needs_balancing ? now : NEVER,
			      .part = pins_threads(job) ? now : NEVER,
			      .terminate = deadline_from(job, now),
			      .kill = NEVER,
			      .stop = NEVER };
	int pidfd = open_pidfd(job), ended;

	while (!(ended = pmutab__attend_children(job)))
		pmutab__attend(job, job->supervises ? job->signals : pidfd,
			       do_what_is_due(job, &due));
	job->usage.suspended |= job->was_continued;
	if (pidfd >= 0)
		close(pidfd);
	return ended < 0 ? ended : 0;
}
