// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * One run. The child enters the lease and waits at a gate while the meters are attached to it, so
 * that neither the move nor the set-up is measured.
 */
#include "tools/lib/job/job.h"
#include "tools/lib/base/retry.h"
#include "tools/lib/base/sized.h"
#include "tools/lib/process/clock.h"
#include "tools/lib/process/scoped.h"

#include <fcntl.h>
#include <pmutab/counters.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	STATUS_NOT_STARTED = 125,
	STATUS_NOT_EXECUTABLE,
	STATUS_NOT_FOUND
};

/* What the child says at the gate. */
struct arrival {
	int err;
	struct rusage used;
};

static bool is_replaced(const char *variable, const char *const *ours)
{
	for (; *ours; ours++)
		if (!strncmp(variable, *ours, strcspn(*ours, "=") + 1))
			return true;
	return false;
}

static size_t count_strings(const char *const *strings)
{
	size_t count = 0;

	while (strings && strings[count])
		count++;
	return count;
}

static char **make_environment(const struct pmutab_job *job)
{
	static const char *const none[] = { NULL };
	const char *const *leased = job->lease ? pmutab_lease_environment(job->lease) : none;
	const char *const *pinned = (const char *const *)job->pins.environment;
	size_t count = count_strings((const char *const *)environ);
	char **all =
		calloc(count + count_strings(leased) + count_strings(pinned) + 1, sizeof(*all));

	if (!all)
		return NULL;
	count = 0;
	for (char **variable = environ; variable && *variable; variable++)
		if (!is_replaced(*variable, leased) && !is_replaced(*variable, pinned))
			all[count++] = *variable;
	while (*leased)
		all[count++] = (char *)*leased++;
	while (*pinned)
		all[count++] = (char *)*pinned++;
	return all;
}

static int survey_cpus(struct pmutab_job *job)
{
	const struct pmutab_cpuset *cpus = &job->lease->record.info.cpus;
	const struct pmutab_topology *topology = job->lease->topology;
	SCOPED_CPUSET(isolated);

	if (pmutab_cpuset_copy(&job->cores, cpus) ||
	    pmutab_topology_widen(topology, PMUTAB_CORE, &job->cores) ||
	    pmutab_topology_set(topology, PMUTAB_ISOLATED, &isolated))
		return -ENOMEM;
	job->needs_balancing =
		pmutab_cpuset_count(cpus) > 1 && pmutab_cpuset_intersects(cpus, &isolated);
	return 0;
}

static int prepare(struct pmutab_job *job, const struct pmutab_job_options *options,
		   struct pmutab_error *error)
{
	int err = pmutab__copy_options(&job->options, sizeof(job->options), options, error);

	if (err)
		return err;
	if (!job->options.argv || !job->options.argv[0] ||
	    (job->options.flags & ~(PMUTAB_JOB_SUPERVISE | PMUTAB_JOB_DETACH | PMUTAB_JOB_PIN)))
		return pmutab__fail(error, -EINVAL,
				    "the options lack a command, or have an unknown flag");
	if (pins_threads(job) && !(job->lease && job->options.flags & PMUTAB_JOB_SUPERVISE))
		return pmutab__fail(error, -EINVAL,
				    "only a supervised job with a lease can be pinned");
	if (job->lease && (survey_cpus(job) || (pins_threads(job) && pmutab__pins_prepare(job))))
		return pmutab__no_memory(error);
	if (job->options.flags & PMUTAB_JOB_SUPERVISE && pmutab__supervise_begin(job))
		return pmutab__fail_errno(error, -errno, "cannot watch for signals");
	pmutab__throttle_prepare(job);
	return pmutab__sysfs_open(&job->root, NULL, error);
}

struct pmutab_job *pmutab_job_new(struct pmutab_lease *lease,
				  const struct pmutab_job_options *options,
				  struct pmutab_error *error)
{
	struct pmutab_job *job = calloc(1, sizeof(*job));
	int err;

	if (!job) {
		pmutab__no_memory(error);
		return NULL;
	}
	job->lease = lease;
	job->loadavg = open("/proc/loadavg", O_RDONLY | O_CLOEXEC);
	job->root.dir = job->migration_counter = job->clock_counter = job->signals = -1;
	memset(job->pipes, -1, sizeof(job->pipes));
	err = prepare(job, options, error);
	if (err) {
		pmutab_job_free(job);
		errno = -err;
		return NULL;
	}
	return job;
}

void pmutab_job_free(struct pmutab_job *job)
{
	if (!job)
		return;
	if (job->supervises)
		pmutab__supervise_end(job);
	pmutab__sysfs_close(&job->root);
	if (job->loadavg >= 0)
		close(job->loadavg);
	pmutab_cpuset_release(&job->cores);
	pmutab__pins_release(&job->pins);
	free(job->first_times.cpus);
	free(job->last_times.cpus);
	free(job->environment);
	free(job);
}

static bool detach(void)
{
	int input = open("/dev/null", O_RDONLY);
	sigset_t none;

	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	return !input || (dup2(input, STDIN_FILENO) >= 0 && !close(input));
}

/* Returns false with errno set. */
static bool set_up_child(const struct pmutab_job *job)
{
	if (job->supervises)
		pmutab__supervise_restore_signals(job);
	for (int i = 0; job->options.output && i < NR_STREAMS; i++) {
		if (dup2(job->pipes[i][1], STDOUT_FILENO + i) < 0)
			return false;
	}
	if (is_detached(job) && !detach())
		return false;
	return !job->options.directory || !chdir(job->options.directory);
}

/* The caller may have threads, so this allocates nothing and takes no lock. */
__attribute__((noreturn)) static void be_child(const struct pmutab_job *job, int gate)
{
	struct arrival arrival = { .err = job->lease ? pmutab_lease_enter(job->lease) : 0 };
	char word;
	int failure;

	if (is_detached(job))
		setpgid(0, 0);
	getrusage(RUSAGE_SELF, &arrival.used);
	send(gate, &arrival, sizeof(arrival), MSG_NOSIGNAL);
	if (UNINTERRUPTED(recv(gate, &word, 1, 0)) != 1)
		_exit(STATUS_NOT_STARTED);
	if (set_up_child(job))
		execvpe(job->argv[0], job->argv, job->environment);
	failure = errno;
	send(gate, &failure, sizeof(failure), MSG_NOSIGNAL);
	_exit(failure == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE);
}

/* Returns our end of the gate. */
static int start_child(struct pmutab_job *job, struct pmutab_error *error)
{
	int gate[2], err;

	free(job->environment);
	job->environment = make_environment(job);
	if (!job->environment)
		return pmutab__no_memory(error);
	if (pmutab__output_open(job))
		return pmutab__fail_errno(error, -errno, "cannot make a pipe");
	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, gate))
		return pmutab__fail_errno(error, -errno, "cannot make a socket pair");
	job->pid = fork();
	if (!job->pid) {
		close(gate[0]);
		be_child(job, gate[1]);
	}
	err = job->pid < 0 ? -errno : 0;
	close(gate[1]);
	if (!err)
		return gate[0];
	close(gate[0]);
	return pmutab__fail_errno(error, err, "cannot fork");
}

static int meet_child(struct pmutab_job *job, int gate, struct arrival *arrival,
		      struct pmutab_error *error)
{
	int err;

	if (UNINTERRUPTED(recv(gate, arrival, sizeof(*arrival), 0)) != sizeof(*arrival))
		return pmutab__fail(error, -ECHILD,
				    "the child died before it could start the command");
	if (arrival->err && pmutab_lease_check(job->lease, error))
		return -EXDEV;
	if (arrival->err == -EXDEV)
		return pmutab__fail(error, -EXDEV,
				    "the kernel will not keep the command to CPUs %s",
				    BRIEF(&job->lease->record.info.cpus));
	if (arrival->err)
		return pmutab__fail_errno(error, arrival->err,
					  "cannot move the command into lease %s",
					  job->lease->record.info.id);
	if (job->lease)
		pmutab__lease_note_job(job->lease, &job->root, job->pid);
	err = job->options.counters ? pmutab_counters_attach(job->options.counters, job->pid, error)
				    : 0;
	if (!err && pins_threads(job) && (err = pmutab__pins_follow(job)))
		return pmutab__fail_errno(error, err,
					  "cannot follow the command's threads with ptrace()");
	return err;
}

static int reap_command(struct pmutab_job *job, const struct rusage *since)
{
	struct pmutab_usage *usage = &job->usage;
	struct rusage used;
	int status;

	if (UNINTERRUPTED(wait4(job->pid, &status, 0, &used)) < 0)
		return -errno;
	if (pins_threads(job))
		pmutab__pins_forget(job, job->pid);
	job->pid = 0;
	usage->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	usage->status = usage->signal ? 128 + usage->signal : WEXITSTATUS(status);
	pmutab__meter_add(usage, &used, since);
	return 0;
}

static int run_command(struct pmutab_job *job, int gate, const struct arrival *arrival)
{
	struct pmutab_usage *usage = &job->usage;
	uint64_t started;
	int err;

	pmutab__meter_start(job);
	pmutab__forward_signals(job, true);
	job->was_continued = false;
	started = now_ns();
	send(gate, "", 1, MSG_NOSIGNAL);
	err = pmutab__await_command(job);
	usage->wall_ns = now_ns() - started;

	recv(gate, &usage->exec_errno, sizeof(usage->exec_errno), MSG_DONTWAIT);
	pmutab__meter_migrations(job);
	/* While the command is a zombie, its group's id is nobody else's. */
	if (!err && is_detached(job) && (usage->timed_out || usage->interrupt))
		kill(-job->pid, SIGKILL);
	err = err ?: reap_command(job, &arrival->used);
	if (job->supervises)
		pmutab__end_stragglers(job);
	/* A signal that came with the command's end may have caused it. */
	if (is_detached(job) && job->supervises)
		pmutab__forward_signals(job, false);
	pmutab__output_pass_on(job);
	pmutab__meter_stop(job);
	return err;
}

static int read_counters(struct pmutab_job *job, struct pmutab_error *error)
{
	const struct pmutab_usage *usage = &job->usage;
	struct pmutab_times times = { sizeof(times), usage->wall_ns, usage->user_ns,
				      usage->system_ns };

	return job->options.counters ? pmutab_counters_read(job->options.counters, &times, error)
				     : 0;
}

static void add_to_lease(struct pmutab_lease *lease, const struct pmutab_usage *usage)
{
	if (!lease)
		return;
	pmutab_lease_add_run(lease, usage->status, usage->wall_ns, usage->user_ns, usage->system_ns,
			     usage->peak_bytes);
	pmutab_lease_check(lease, NULL);
}

const struct pmutab_usage *pmutab_job_run_command(struct pmutab_job *job, char *const *argv,
						  struct pmutab_error *error)
{
	struct arrival arrival;
	int gate, err;

	job->argv = argv;
	gate = argv && *argv ? start_child(job, error)
			     : pmutab__fail(error, -EINVAL, "there is no command");
	if (gate < 0) {
		pmutab__output_close(job);
		errno = -gate;
		return NULL;
	}
	job->usage = (struct pmutab_usage){ 0 };
	err = meet_child(job, gate, &arrival, error);
	if (err) {
		kill(job->pid, SIGKILL);
		reap_command(job, NULL);
	} else if ((err = run_command(job, gate, &arrival))) {
		pmutab__fail_errno(error, err, "cannot wait for the command");
	} else {
		add_to_lease(job->lease, &job->usage);
		err = read_counters(job, error);
	}
	close(gate);
	pmutab__output_close(job);
	errno = -err;
	return err ? NULL : &job->usage;
}

const struct pmutab_usage *pmutab_job_run(struct pmutab_job *job, struct pmutab_error *error)
{
	return pmutab_job_run_command(job, job->options.argv, error);
}
