// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/run/session.h"
#include "tools/cli/report.h"
#include "tools/common/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define BETWEEN_WORDS " \t\n<>|;&()'\""
#define SHOWN_ERROR_BYTES 1000

/*
 * Keeps our own files from getting the numbers of closed streams, which the command finds closed.
 */
static void reserve_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/", O_PATH | O_CLOEXEC) < 0)
			return;
}

bool session_open_streams(struct session *session, char **commands, bool repeats)
{
	const struct run_options *options = &session->options;
	struct string_list words = { 0 };
	bool opened;

	reserve_streams();
	input_open(&session->input, repeats || options->warmups || options->prepares.count);
	for (; *commands; commands++) {
		strings_add(&words, *commands);
		strings_split(&words, *commands, BETWEEN_WORDS);
	}
	array_for_each(prepare, &options->prepares)
		strings_split(&words, *prepare, BETWEEN_WORDS);
	opened = output_open(&session->output, options->output, words.at);
	strings_free(&words);
	return opened;
}

bool session_hide_output(struct session *session)
{
	session->nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
	/* A command would wait for the answer to a question that nobody sees. */
	if (isatty(STDIN_FILENO))
		dup2(session->nowhere, STDIN_FILENO);
	for (int i = 0; i < 2; i++)
		session->own_streams[i] = fcntl(STDOUT_FILENO + i, F_DUPFD_CLOEXEC, 3);
	session->errors = tmpfile();
	if (session->errors && session->nowhere >= 0 && session->own_streams[0] >= 0 &&
	    session->own_streams[1] >= 0 && !fcntl(fileno(session->errors), F_SETFD, FD_CLOEXEC))
		return true;
	report_error("cannot hide the commands' output: %s", strerror(errno));
	return false;
}

static bool fail(struct session *session, const struct pmutab_error *error)
{
	session->status = report_failure(error);
	if (error->code == -EBUSY)
		fputs("Add --wait to queue for them.\n", stderr);
	return false;
}

static bool plan_counters(struct session *session, const struct pmutab_lease_info *lease)
{
	struct pmutab_counters_options options = { sizeof(options), session->options.events,
						   session->options.metrics,
						   .cpus = lease ? &lease->cpus : NULL };
	struct pmutab_error error;

	if (!options.events && !options.metrics)
		return true;
	if (lease && lease->enforcement != PMUTAB_ENFORCE_AFFINITY)
		options.flags = PMUTAB_COUNTERS_CONFINED;
	session->catalog =
		session->catalog ?: pmutab_catalog_new(pmutab_builtin_tables(), NULL, &error);
	pmutab_counters_free(session->counters);
	session->counters =
		session->catalog ? pmutab_counters_new(session->catalog, &options, &error) : NULL;
	return session->counters || fail(session, &error);
}

static void say_waiting(void *context, const char *reason)
{
	(void)context;
	if (isatty(STDERR_FILENO))
		fprintf(stderr, "pmutab: waiting: %s\n", reason);
}

bool session_take_cpus(struct session *session)
{
	struct run_options *options = &session->options;
	struct pmutab_job_options job = { sizeof(job), options->operands,
					  .flags = PMUTAB_JOB_SUPERVISE |
						   (options->pin ? PMUTAB_JOB_PIN : 0),
					  .timeout_ns = options->timeout * 1e9,
					  .grace_ns = 1 + options->grace * 1e9 };
	const struct pmutab_topology *topology;
	const struct pmutab_lease_info *lease;
	struct pmutab_error error;

	/* A misspelt event should not come to light only after an hour in line. */
	if (options->lease.wait_ms && !plan_counters(session, NULL))
		return false;
	options->lease.waiting = say_waiting;
	session->lease = pmutab_lease_acquire(&options->lease, &error);
	if (!session->lease)
		return fail(session, &error);
	lease = pmutab_lease_info(session->lease);
	topology = pmutab_lease_topology(session->lease);
	alloc_options_warn_if_far(&options->alloc, topology, &lease->cpus);
	conditions_read(&session->conditions, topology, &lease->cpus);
	if (!plan_counters(session, lease))
		return false;
	job.counters = session->counters;
	session->job = pmutab_job_new(session->lease, &job, &error);
	return session->job || fail(session, &error);
}

void session_start_measurement(const struct session *session, struct measurement *measurement,
			       char **command, const char *title)
{
	*measurement = (struct measurement){ .command = command,
					     .title = title,
					     .lease = pmutab_lease_info(session->lease),
					     .conditions = &session->conditions,
					     .repeats = session->options.repeats,
					     .ignores_failure = session->options.ignore_failure };
}

static void redirect(int output, int errors)
{
	dup2(output, STDOUT_FILENO);
	dup2(errors, STDERR_FILENO);
}

static const struct pmutab_usage *run_once(struct session *session, char **command)
{
	int errors = session->errors ? fileno(session->errors) : -1;
	const struct pmutab_usage *usage;
	struct pmutab_error error;

	if (!input_begin(&session->input))
		return NULL;
	if (errors >= 0 && !ftruncate(errors, 0))
		lseek(errors, 0, SEEK_SET);
	if (errors >= 0)
		redirect(session->nowhere, errors);
	usage = pmutab_job_run_command(session->job, command, &error);
	if (errors >= 0)
		redirect(session->own_streams[0], session->own_streams[1]);
	if (usage)
		session->interrupt = usage->interrupt;
	else
		fail(session, &error);
	return input_end(&session->input) ? usage : NULL;
}

const struct pmutab_usage *session_run(struct session *session, const char *prepare, char **command)
{
	const struct pmutab_usage *usage;

	if (!prepare)
		return run_once(session, command);
	usage = run_once(session, (char *[]){ (char *)SHELL, (char *)"-c", (char *)prepare, NULL });
	if (!usage || usage->interrupt)
		return NULL;
	if (usage->stragglers && !session->has_warned)
		report_warning(
			"what the prepare step left running was ended; start a server outside pmutab");
	session->has_warned |= usage->stragglers;
	if (!usage->status && !usage->timed_out)
		return run_once(session, command);
	session_explain(session, "the prepare step", usage);
	session->status = STATUS_REFUSED;
	return NULL;
}

static void show_errors(int errors)
{
	char text[SHOWN_ERROR_BYTES + 1] = "", *rest = text;
	off_t size = lseek(errors, 0, SEEK_END);

	if (pread(errors, text, SHOWN_ERROR_BYTES,
		  size > SHOWN_ERROR_BYTES ? size - SHOWN_ERROR_BYTES : 0) < 0)
		return;
	for (const char *line; (line = strsep(&rest, "\n"));)
		if (*line)
			put_text_line(stderr, "  %s", line);
}

void session_explain(const struct session *session, const char *what,
		     const struct pmutab_usage *usage)
{
	const char *broken = pmutab_lease_info(session->lease)->broken;

	if (usage->exec_errno)
		report_error("cannot run %s: %s", what, strerror(usage->exec_errno));
	else if (usage->timed_out)
		report_error("%s took longer than --timeout", what);
	else if (usage->signal)
		report_error("%s was ended by signal %d (%s)", what, usage->signal,
			     strsignal(usage->signal));
	else if (*broken)
		report_error("the lease was broken: %s", broken);
	else
		report_error("%s exited with status %d", what, usage->status);
	if (session->errors)
		show_errors(fileno(session->errors));
}

void session_release_cpus(struct session *session)
{
	struct pmutab_error error;

	if (session->lease && pmutab_lease_finish(session->lease, &error))
		report_warning("%s; 'pmutab reclaim' tries again", error.message);
}

void session_close(struct session *session)
{
	input_close(&session->input);
	if (session->errors)
		fclose(session->errors);
	pmutab_job_free(session->job);
	pmutab_lease_release(session->lease, NULL);
	pmutab_counters_free(session->counters);
	pmutab_catalog_free(session->catalog);
	run_options_release(&session->options);
}

void die_of(int number)
{
	sigset_t signals;

	prctl(PR_SET_DUMPABLE, 0UL); /* the core that matters is the command's */
	signal(number, SIG_DFL);
	sigemptyset(&signals);
	sigaddset(&signals, number);
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
	raise(number);
}
