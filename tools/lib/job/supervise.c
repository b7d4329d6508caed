// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Standing by while the command runs: signals, orphans, and what it leaves behind. */
#include "tools/lib/job/job.h"
#include "tools/lib/process/clock.h"
#include "tools/lib/process/task.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK_PERIOD_NS (500 * NS_PER_MS)
#define BALANCE_PERIOD_NS (20 * NS_PER_MS)
#define STRAGGLER_PATIENCE_MS 2000

static const struct {
	int number;
	bool interrupts;
} forwarded[] = {
	{ SIGHUP, true },   { SIGINT, true },	{ SIGQUIT, true },  { SIGTERM, true },
	{ SIGUSR1, false }, { SIGUSR2, false }, { SIGALRM, false },
};

#define NR_FORWARDED (sizeof(forwarded) / sizeof(*forwarded))

void pmutab__supervise_begin(struct pmutab_job *job)
{
	siginfo_t child;

	job->supervises = true;
	sigemptyset(&job->held);
	sigaddset(&job->held, SIGCHLD);
	for (size_t i = 0; i < NR_FORWARDED; i++)
		sigaddset(&job->held, forwarded[i].number);
	pthread_sigmask(SIG_BLOCK, &job->held, &job->former_mask);
	/* If it was inherited as ignored, there would be no status to wait for. */
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &job->former_sigchld);
	job->had_children = !waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT);
	prctl(PR_GET_CHILD_SUBREAPER, &job->was_subreaper);
	prctl(PR_SET_CHILD_SUBREAPER, 1UL);
}

void pmutab__supervise_restore_signals(const struct pmutab_job *job)
{
	sigaction(SIGCHLD, &job->former_sigchld, NULL);
	pthread_sigmask(SIG_SETMASK, &job->former_mask, NULL);
}

void pmutab__supervise_end(struct pmutab_job *job)
{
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
		if (forwarded[i].number == number && forwarded[i].interrupts)
			job->usage.interrupt = number;
}

void pmutab__forward_early_signals(struct pmutab_job *job)
{
	int number;

	/* The child still blocks them, so one that it has too arrives just once. */
	while ((number = sigtimedwait(&job->held, NULL, &(struct timespec){ 0 })) > 0) {
		note_interrupt(job, number);
		if (number != SIGCHLD)
			kill(job->pid, number);
	}
}

/* The terminal sends Ctrl-C to the whole group, but a hang-up first to the session's leader. */
static bool has_reached_command(const struct pmutab_job *job, const siginfo_t *signal)
{
	if (signal->si_code != SI_KERNEL || signal->si_signo == SIGALRM ||
	    getpgid(job->pid) != getpgrp())
		return false;
	return signal->si_signo != SIGHUP || getsid(0) != getpid();
}

static void await_signal(struct pmutab_job *job, uint64_t timeout_ns)
{
	struct timespec timeout = timespec_of(timeout_ns);
	siginfo_t signal;
	int number = sigtimedwait(&job->held, &signal, &timeout);

	if (number <= 0 || number == SIGCHLD)
		return;
	note_interrupt(job, number);
	/* The command is not reaped before the wait ends, so its pid is nobody else's. */
	if (!has_reached_command(job, &signal))
		kill(job->pid, number);
}

static bool reap_orphan(struct pmutab_job *job, pid_t pid, int *status)
{
	struct rusage used;

	if (wait4(pid, status, WNOHANG, &used) <= 0)
		return false;
	if (!job->had_children)
		pmutab__meter_add(&job->usage, &used, NULL);
	return true;
}

/* Returns 1 if the command has ended. */
static int look_for_exit(struct pmutab_job *job)
{
	for (;;) {
		siginfo_t child = { 0 };
		int status;

		if (waitid(job->supervises ? P_ALL : P_PID, job->pid, &child,
			   WEXITED | WNOHANG | WNOWAIT))
			return -errno;
		if (!child.si_pid || child.si_pid == job->pid)
			return !!child.si_pid;
		reap_orphan(job, child.si_pid, &status);
	}
}

static int open_pidfd(const struct pmutab_job *job)
{
#ifdef SYS_pidfd_open
	if (!job->supervises)
		return syscall(SYS_pidfd_open, job->pid, 0);
#endif
	return -1;
}

int pmutab__await_command(struct pmutab_job *job)
{
	uint64_t next_check = now_ns() + CHECK_PERIOD_NS, next_balance = 0;
	uint64_t period = job->needs_balancing ? BALANCE_PERIOD_NS : CHECK_PERIOD_NS;
	struct pollfd command = { .fd = open_pidfd(job), .events = POLLIN };
	int ended;

	while (!(ended = look_for_exit(job))) {
		uint64_t now = now_ns();

		if (job->needs_balancing && now >= next_balance) {
			pmutab__balance_threads(job);
			next_balance = now + BALANCE_PERIOD_NS;
		}
		if (now >= next_check) {
			pmutab_lease_check(job->lease, NULL);
			next_check = now + CHECK_PERIOD_NS;
		}
		if (job->supervises)
			await_signal(job, period);
		else /* before Linux 5.3, there is nothing to poll */
			poll(&command, 1, command.fd < 0 ? 1 : period / NS_PER_MS);
	}
	if (command.fd >= 0)
		close(command.fd);
	return ended < 0 ? ended : 0;
}

static bool holds_lock(const struct pmutab_job *job, pid_t pid)
{
	struct stat ours, theirs;
	char path[64];

	snprintf(path, sizeof(path), "proc/%d/fd/%d", pid, job->lease->job_fd);
	return !fstat(job->lease->job_fd, &ours) && !fstatat(job->root.dir, path, &theirs, 0) &&
	       ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

/* Only our own children, whose pids stay theirs until we reap them. Theirs then become ours. */
static bool kill_children(struct pmutab_job *job)
{
	struct pmutab__pids children = { 0 };
	bool found = false;

	pmutab__list_children(&job->root, getpid(), &children);
	for (size_t i = 0; i < children.count; i++)
		if (!job->had_children || holds_lock(job, children.ids[i]))
			found |= pmutab__kill_child(children.ids[i]);
	free(children.ids);
	return found;
}

void pmutab__end_stragglers(struct pmutab_job *job)
{
	struct patience patience = patience_for(STRAGGLER_PATIENCE_MS, 20);

	do {
		int status;

		errno = 0;
		while (reap_orphan(job, -1, &status))
			job->usage.stragglers += WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
	} while (errno != ECHILD && kill_children(job) && nap(&patience) != -ETIMEDOUT);
}
