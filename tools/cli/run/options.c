// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* From the words of "run" to a request for a lease and a measurement. */
#include "tools/cli/run/options.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/report.h"
#include "tools/common/number.h"
#include "tools/common/options.h"

#include <ctype.h>
#include <pmutab/job.h>
#include <pmutab/tables.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REPEAT_LIMIT 1000000
#define WAIT_LIMIT_DAYS 49 /* all that 32 bits of milliseconds hold */

static const struct usage usage = {
	.synopsis = "[-n N] [OPTION...] [--] COMMAND [ARGUMENT...]",
	.about =
		"Leases N CPUs, runs the command on them, reports on standard error, and gives them back.\n"
		"The command gets PMUTAB_CPUS.",
	.statuses = "the command's own, or 125 for wrong usage and pmutab's other failures.",
	.takes_command = true,
};

static void append_to(void *context, const char *option, const char *value)
{
	char **list = context, *longer = xasprintf("%s%s%s", *list ?: "", *list ? "," : "", value);

	(void)option;
	free(*list);
	*list = longer;
}

/* Returns the command. */
static char **parse(struct run_options *options, int argc, char **argv)
{
	struct pmutab_lease_options *lease = &options->lease;
	const struct option_row rows[] = {
		{ .help = "Which CPUs:" },
		{ 'n', NULL, "N", "how many; by default 1", .count = &options->alloc.request.count,
		  .least = 1, .most = PMUTAB_CPU_LIMIT },
		ALLOC_OPTIONS(&options->alloc),
		{ 0, "queue", "NAME", "take them from a queue of the configuration file",
		  .text = &lease->queue },
		{ 0, "wait", "[=TIME]",
		  "wait in line if others hold them: for ever, or for 90s, 10m, ...",
		  .ms = &lease->wait_ms, .most = WAIT_LIMIT_DAYS },
		{ .help = "How they are held:" },
		{ 0, "enforce", "LEVEL",
		  "affinity, cpuset or partition; by default a cpuset if possible",
		  .choice = (int *)&lease->enforcement, .words = "affinity cpuset partition",
		  .least = PMUTAB_ENFORCE_AFFINITY },
		{ 0, "quiet-neighbours", "WHAT", "core or cache: also hold the rest of those, idle",
		  .choice = (int *)&lease->quiet, .words = "core cache",
		  .least = PMUTAB_QUIET_CORE },
		{ 0, "bind-memory", NULL,
		  "take memory from the CPUs' nodes alone, even if they are full",
		  .flag = &options->bind_memory },
		{ 0, "label", "TEXT",
		  "what other users see of the job; by default its program's name",
		  .text = &lease->label },
		{ .help = "What is measured:" },
		{ 'e', "events", "LIST", "count these events, as in 'perf stat'; see 'pmutab list'",
		  .take = append_to, .context = &options->events },
		{ 'M', "metrics", "LIST", "compute these metrics or groups of metrics",
		  .take = append_to, .context = &options->metrics },
		{ 'r', "repeat", "N", "run N times, and report the median and the spread",
		  .count = &options->repeats, .least = 1, .most = REPEAT_LIMIT },
		{ 0, "grace", "TIME",
		  "how long what outlives the command may run on; by default 5s",
		  .seconds = &options->grace },
		{ 0, "json", NULL, "report as JSON", .flag = &options->json },
		{ 'o', "output", "FILE", "report to FILE; '-' is standard output",
		  .text = &options->output },
		{ 0 },
	};

	options->grace = PMUTAB_DEFAULT_GRACE_NS / 1e9;
	return options_parse(&usage, rows, argc, argv);
}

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

/* A word that is no program may be a whole command line in quotes, or NAME=SECRET. */
static char *name_program(const char *word)
{
	char *path = xstrndup(word, access(word, X_OK) ? strcspn(word, " \t\n=") : strlen(word));
	char *name = xstrdup(basename(path));

	free(path);
	return name;
}

void run_options_parse(struct run_options *options, int argc, char **argv)
{
	double seconds;

	*options = (struct run_options){ .lease.size = sizeof(options->lease),
					 .alloc.request.count = 1,
					 .repeats = 1 };
	this_program.usage_status = STATUS_RUN_FAILED;
	options->command = parse(options, argc, argv);
	if (!*options->command)
		usage_error("expected COMMAND");
	options->program = name_program(*options->command);
	if (!strcmp(options->command[-1], "--wait") && parse_time(*options->command, &seconds))
		usage_error("a time-out is written --wait=%s", *options->command);
	alloc_options_finish(&options->alloc);
	options->title = join_words(options->command);
	options->lease.label = options->lease.label ?: options->program;
	options->lease.flags = options->bind_memory ? PMUTAB_LEASE_BIND_MEMORY : 0;
	options->lease.request = &options->alloc.request;
	options->lease.tables = pmutab_builtin_tables();
}

void run_options_release(struct run_options *options)
{
	alloc_options_release(&options->alloc);
	free(options->events);
	free(options->metrics);
	free(options->title);
	free(options->program);
}
