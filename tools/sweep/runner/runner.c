// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Carries out one run: leases CPUs, checks the commit out, runs the task and writes the result.
 *
 * The job's keys are version, repository, checkout, store, host, commit, task, command, errors,
 * cpus, timeout, grace, time, incremental, enforce, kind and killed-before; "output" for each path
 * to keep; and "from" for each run that this one needs, followed by "take" for each of its outputs.
 */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <pmutab/job.h>
#include <pmutab/tables.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/process.h"
#include "tools/sweep/base/file.h"
#include "tools/sweep/base/record.h"
#include "tools/sweep/runner/transcript.h"
#include "tools/sweep/runner/worktree.h"

/* A task that fails may have cleaned up, so its own word of a full disk counts with more room left.
 */
#define FULL_DISK_BYTES (1 << 20)
#define NEARLY_FULL_DISK_BYTES (1 << 30)

struct runner {
	const char *folder;
	struct buffer job;
	struct transcript transcript;
	struct pmutab_job *task;
	struct pmutab_lease *lease;
	struct worktree worktree;
	struct result result;
};

static const char *job_value(const struct runner *runner, const char *key)
{
	return record_get(&runner->job, key);
}

static void note(const struct runner *runner, const char *text)
{
	dprintf(runner->transcript.log, "[pmutab-sweep: %s]\n", text);
}

static void note_wait(void *runner, const char *reason)
{
	note(runner, reason);
}

static char *lease_cpus(struct runner *runner)
{
	struct pmutab_request request = {
		.size = sizeof(request),
		.count = strtoul(job_value(runner, "cpus"), NULL, 10),
		.kind = *job_value(runner, "kind") ? job_value(runner, "kind") : NULL,
	};
	struct pmutab_lease_options options = {
		.size = sizeof(options),
		.request = &request,
		.enforcement = strtol(job_value(runner, "enforce"), NULL, 10),
		.wait_ms = PMUTAB_WAIT_FOREVER,
		.waiting = note_wait,
		.context = runner,
		.tables = pmutab_builtin_tables(),
	};
	struct pmutab_error error;
	char label[200];
	int status;

	if (!*job_value(runner, "enforce"))
		return NULL;
	snprintf(label, sizeof(label), "sweep %.12s %s", job_value(runner, "commit"),
		 job_value(runner, "task"));
	options.label = label;
	runner->lease = pmutab_lease_acquire(&options, &error);
	if (!runner->lease)
		return xasprintf("cannot lease CPUs: %s", error.message);
	/* The checkout runs inside too, so that it disturbs no other slot's benchmark. */
	status = pmutab_lease_enter(runner->lease);
	if (status)
		return xasprintf("cannot move to the leased CPUs: %s", strerror(-status));
	for (const char *const *setting = pmutab_lease_environment(runner->lease); *setting;
	     setting++) {
		char *name = xstrndup(*setting, strcspn(*setting, "="));

		setenv(name, *setting + strlen(name) + 1, 1);
		free(name);
	}
	return NULL;
}

/* The task's own outputs go first: one that an earlier run left must not pass for this one's. */
static char *take_outputs(const struct runner *runner)
{
	const char *from = "";
	char *error = NULL;

	for (const char *key = NULL, *value = NULL;
	     runner->worktree.incremental && !error && record_next(&runner->job, &key, &value);)
		if (!strcmp(key, "output"))
			error = command_try(ARGV(GIT_IN(runner->worktree.tree),
						 "--literal-pathspecs", "clean", "-ffdqx", "--",
						 value));
	for (const char *key = NULL, *value = NULL;
	     !error && record_next(&runner->job, &key, &value);) {
		if (!strcmp(key, "from"))
			from = value;
		else if (!strcmp(key, "take"))
			error = copy_path(from, runner->worktree.tree, value);
	}
	return error;
}

/* Lets a task call pmutab though it is not installed. */
static void extend_path(void)
{
	char *program = realpath("/proc/self/exe", NULL), *path;

	if (program && getenv("PATH") && !strchr(program, ':')) {
		path = xasprintf("%s:%.*s", getenv("PATH"), (int)(strrchr(program, '/') - program),
				 program);
		setenv("PATH", path, 1);
		free(path);
	}
	free(program);
}

static char *prepare(struct runner *runner)
{
	/* A sweep started from a git hook has these aimed at the user's checkout. */
	static const char *const inherited[] = { "GIT_DIR",	   "GIT_WORK_TREE",
						 "GIT_INDEX_FILE", "GIT_COMMON_DIR",
						 "GIT_PREFIX",	   "GIT_IMPLICIT_WORK_TREE" };
	struct origin origin = { job_value(runner, "repository"), job_value(runner, "checkout"),
				 job_value(runner, "store") };
	char *error;

	for (size_t i = 0; i < ARRAY_SIZE(inherited); i++)
		unsetenv(inherited[i]);
	if (strcmp(job_value(runner, "version"), JOB_VERSION))
		return xstrdup("the job was written by another release of pmutab-sweep");
	error = lease_cpus(runner);
	if (!error)
		error = worktree_claim(&runner->worktree, &origin, job_value(runner, "host"),
				       *job_value(runner, "incremental"));
	setenv(RUN_VARIABLE, runner->folder, 1);
	if (!error)
		error = worktree_check_out(&runner->worktree, &origin, job_value(runner, "commit"));
	if (error)
		return error;
	if (runner->worktree.missing)
		note(runner, runner->worktree.missing);
	extend_path();
	setenv("PWD", runner->worktree.tree, 1);
	setenv("PMUTAB_SWEEP_COMMIT", job_value(runner, "commit"), 1);
	setenv("PMUTAB_SWEEP_TASK", job_value(runner, "task"), 1);
	return take_outputs(runner);
}

/* An output that was not made fails the task; one that cannot be copied loses the run. */
static char *keep_outputs(struct runner *runner)
{
	char *store = xasprintf("%s/" RUN_OUTPUTS, runner->folder), *error = NULL;

	for (const char *key = NULL, *value = NULL;
	     !error && record_next(&runner->job, &key, &value);) {
		char *text;

		if (strcmp(key, "output"))
			continue;
		text = xasprintf("%s/%s", runner->worktree.tree, value);
		if (path_exists(text)) {
			error = copy_path(runner->worktree.tree, store, value);
		} else {
			free(text);
			text = xasprintf("error: the task did not make its output '%s'", value);
			output_add_error(runner->transcript.output, text);
			note(runner, text);
			runner->result.status = 1;
		}
		free(text);
	}
	free(store);
	return error;
}

/* Returns the cause if how the task ended says nothing of the commit. */
static char *find_loss(struct runner *runner, const struct pmutab_usage *usage, const char *failure)
{
	struct pmutab_error error;

	if (runner->lease && pmutab_lease_check(runner->lease, &error))
		return xasprintf("it lost its CPUs: %s", error.message);
	if (!usage || usage->exec_errno)
		return xasprintf("cannot start the task: %s",
				 usage ? strerror(usage->exec_errno) : failure);
	if (!usage->interrupt)
		return NULL;
	runner->result.worker_at_fault = false;
	return xstrdup("its runner was told to stop");
}

/* One kill may be anybody's doing, and is a lost run. A second at the same commit is the task's. */
static char *judge_kill(struct runner *runner)
{
	int signal = runner->result.status - 128;
	char *text = xasprintf("the task was killed by signal %d%s", signal,
			       signal == SIGKILL ? ", perhaps for want of memory" : "");

	runner->result.worker_at_fault = false;
	if (!*job_value(runner, "killed-before"))
		return text;
	output_add_error(runner->transcript.output, text);
	note(runner, text);
	free(text);
	return NULL;
}

/* Returns the cause if a failure may well be none of the commit's doing. */
static char *find_excuse(struct runner *runner)
{
	const char *const folders[] = { runner->worktree.tree, getenv("TMPDIR") ?: "/tmp" };
	uint64_t least =
		runner->transcript.tells_of_full_disk ? NEARLY_FULL_DISK_BYTES : FULL_DISK_BYTES;

	if (runner->transcript.tells_of_quota)
		return xstrdup("the disk quota is used up");
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		if (is_short_of_room(folders[i], least))
			return xasprintf("the disk of %s is full", folders[i]);
	if (!runner->worktree.missing)
		return NULL;
	runner->result.worker_at_fault = false;
	return xstrdup(runner->worktree.missing);
}

/* A figure of that name from the task itself is not to be mixed with the wall time. */
static void add_wall_time(struct result *result)
{
	array_for_each(reading, &result->readings)
		if (!strcmp(reading->name, "time"))
			return;
	*array_push(&result->readings) =
		(struct reading){ xstrdup("time"), xstrdup("s"), false, result->seconds };
}

/* The job lasts until the result is written, and holds signals back until then. */
static const struct pmutab_usage *run_shell(struct runner *runner, struct pmutab_error *error)
{
	const char *argv[] = { "/bin/sh", "-c", "--", job_value(runner, "command"), NULL };
	struct pmutab_job_options options = {
		.size = sizeof(options),
		.argv = (char *const *)argv,
		.flags = PMUTAB_JOB_SUPERVISE | PMUTAB_JOB_DETACH,
		.directory = runner->worktree.tree,
		.output = transcript_take,
		.context = &runner->transcript,
		.grace_ns = 1 + 1e9 * strtod(job_value(runner, "grace"), NULL),
		.timeout_ns = fmin(ceil(1e9 * strtod(job_value(runner, "timeout"), NULL)), 1e18),
	};

	runner->task = pmutab_job_new(runner->lease, &options, error);
	return runner->task ? pmutab_job_run(runner->task, error) : NULL;
}

static char *run_task(struct runner *runner)
{
	struct result *result = &runner->result;
	const struct pmutab_usage *usage;
	struct pmutab_error error;
	char *loss;

	runner->transcript.output = output_new(job_value(runner, "errors"), runner->worktree.tree);
	usage = run_shell(runner, &error);
	loss = find_loss(runner, usage, error.message);
	if (usage)
		result->seconds = fmax(0, usage->wall_ns / 1e9 - runner->transcript.seconds);
	transcript_finish(&runner->transcript);
	if (usage && !loss) {
		result->status = usage->timed_out ? STATUS_TIMED_OUT : usage->status;
		if (usage->timed_out)
			note(runner, "timed out");
		if (status_is_kill(result->status))
			loss = judge_kill(runner);
		else if (!result->status)
			loss = keep_outputs(runner);
	}
	output_finish(runner->transcript.output, result);
	if (!loss && result->state != RUN_PASSED)
		loss = find_excuse(runner);
	if (*job_value(runner, "time"))
		add_wall_time(result);
	/* A pass may do without a submodule, but what it measured may have been changed by that. */
	if (!loss && result->readings.count && runner->worktree.missing) {
		result->worker_at_fault = false;
		loss = xstrdup(runner->worktree.missing);
	}
	return loss;
}

int runner_main(const char *folder)
{
	struct runner runner = { .folder = folder, .result.worker_at_fault = true };
	char *job = xasprintf("%s/" RUN_JOB, folder), *log = xasprintf("%s/" RUN_LOG, folder);
	char *loss;

	runner.transcript.log = open(log, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	if (runner.transcript.log < 0 || !file_read(job, &runner.job))
		fatal("cannot use the run in %s: %s", folder, strerror(errno));
	loss = prepare(&runner);
	if (!loss)
		loss = run_task(&runner);
	if (loss) {
		note(&runner, loss);
		free(runner.result.message);
		runner.result.message = loss;
		runner.result.state = RUN_LOST;
	}
	worktree_release(&runner.worktree);
	if (!result_write(&runner.result, folder))
		fatal("cannot write the result in %s: %s", folder, strerror(errno));

	pmutab_lease_release(runner.lease, NULL);
	pmutab_job_free(runner.task);
	result_free(&runner.result);
	free(runner.job.data);
	free(job);
	free(log);
	return 0;
}
