// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab run: leases CPUs, runs a command on them, gives them back, and reports. */
#include "tools/cli/commands.h"
#include "tools/cli/run/progress.h"
#include "tools/cli/run/session.h"

#include <ctype.h>
#include <signal.h>
#include <string.h>

static const struct usage help = {
	.synopsis = "[-n N] [OPTION...] [--] COMMAND [ARGUMENT...]",
	.about =
		"Leases N CPUs, runs the command on them, reports on standard error, and gives them back.\n"
		"The command gets PMUTAB_CPUS.",
	.statuses =
		"the command's own, 124 after --timeout, or 125 for wrong usage and other failures.",
	.takes_command = true,
	.groups = FOR_RUN,
};

static void put_word(FILE *out, const char *word)
{
	bool is_plain = *word;

	for (const char *at = word; *at; at++)
		is_plain &=
			isalnum((unsigned char)*at) || strchr("%+,-./:=@_", *at) || (*at & 0x80);
	if (is_plain) {
		fputs(word, out);
		return;
	}
	fputc('\'', out);
	for (; *word; word++) {
		if (*word == '\'')
			fputs("'\\'", out);
		fputc(isspace((unsigned char)*word) ? ' ' : *word, out);
	}
	fputc('\'', out);
}

static char *join_words(char **words)
{
	char *text = NULL;
	size_t size;
	FILE *out = must_have(open_memstream(&text, &size));

	for (char **word = words; *word; word++) {
		if (word > words)
			fputc(' ', out);
		put_word(out, *word);
	}
	fclose(out);
	return must_have(text);
}

/* Returns false after a failure of our own. A command that fails is in the measurement. */
static bool repeat(struct session *session, struct measurement *measurement)
{
	const struct run_options *options = &session->options;
	const char *prepare = options->prepares.count ? options->prepares.at[0] : NULL;
	unsigned int total = options->warmups + options->repeats;
	const struct pmutab_usage *usage = NULL;
	struct progress progress;

	progress_start(&progress, total > 1);
	for (unsigned int done = 0; done < total; done++) {
		progress_count(&progress, "run", done, total);
		usage = session_run(session, prepare, measurement->command);
		if (!usage)
			break;
		if (done >= options->warmups)
			measurement_add(measurement, usage, session->counters);
		if (measurement_must_stop(measurement, usage)) {
			measurement->last = *usage;
			break;
		}
	}
	progress_end(&progress);
	return usage;
}

/* Returns whether there was anything to report. */
static bool report(struct session *session, const struct measurement *measurement)
{
	const struct pmutab_usage *last = &measurement->last;
	static char buffer[BUFSIZ];

	if (last->exec_errno)
		session_explain(session, measurement->command[0], last);
	else if (!measurement->runs && !last->interrupt && (last->status || last->timed_out))
		session_explain(session, "a warm-up run", last);
	if (!measurement->runs || (last->exec_errno && !measurement->last_left_out))
		return false;
	/* In one piece, if several runs share it. */
	if (session->output.stream == stderr)
		setvbuf(stderr, buffer, _IOFBF, sizeof(buffer));
	(session->options.json ? measurement_print_json
			       : measurement_print_text)(measurement, session->output.stream);
	return true;
}

static int exit_status(const struct session *session, const struct measurement *measurement)
{
	const struct pmutab_usage *last = &measurement->last;
	int status = measurement->ignores_failure && !last->exec_errno ? 0 : last->status;
	int number = last->signal;

	if (last->timed_out)
		return STATUS_TIMED_OUT;
	/* Runs that were never made are no success, even if the last one took the signal well. */
	if (!status && !number && measurement->runs < measurement->repeats) {
		number = session->interrupt;
		if (!number)
			return STATUS_RUN_FAILED;
	}
	if (number)
		die_of(number);
	return number ? 128 + number : status;
}

static int run_measured(struct session *session)
{
	char *title = join_words(session->options.operands);
	bool succeeded = session_take_cpus(session);
	struct measurement measurement = { 0 };
	int status = STATUS_RUN_FAILED;

	if (succeeded) {
		session_start_measurement(session, &measurement, session->options.operands, title);
		succeeded = repeat(session, &measurement) || session->interrupt;
	}
	session_release_cpus(session);
	/* A reader that has gone must not replace the command's status by SIGPIPE. */
	signal(SIGPIPE, SIG_IGN);
	if (output_close(&session->output, report(session, &measurement)) && succeeded)
		status = exit_status(session, &measurement);
	measurement_release(&measurement);
	free(title);
	return status;
}

int cmd_run(int argc, char **argv)
{
	struct session session = { 0 };
	struct run_options *options = &session.options;
	int status = STATUS_RUN_FAILED;

	this_program.usage_status = STATUS_RUN_FAILED;
	run_options_parse(options, &help, argc, argv);
	if (options->prepares.count > 1)
		usage_error("--prepare is given twice; join the steps with &&");
	options->repeats = options->repeats ?: 1;
	if (session_open_streams(&session, options->operands, options->repeats > 1))
		status = run_measured(&session);
	session_close(&session);
	return status;
}
