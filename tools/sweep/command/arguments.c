// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The options: one row each, which drives parsing and help alike. */
#include <getopt.h>
#include <pmutab/lease.h>
#include <stddef.h>
#include <string.h>

#include "tools/lib/base/command-line.h"
#include "tools/lib/base/number.h"
#include "tools/sweep/base/record.h"
#include "tools/sweep/command/command.h"

#define FIRST_LONG_CODE 256
#define MAX_JOBS 4096

enum kind {
	KIND_FLAG,
	KIND_TEXT,
	KIND_TEXTS,
	KIND_COUNT,
	KIND_DURATION,
	KIND_FRACTION,
	KIND_ENFORCEMENT,
	KIND_TASK_KEY, /* sets the key of the same name for -x */
};

struct row {
	unsigned int group;
	char letter;
	const char *name, *value;
	enum kind kind;
	size_t field;
	const char *help;
	unsigned int least, most;
};

#define FIELD(name) offsetof(struct arguments, name)

/* clang-format off */
static const struct row rows[] = {
	{ OPTIONS_TASK, 'x', "command", "COMMAND", KIND_TASK_KEY,
	  .help = "sweep this shell command, not the tasks of " TASKFILE_NAME },
	{ OPTIONS_TASK, 0, "name", "NAME", KIND_TASK_KEY, .help = "with -x: the task's name" },
	{ OPTIONS_TASK, 'n', "cpus", "N", KIND_TASK_KEY, .help = "with -x: CPUs for each run (1)" },
	{ OPTIONS_TASK, 0, "input", "PATH", KIND_TASK_KEY,
	  .help = "with -x: only such paths affect the result" },
	{ OPTIONS_TASK, 0, "timeout", "TIME", KIND_TASK_KEY,
	  .help = "with -x: fail a run after 90s, 10m, ..." },
	{ OPTIONS_TASK, 0, "attempts", "N", KIND_TASK_KEY,
	  .help = "with -x: try a failing commit N times (1)" },
	{ OPTIONS_TASK, 0, "dimension", "KEY:VALUE", KIND_TASK_KEY,
	  .help = "with -x: what a worker must have" },
	{ OPTIONS_TASK, 0, "errors", "REGEX", KIND_TASK_KEY,
	  .help = "with -x: the lines that tell failures apart" },
	{ OPTIONS_TASK, 0, "time", NULL, KIND_TASK_KEY,
	  .help = "with -x: report the run's own time as a figure" },
	{ OPTIONS_TASK, 0, "threshold", "PERCENT", KIND_TASK_KEY,
	  .help = "with -x: the least shift of a figure that counts (2%)" },
	{ OPTIONS_TASK, 0, "clean", NULL, KIND_TASK_KEY,
	  .help = "with -x: remove ignored files too before each run" },
	{ OPTIONS_TASK, 0, "task-file", NULL, KIND_FLAG, FIELD(task_file),
	  .help = "use " TASKFILE_NAME " though the latest sweep had -x" },
	{ OPTIONS_TASK, 0, "confirm", "N", KIND_COUNT, FIELD(confirm),
	  "re-run a culprit and its parent N times (3)", 0, MAX_CONFIRM },
	{ OPTIONS_TASK, 0, "slurm", NULL, KIND_FLAG, FIELD(pool.slurm),
	  .help = "the workers are Slurm's nodes" },
	{ OPTIONS_TASK, 0, "local", NULL, KIND_FLAG, FIELD(local),
	  .help = "they are this machine's CPUs though the latest sweep had --slurm" },

	{ OPTIONS_PLAN, 'j', "jobs", "N", KIND_COUNT, FIELD(pool.jobs),
	  "runs at a time (1; on Slurm, up to 16)", 1, MAX_JOBS },
	{ OPTIONS_PLAN, 0, "bisect", NULL, KIND_FLAG, FIELD(drive.bisect),
	  .help = "stop once every change is pinned; do not test every commit" },
	{ OPTIONS_PLAN, 0, "decay", "FACTOR", KIND_FRACTION, FIELD(drive.decay),
	  .help = "the weight of a day-old commit in backfill (0.9)" },
	{ OPTIONS_PLAN, 0, "enforce", "LEVEL", KIND_ENFORCEMENT, FIELD(pool.enforcement),
	  .help = "hold CPUs by affinity, cpuset or partition; or none" },
	{ OPTIONS_PLAN, 0, "partition", "NAME", KIND_TEXT, FIELD(pool.partition),
	  .help = "with --slurm: the partition" },

	{ OPTIONS_RUN, 0, "sbatch", "ARGUMENT", KIND_TEXTS, FIELD(pool.sbatch),
	  .help = "with --slurm: one more argument for sbatch" },
	{ OPTIONS_RUN, 0, "watch", NULL, KIND_FLAG, FIELD(watch),
	  .help = "follow the range's ends until stopped" },
	{ OPTIONS_RUN, 0, "interval", "TIME", KIND_DURATION, FIELD(drive.interval),
	  .help = "with --watch: the time between looks (2s; with --fetch, 1m)" },
	{ OPTIONS_RUN, 0, "fetch", NULL, KIND_FLAG, FIELD(drive.fetch),
	  .help = "with --watch: run git fetch before each look" },
	{ OPTIONS_RUN, 0, "fail", NULL, KIND_FLAG, FIELD(fail),
	  .help = "exit with 1 if the newest commit fails, or a figure got worse" },
	{ OPTIONS_RUN, 'v', "verbose", NULL, KIND_FLAG, FIELD(drive.verbose),
	  .help = "print a line as each run ends" },

	{ OPTIONS_JSON, 0, "json", NULL, KIND_FLAG, FIELD(json), .help = "write JSON" },
	{ OPTIONS_STATUS, 0, "html", NULL, KIND_FLAG, FIELD(html), .help = "write one web page" },
	{ OPTIONS_STATUS, 0, "all", NULL, KIND_FLAG, FIELD(all), .help = "a row for every commit" },
	{ OPTIONS_LIMIT, 0, "limit", "N", KIND_COUNT, FIELD(limit),
	  "list N runs beyond those that would start now (20)", 0, 100000 },
	{ OPTIONS_LOG, 0, "run", "NUMBER", KIND_COUNT, FIELD(run), "show this run", 1, UINT32_MAX },
	{ OPTIONS_LOG, 0, "all", NULL, KIND_FLAG, FIELD(all), .help = "every run of the commit" },
	{ OPTIONS_FORGET, 0, "task", "NAME", KIND_TEXT, FIELD(task_name), .help = "only this task's" },
	{ OPTIONS_FORGET, 0, "all", NULL, KIND_FLAG, FIELD(all), .help = "at every commit" },
	{ OPTIONS_GC, 0, "older-than", "TIME", KIND_DURATION, FIELD(age),
	  .help = "forget the runs older than this (90d)" },
};
/* clang-format on */

static _Noreturn void show_help(const struct subcommand *subcommand)
{
	printf("usage: " PROGRAM " %s [OPTION...]%s%s\n\n%c%s.\n\n", subcommand->name,
	       *subcommand->operands ? " " : "", subcommand->operands,
	       *subcommand->summary - 'a' + 'A', subcommand->summary + 1);
	for (const struct row *row = rows; row < rows + ARRAY_SIZE(rows); row++) {
		int width;

		if (!(row->group & subcommand->options))
			continue;
		width = row->letter ? printf("  -%c, ", row->letter) : printf("      ");
		width += printf("--%s %s", row->name, row->value ? row->value : "");
		printf("%*s%s\n", 29 - width, "", row->help);
	}
	printf("%-29s%s\n", "  -h, --help", "show this");
	printf("\nExit status: 0 done, 1 %s,\n2 wrong usage or a system failure.\n",
	       subcommand->refusal);
	exit(flush_output(0));
}

void show_version(void)
{
	puts(PROGRAM " " PMUTAB_VERSION);
	exit(flush_output(0));
}

static void add_task_key(struct arguments *arguments, const struct row *row, const char *value)
{
	struct taskfile *trial = taskfile_new();
	char label[32], *error = NULL;

	snprintf(label, sizeof(label), "--%s", row->name);
	if (strcmp(row->name, "name"))
		error = spec_set_as(taskfile_add(trial, ""), row->name, label, value);
	else if (!*value || strlen(value) > TASKFILE_MAX_NAME)
		die_of_usage("--name must be 1 to %d bytes long", TASKFILE_MAX_NAME);
	if (error)
		die_of_usage("%s", error);
	if (!strcmp(row->name, "command") && *record_get(&arguments->task, "command"))
		die_of_usage("-x can be given once; put several tasks in " TASKFILE_NAME);
	record_add(&arguments->task, row->name, value);
	taskfile_free(trial);
}

static int parse_enforcement(const char *value)
{
	for (int level = PMUTAB_ENFORCE_AFFINITY; pmutab_enforcement_name(level); level++)
		if (!strcmp(value, pmutab_enforcement_name(level)))
			return level;
	if (strcmp(value, "none"))
		die_of_usage("--enforce must be affinity, cpuset, partition or none, not '%s'",
			     value);
	return ENFORCE_NONE;
}

static double parse_fraction(const struct row *row, const char *value)
{
	double fraction;
	const char *rest = pmutab__parse_decimal(value, &fraction);

	if (!rest || *rest || fraction > 1)
		die_of_usage("--%s must be a number from 0 to 1, not '%s'", row->name, value);
	return fraction;
}

static void apply(struct arguments *arguments, const struct row *row, const char *value)
{
	void *field = (char *)arguments + row->field;

	switch (row->kind) {
	case KIND_FLAG:
		*(bool *)field = true;
		break;
	case KIND_TEXT:
		*(const char **)field = value;
		break;
	case KIND_TEXTS:
		strings_add(field, value);
		break;
	case KIND_COUNT:
		if (!pmutab__parse_count(value, row->least, row->most, field))
			die_of_usage("--%s must be " A_COUNT ", not '%s'", row->name, row->least,
				     row->most, value);
		arguments->has_confirm |= field == &arguments->confirm;
		break;
	case KIND_DURATION:
		if (!pmutab__parse_time(value, field))
			die_of_usage("--%s must be " A_TIME ", not '%s'", row->name, value);
		break;
	case KIND_FRACTION:
		*(double *)field = parse_fraction(row, value);
		break;
	case KIND_ENFORCEMENT:
		*(int *)field = parse_enforcement(value);
		break;
	case KIND_TASK_KEY:
		add_task_key(arguments, row, value);
		break;
	}
}

static int code_of(const struct row *row)
{
	return row->letter ? row->letter : FIRST_LONG_CODE + (int)(row - rows);
}

static _Noreturn void take_odd_option(int code, char **argv)
{
	struct odd_option odd = pmutab__odd_option(code, argv);

	if (odd.asks_for_version)
		show_version();
	die_of_usage("%s", odd.complaint);
}

static void read_options(struct arguments *arguments, const struct subcommand *subcommand, int argc,
			 char **argv)
{
	struct option options[ARRAY_SIZE(rows) + 2] = { { "help", no_argument, NULL, 'h' } };
	char letters[2 * ARRAY_SIZE(rows)] = ":h", *letter = letters + 2;
	struct option *option = options + 1;
	int code;

	for (const struct row *row = rows; row < rows + ARRAY_SIZE(rows); row++) {
		if (!(row->group & subcommand->options))
			continue;
		*option++ =
			(struct option){ row->name, row->value ? required_argument : no_argument,
					 NULL, code_of(row) };
		if (row->letter)
			*letter++ = row->letter;
		if (row->letter && row->value)
			*letter++ = ':';
	}
	while ((code = getopt_long(argc, argv, letters, options, NULL)) >= 0) {
		if (code == 'h')
			show_help(subcommand);
		if (code == ':' || code == '?')
			take_odd_option(code, argv);
		/* It would pass for short for --task-file, and its value for a range. */
		if (!optarg && !strcmp(argv[optind - 1], "--task"))
			die_of_usage("only 'forget' has --task");
		for (const struct row *row = rows; row < rows + ARRAY_SIZE(rows); row++)
			if (code == code_of(row))
				apply(arguments, row, row->value ? optarg : "true");
	}
}

static void check_together(const struct arguments *arguments)
{
	if (arguments->task.length && !*record_get(&arguments->task, "command"))
		die_of_usage("--%s needs -x; in " TASKFILE_NAME " it is a key of the task",
			     arguments->task.data);
	if (arguments->task.length && arguments->task_file)
		die_of_usage("-x and --task-file exclude each other");
	if (arguments->json && arguments->html)
		die_of_usage("--json and --html exclude each other");
	if (arguments->pool.slurm && arguments->local)
		die_of_usage("--slurm and --local exclude each other");
	if (!arguments->pool.slurm && (arguments->pool.partition || arguments->pool.sbatch.count))
		die_of_usage("%s needs --slurm",
			     arguments->pool.partition ? "--partition" : "--sbatch");
	if (!arguments->watch && (arguments->drive.fetch || arguments->drive.interval >= 0))
		die_of_usage("%s needs --watch", arguments->drive.fetch ? "--fetch" : "--interval");
}

void arguments_parse(struct arguments *arguments, const struct subcommand *subcommand, int argc,
		     char **argv)
{
	*arguments = (struct arguments){
		.drive = { .decay = DEFAULT_DECAY, .interval = -1 },
		.confirm = DEFAULT_CONFIRM,
		.limit = 20,
		.age = 90 * 86400,
	};
	set_usage_command(subcommand->name);
	read_options(arguments, subcommand, argc, argv);
	check_together(arguments);
	if (arguments->task.length)
		record_add(&arguments->task, "name", "task"); /* the first name counts */
	if (arguments->drive.interval < 0)
		arguments->drive.interval = arguments->drive.fetch ? 60 : 2;
	arguments->operands = argv + optind;
	arguments->operand_count = argc - optind;
	if (arguments->operand_count > subcommand->most_operands)
		die_of_usage("unexpected argument '%s'%s",
			     arguments->operands[subcommand->most_operands],
			     arguments->task.length ? "; put the command of -x in quotes" : "");
}

void arguments_free(struct arguments *arguments)
{
	free(arguments->task.data);
	strings_free(&arguments->pool.sbatch);
}
