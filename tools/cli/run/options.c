// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* From the words of "run" or "compare" to a request for a lease and a measurement. */
#include "tools/cli/run/options.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/report.h"
#include "tools/common/number.h"
#include "tools/common/options.h"

#include <pmutab/job.h>
#include <pmutab/tables.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_THRESHOLD 0.02
#define WAIT_LIMIT_DAYS 49 /* all that 32 bits of milliseconds hold */

static void append_to(void *context, const char *option, const char *value)
{
	char **list = context, *longer = xasprintf("%s%s%s", *list ?: "", *list ? "," : "", value);

	(void)option;
	free(*list);
	*list = longer;
}

static void take_percentage(void *fraction, const char *option, const char *value)
{
	double percent;
	const char *rest = parse_decimal(value, &percent);

	if (!rest || rest[*rest == '%'] || percent >= 100)
		usage_error("%s must be a percentage such as 2%% or 0.5%%, not '%s'", option,
			    value);
	*(double *)fraction = percent / 100;
}

/* Returns the operands. */
static char **parse(struct run_options *options, const struct usage *usage, int argc, char **argv)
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
		{ 0, "pin", NULL, "give each thread a CPU of its own, and set OMP_PLACES",
		  .flag = &options->pin },
		{ 0, "label", "TEXT",
		  "what other users see of the job; by default its program's name",
		  .text = &lease->label },
		{ .help = "What is measured:" },
		{ 'e', "events", "LIST", "count these events, as in 'perf stat'; see 'pmutab list'",
		  .take = append_to, .context = &options->events },
		{ 'M', "metrics", "LIST", "compute these metrics or groups of metrics",
		  .take = append_to, .context = &options->metrics },
		{ .help = "How it is run:" },
		{ 'r', "repeat", "N", "run N times, and report the median and the spread",
		  .count = &options->repeats, .least = 1, .most = REPEAT_LIMIT, .group = FOR_RUN },
		{ 'r', "repeat", "N", "run each command exactly N times",
		  .count = &options->repeats, .least = 1, .most = REPEAT_LIMIT,
		  .group = FOR_COMPARE },
		{ 0, "max-time", "TIME",
		  "stop then, even without an answer; by default 30s, or 8 rounds if longer",
		  .seconds = &options->most_seconds, .group = FOR_COMPARE },
		{ 'P', "parameter", "NAME=VALUES",
		  "put each of 1,2,4 or 1..8 or 0..100..10 in place of {NAME}",
		  .texts = &options->parameters, .group = FOR_COMPARE },
		{ 'w', "warmup", "N", "first run N times without measuring",
		  .count = &options->warmups, .most = REPEAT_LIMIT },
		{ 0, "prepare", "COMMAND",
		  "run this shell command before each run, without measuring it",
		  .texts = &options->prepares },
		{ 0, "timeout", "TIME", "end a run that takes longer, and stop",
		  .seconds = &options->timeout },
		{ 'i', "ignore-failure", NULL,
		  "measure a command that exits with another status than 0",
		  .flag = &options->ignore_failure },
		{ 0, "grace", "TIME",
		  "how long what outlives the command may run on; by default 5s",
		  .seconds = &options->grace },
		{ 0, "show-output", NULL, "do not hide what the commands print",
		  .flag = &options->show_output, .group = FOR_COMPARE },
		{ .help = "The report:" },
		{ 0, "threshold", "PERCENT",
		  "a difference that is surely smaller is 'same'; by default 2%",
		  .take = take_percentage, .context = &options->threshold, .group = FOR_COMPARE },
		{ 0, "json", NULL, "report as JSON", .flag = &options->json },
		{ 0, "csv", NULL, "report as CSV", .flag = &options->csv, .group = FOR_COMPARE },
		{ 0, "markdown", NULL, "report as Markdown", .flag = &options->markdown,
		  .group = FOR_COMPARE },
		{ 'o', "output", "FILE", "report to FILE; '-' is standard output",
		  .text = &options->output },
		{ 0 },
	};

	options->grace = PMUTAB_DEFAULT_GRACE_NS / 1e9;
	return options_parse(usage, rows, argc, argv);
}

/* A word that is no program may be a whole command line in quotes, or NAME=SECRET. */
static char *name_program(const char *word)
{
	char *path = xstrndup(word, access(word, X_OK) ? strcspn(word, " \t\n=") : strlen(word));
	char *name = xstrdup(basename(path));

	free(path);
	return name;
}

void run_options_parse(struct run_options *options, const struct usage *usage, int argc,
		       char **argv)
{
	double seconds;

	*options = (struct run_options){ .lease.size = sizeof(options->lease),
					 .alloc.request.count = 1,
					 .most_seconds = -1,
					 .threshold = DEFAULT_THRESHOLD };
	options->operands = parse(options, usage, argc, argv);
	if (!*options->operands)
		usage_error("expected COMMAND");
	options->program = name_program(*options->operands);
	if (options->lease.wait_ms == UINT32_MAX && parse_time(*options->operands, &seconds))
		usage_error("a time-out is written --wait=%s", *options->operands);
	if (options->json + options->csv + options->markdown > 1)
		usage_error("--json, --csv and --markdown exclude each other");
	alloc_options_finish(&options->alloc, NULL);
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
	strings_free(&options->prepares);
	strings_free(&options->parameters);
	free(options->program);
}
