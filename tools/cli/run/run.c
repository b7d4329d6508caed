// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab run: leases CPUs, runs a command on them, gives them back, and reports. */
#include "tools/cli/commands.h"
#include "tools/cli/report.h"
#include "tools/cli/run/input.h"
#include "tools/cli/run/measurement.h"
#include "tools/cli/run/options.h"
#include "tools/cli/run/output.h"
#include "tools/cli/run/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

struct run {
	struct run_options options;
	struct input input;
	struct output output;
	struct pmutab_catalog *catalog;
	struct pmutab_counters *counters;
	struct pmutab_lease *lease;
	struct pmutab_job *job;
	struct measurement measurement;
	struct pmutab_error error;
};

static bool plan_counters(struct run *run, const struct pmutab_lease_info *lease)
{
	struct pmutab_counters_options options = { sizeof(options), run->options.events,
						   run->options.metrics,
						   .cpus = lease ? &lease->cpus : NULL };

	if (!options.events && !options.metrics)
		return true;
	if (lease && lease->enforcement != PMUTAB_ENFORCE_AFFINITY)
		options.flags = PMUTAB_COUNTERS_CONFINED;
	run->catalog =
		run->catalog ?: pmutab_catalog_new(pmutab_builtin_tables(), NULL, &run->error);
	pmutab_counters_free(run->counters);
	run->counters =
		run->catalog ? pmutab_counters_new(run->catalog, &options, &run->error) : NULL;
	return run->counters;
}

static void say_waiting(void *context, const char *reason)
{
	(void)context;
	if (isatty(STDERR_FILENO))
		fprintf(stderr, "pmutab: waiting: %s\n", reason);
}

static bool prepare(struct run *run)
{
	struct pmutab_job_options job = { sizeof(job), run->options.command,
					  .flags = PMUTAB_JOB_SUPERVISE,
					  .grace_ns = 1 + run->options.grace * 1e9 };

	/* A misspelt event should not come to light only after an hour in line. */
	if (run->options.lease.wait_ms && !plan_counters(run, NULL))
		return false;
	run->options.lease.waiting = say_waiting;
	run->lease = pmutab_lease_acquire(&run->options.lease, &run->error);
	if (!run->lease || !plan_counters(run, pmutab_lease_info(run->lease)))
		return false;
	job.counters = run->counters;
	run->job = pmutab_job_new(run->lease, &job, &run->error);
	return run->job;
}

/* A failure of the input is reported here, and leaves the error empty. */
static const struct pmutab_usage *run_once(struct run *run)
{
	const struct pmutab_usage *usage;

	if (!input_begin(&run->input))
		return NULL;
	usage = pmutab_job_run(run->job, &run->error);
	return input_end(&run->input) ? usage : NULL;
}

static bool repeat(struct run *run)
{
	struct measurement *measurement = &run->measurement;
	const struct pmutab_usage *usage = NULL;
	struct progress progress;

	measurement->command = run->options.command;
	measurement->title = run->options.title;
	measurement->repeats = run->options.repeats;
	measurement->lease = pmutab_lease_info(run->lease);
	progress_start(&progress, measurement->repeats);
	for (unsigned int done = 0; done < measurement->repeats; done++) {
		progress_show(&progress, done);
		usage = run_once(run);
		if (!usage)
			break;
		measurement_add(measurement, usage, run->counters);
		if (usage->status || usage->interrupt || *measurement->lease->broken)
			break;
	}
	progress_end(&progress);
	return usage;
}

/* The CPUs go back before the report is written, which may block. */
static void release(struct run *run)
{
	struct pmutab_error error;

	if (run->lease && pmutab_lease_finish(run->lease, &error))
		report_warning("%s; 'pmutab reclaim' tries again", error.message);
}

/* Returns whether there was anything to report. */
static bool report(struct run *run)
{
	const struct measurement *measurement = &run->measurement;
	int exec_errno = measurement->last.exec_errno;
	static char buffer[BUFSIZ];

	if (exec_errno)
		report_error("cannot run %s: %s", measurement->command[0], strerror(exec_errno));
	if (!measurement->runs || (exec_errno && !measurement->last_left_out))
		return false;
	/* In one piece, if several runs share it. */
	if (run->output.stream == stderr)
		setvbuf(stderr, buffer, _IOFBF, sizeof(buffer));
	(run->options.json ? measurement_print_json : measurement_print_text)(measurement,
									      run->output.stream);
	return true;
}

/*
 * A shell stops its script at Ctrl-C only if the program died of it, and not for a status of 130.
 */
static void die_of(int number)
{
	sigset_t signals;

	prctl(PR_SET_DUMPABLE, 0UL); /* the core that matters is the command's */
	signal(number, SIG_DFL);
	sigemptyset(&signals);
	sigaddset(&signals, number);
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
	raise(number);
}

static int run_measured(struct run *run)
{
	const struct measurement *measurement = &run->measurement;
	bool succeeded = prepare(run) && repeat(run);
	int number = measurement->last.signal;

	release(run);
	if (!succeeded && run->error.code) {
		report_failure(&run->error);
		if (run->error.code == -EBUSY)
			fputs("Add --wait to queue for them.\n", stderr);
	}
	/* A reader that has gone must not replace the command's status by SIGPIPE. */
	signal(SIGPIPE, SIG_IGN);
	if (!output_close(&run->output, report(run)) || !succeeded)
		return STATUS_RUN_FAILED;
	/* Runs that were never made are no success, even if the last one took the signal well. */
	if (!measurement->last.status && measurement->runs < measurement->repeats) {
		number = measurement->last.interrupt;
		if (!number)
			return STATUS_RUN_FAILED;
	}
	if (number)
		die_of(number);
	return number ? 128 + number : measurement->last.status;
}

/*
 * Keeps our own files from getting the numbers of closed streams, which the command finds closed.
 */
static void reserve_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/", O_PATH | O_CLOEXEC) < 0)
			return;
}

int cmd_run(int argc, char **argv)
{
	struct run run = { 0 };
	int status;

	run_options_parse(&run.options, argc, argv);
	reserve_streams();
	input_open(&run.input, run.options.repeats);
	status = output_open(&run.output, run.options.output, run.options.command)
			 ? run_measured(&run)
			 : STATUS_RUN_FAILED;
	input_close(&run.input);
	measurement_release(&run.measurement);
	pmutab_job_free(run.job);
	pmutab_lease_release(run.lease, NULL);
	pmutab_counters_free(run.counters);
	pmutab_catalog_free(run.catalog);
	run_options_release(&run.options);
	return status;
}
