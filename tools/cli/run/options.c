// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* From the words of "run" to a request for a lease and a measurement. */
#include "tools/cli/run/options.h"
#include "tools/cli/memory.h"
#include "tools/cli/options.h"
#include "tools/cli/report.h"
#include "tools/lib/base/number.h"

#include <ctype.h>
#include <errno.h>
#include <pmutab/tables.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REPEAT_LIMIT 1000000
#define WAIT_LIMIT_DAYS 49 /* all that 32 bits of milliseconds hold */

static const char help[] =
	"usage: pmutab run [-n N] [OPTION...] [--] COMMAND [ARGUMENT...]\n"
	"\n"
	"Leases N CPUs, runs the command on them, reports on standard error, and gives them back.\n"
	"The command gets PMUTAB_CPUS.\n"
	"\n"
	"Which CPUs:\n"
	"  -n N              how many; by default 1\n" ALLOC_OPTIONS_HELP
	"  --queue NAME      take them from a queue of the configuration file\n"
	"  --wait[=TIME]     wait in line if others hold them: for ever, or for 90s, 10m, ...\n"
	"\n"
	"How they are held:\n"
	"  --enforce LEVEL   affinity, cpuset or partition; by default a cpuset if possible\n"
	"  --quiet-neighbours core|cache\n"
	"                    also hold the rest of their cores or caches, idle\n"
	"\n"
	"What is measured:\n"
	"  -e, --events LIST   count these events, as in 'perf stat'; see 'pmutab list'\n"
	"  -M, --metrics LIST  compute these metrics or groups of metrics\n"
	"  -r, --repeat N      run N times, and report the median and the spread\n"
	"  --json              report as JSON\n"
	"  -o, --output FILE   report to FILE; '-' is standard output\n"
	"\n"
	"Exit status: the command's own, or 125 for wrong usage and pmutab's other failures.\n";

enum {
	QUEUE = 256,
	WAIT,
	ENFORCE,
	QUIET,
	JSON
};

static const struct option long_options[] = {
	ALLOC_LONG_OPTIONS,
	{ "queue", required_argument, NULL, QUEUE },
	{ "wait", optional_argument, NULL, WAIT },
	{ "enforce", required_argument, NULL, ENFORCE },
	{ "quiet-neighbours", required_argument, NULL, QUIET },
	{ "quiet-neighbors", required_argument, NULL, QUIET },
	{ "events", required_argument, NULL, 'e' },
	{ "metrics", required_argument, NULL, 'M' },
	{ "repeat", required_argument, NULL, 'r' },
	{ "json", no_argument, NULL, JSON },
	{ "output", required_argument, NULL, 'o' },
	{ "help", no_argument, NULL, 'h' },
	{ 0 },
};

static int take_wait(struct pmutab_lease_options *lease)
{
	lease->wait_ms = PMUTAB_WAIT_FOREVER;
	return optarg ? take_time("--wait", optarg, 0, WAIT_LIMIT_DAYS, &lease->wait_ms) : 0;
}

static int take_enforcement(struct pmutab_lease_options *lease)
{
	const char *name;

	for (int level = PMUTAB_ENFORCE_AFFINITY; (name = pmutab_enforcement_name(level));
	     level++) {
		lease->enforcement = level;
		if (!strcmp(name, optarg))
			return 0;
	}
	return report_usage("--enforce must be affinity, cpuset or partition, not '%s'", optarg);
}

static int take_quiet(struct pmutab_lease_options *lease)
{
	if (strcmp(optarg, "core") && strcmp(optarg, "cache"))
		return report_usage("--quiet-neighbours must be core or cache, not '%s'", optarg);
	lease->quiet = strcmp(optarg, "core") ? PMUTAB_QUIET_CACHE : PMUTAB_QUIET_CORE;
	return 0;
}

static int append_to(char **list)
{
	char *longer;

	must(asprintf(&longer, "%s%s%s", *list ?: "", *list ? "," : "", optarg) < 0 ? -ENOMEM : 0);
	free(*list);
	*list = longer;
	return 0;
}

static int take_option(struct run_options *options, int option, char **argv)
{
	switch (option) {
	case 'n':
		return alloc_options_count(&options->alloc, "-n", optarg);
	case QUEUE:
		options->lease.queue = optarg;
		return 0;
	case WAIT:
		return take_wait(&options->lease);
	case ENFORCE:
		return take_enforcement(&options->lease);
	case QUIET:
		return take_quiet(&options->lease);
	case 'e':
		return append_to(&options->events);
	case 'M':
		return append_to(&options->metrics);
	case 'r':
		return take_count("--repeat", optarg, REPEAT_LIMIT, &options->repeats);
	case JSON:
		options->json = true;
		return 0;
	case 'o':
		options->output = optarg;
		return 0;
	default:
		return alloc_options_take(&options->alloc, option, argv);
	}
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

int run_options_parse(struct run_options *options, int argc, char **argv)
{
	bool follows_wait = false;
	double seconds;
	int option;

	*options = (struct run_options){ .lease.size = sizeof(options->lease), .repeats = 1 };
	alloc_options_init(&options->alloc);
	options->alloc.request.count = 1;
	while ((option = getopt_long(argc, argv, "+:n:e:M:r:o:h", long_options, NULL)) != -1) {
		if (option == 'h')
			return fputs(help, stdout) < 0;
		if (take_option(options, option, argv))
			return STATUS_RUN_FAILED;
		follows_wait = option == WAIT && !optarg;
	}
	if (optind == argc) {
		report_usage("expected COMMAND");
		return STATUS_RUN_FAILED;
	}
	if (follows_wait && strcmp(argv[optind - 1], "--") &&
	    pmutab__parse_time(argv[optind], &seconds)) {
		report_usage("a time-out is written --wait=%s", argv[optind]);
		return STATUS_RUN_FAILED;
	}
	options->command = argv + optind;
	options->lease.label = options->label = join_words(options->command);
	options->lease.request = &options->alloc.request;
	options->lease.tables = pmutab_builtin_tables();
	return -1;
}

void run_options_release(struct run_options *options)
{
	alloc_options_release(&options->alloc);
	free(options->events);
	free(options->metrics);
	free(options->label);
}
