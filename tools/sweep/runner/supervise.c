// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The runner is a child subreaper, so a process that detaches itself is still found: it comes back
 * as the runner's own child once its parent is dead.
 */
#include "tools/sweep/runner/supervise.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/common/clock.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"
#include "tools/sweep/base/file.h"

#define MAX_LOG (64 << 20)
#define GRACE_SECONDS 2 /* between SIGTERM and SIGKILL */
#define KILL_SECONDS 10 /* then a process is taken to be beyond killing */

struct watch {
	struct supervision *task;
	struct pollfd fds[STREAMS + 1]; /* the signals come last */
	pid_t shell;
	bool exited, stopped;
	size_t logged;
};

static bool has_setting(pid_t pid, const char *setting)
{
	char *path = xasprintf("/proc/%d/environ", (int)pid);
	struct buffer environment = { 0 };
	bool found = false;

	file_read(path, &environment);
	for (size_t at = 0; at < environment.size; at += strlen(environment.data + at) + 1)
		found |= !strcmp(environment.data + at, setting);
	free(environment.data);
	free(path);
	return found;
}

void runner_kill_orphans(const char *folder)
{
	char *setting = xasprintf(RUN_VARIABLE "=%s", folder);
	SCOPED_SYSFS(root);

	pmutab__sysfs_open(&root, NULL, NULL);
	/* The second pass is for what they forked during the first. */
	for (int pass = 0; pass < 2; pass++) {
		struct pmutab__pids all = { 0 };

		pmutab__list_processes(&root, &all);
		for (size_t i = 0; i < all.count; i++)
			if (has_setting(all.ids[i], setting))
				kill(all.ids[i], SIGKILL);
		free(all.ids);
	}
	free(setting);
}

static void kill_children(void)
{
	struct pmutab__pids children = { 0 };
	SCOPED_SYSFS(root);

	if (!pmutab__sysfs_open(&root, NULL, NULL))
		pmutab__list_children(&root, getpid(), &children);
	for (size_t i = 0; i < children.count; i++)
		pmutab__kill_child(children.ids[i]);
	free(children.ids);
}

static _Noreturn void become_shell(const struct supervision *task, int out, int error, int excuse)
{
	int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
	sigset_t none;

	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (dup2(input, 0) >= 0 && dup2(out, 1) >= 0 && dup2(error, 2) >= 0 && !chdir(task->folder))
		execl("/bin/sh", "sh", "-c", "--", task->command, (char *)NULL);
	/* Any exit status would pass for the task's own. */
	write_all(excuse, (const char *)&errno, sizeof(errno));
	_exit(STATUS_TROUBLE);
}

/* The pipe closes at the exec, or else brings the errno. */
static bool has_started(pid_t shell, int excuse)
{
	int cause;
	bool failed = read(excuse, &cause, sizeof(cause)) == sizeof(cause);

	close(excuse);
	if (failed) {
		waitpid(shell, NULL, 0);
		errno = cause;
	}
	return !failed;
}

static bool start(struct watch *watch)
{
	int out[2], error[2], excuse[2];
	sigset_t signals;

	sigemptyset(&signals);
	sigaddset(&signals, SIGCHLD);
	sigaddset(&signals, SIGTERM);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGHUP);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	watch->fds[STREAMS] = (struct pollfd){ signalfd(-1, &signals, SFD_CLOEXEC), POLLIN, 0 };
	if (watch->fds[STREAMS].fd < 0 || pipe2(out, O_CLOEXEC) || pipe2(error, O_CLOEXEC) ||
	    pipe2(excuse, O_CLOEXEC))
		return false;
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	watch->shell = fork();
	if (watch->shell < 0)
		return false;
	if (!watch->shell)
		become_shell(watch->task, out[1], error[1], excuse[1]);
	setpgid(watch->shell, watch->shell);
	close(out[1]);
	close(error[1]);
	watch->fds[STREAM_OUT] = (struct pollfd){ out[0], POLLIN, 0 };
	watch->fds[STREAM_ERROR] = (struct pollfd){ error[0], POLLIN, 0 };
	close(excuse[1]);
	return has_started(watch->shell, excuse[0]);
}

static void pass_on(struct watch *watch, enum stream stream)
{
	static const char cut[] =
		"\n[pmutab-sweep: the log is cut here; the rest was still read]\n";
	char block[65536];
	ssize_t length = read(watch->fds[stream].fd, block, sizeof(block));

	if (length <= 0) {
		close(watch->fds[stream].fd);
		watch->fds[stream].fd = -1;
		return;
	}
	output_feed(watch->task->output, stream, block, length);
	if (watch->logged >= MAX_LOG)
		return;
	write_all(watch->task->log, block, length);
	watch->logged += length;
	if (watch->logged >= MAX_LOG)
		write_all(watch->task->log, cut, sizeof(cut) - 1);
}

static void add_usage(struct supervision *task, const struct rusage *used)
{
	task->user_ns += used->ru_utime.tv_sec * 1000000000ULL + used->ru_utime.tv_usec * 1000ULL;
	task->system_ns += used->ru_stime.tv_sec * 1000000000ULL + used->ru_stime.tv_usec * 1000ULL;
	if (used->ru_maxrss * 1024ULL > task->peak_bytes)
		task->peak_bytes = used->ru_maxrss * 1024ULL;
}

/* Collects the dead. False if no child is left. */
static bool reap(struct watch *watch)
{
	struct rusage used;
	int status;
	pid_t pid;

	while ((pid = wait4(-1, &status, WNOHANG, &used)) > 0) {
		add_usage(watch->task, &used);
		if (pid != watch->shell)
			continue;
		watch->exited = true;
		watch->task->status =
			WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
	}
	return !pid;
}

/* Waits up to so long for something to happen. False if nothing did. */
static bool attend(struct watch *watch, double seconds)
{
	struct signalfd_siginfo signal;

	if (poll(watch->fds, STREAMS + 1, ceil(1000 * fmin(fmax(seconds, 0), 3600))) <= 0)
		return false;
	for (enum stream stream = 0; stream < STREAMS; stream++)
		if (watch->fds[stream].revents)
			pass_on(watch, stream);
	if (watch->fds[STREAMS].revents &&
	    read(watch->fds[STREAMS].fd, &signal, sizeof(signal)) > 0) {
		watch->stopped |= signal.ssi_signo != SIGCHLD;
		reap(watch);
	}
	return true;
}

static void end_all(struct watch *watch)
{
	double deadline = steady_clock() + GRACE_SECONDS;

	if (!watch->exited) {
		kill(-watch->shell, SIGTERM);
		while (!watch->exited && steady_clock() < deadline)
			attend(watch, deadline - steady_clock());
	}
	deadline = steady_clock() + KILL_SECONDS;
	while (reap(watch) && steady_clock() < deadline) {
		kill(-watch->shell, SIGKILL);
		kill_children();
		attend(watch, 0.01);
	}
	while (attend(watch, 0) && steady_clock() < deadline)
		;
}

enum ending supervise(struct supervision *supervision)
{
	struct watch watch = { .task = supervision };
	double started = steady_clock();
	double deadline = supervision->timeout > 0 ? started + supervision->timeout : INFINITY;
	bool timed_out;

	if (!start(&watch))
		return ENDING_UNSTARTED;
	while (!watch.exited && !watch.stopped && steady_clock() < deadline)
		attend(&watch, deadline - steady_clock());
	supervision->seconds = steady_clock() - started;
	timed_out = !watch.exited;
	end_all(&watch);
	return watch.stopped ? ENDING_STOPPED : timed_out ? ENDING_TIMED_OUT : ENDING_EXITED;
}
