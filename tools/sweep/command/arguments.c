// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The options of all the subcommands, each of which takes some groups of them. */
#include <pmutab/lease.h>

#include "tools/common/number.h"
#include "tools/sweep/base/record.h"
#include "tools/sweep/command/command.h"

#define MAX_JOBS 4096
#define UNSET UINT32_MAX

/* Sets the key of the same name for the task of -x. */
static void take_task_key(void *task, const char *option, const char *value)
{
	struct taskfile *trial = taskfile_new();
	const char *key = option + strlen("--");
	char *error = NULL, *from_top = NULL;

	value = value ?: "true";
	if (!strcmp(key, "input"))
		value = from_top = git_path_from_top(value);
	if (strcmp(key, "name"))
		error = spec_set_as(taskfile_add(trial, ""), key, option, value);
	else if (!*value || strlen(value) > TASKFILE_MAX_NAME)
		usage_error("--name must be 1 to %d bytes long", TASKFILE_MAX_NAME);
	if (error)
		usage_error("%s", error);
	if (!strcmp(key, "command") && *record_get(task, "command"))
		usage_error("-x can be given once; put several tasks in " TASKFILE_NAME);
	record_add(task, key, value);
	taskfile_free(trial);
	free(from_top);
}

static void take_fraction(void *fraction, const char *option, const char *value)
{
	const char *rest = parse_decimal(value, fraction);

	if (!rest || *rest || *(double *)fraction > 1)
		usage_error("%s must be a number from 0 to 1, not '%s'", option, value);
}

/* It would pass for short for --task-file, and its value for a range. */
static void refuse_task(void *context, const char *option, const char *value)
{
	(void)context;
	(void)value;
	usage_error("only 'forget' has %s", option);
}

/* clang-format off */
#define TASK_KEY .take = take_task_key, .context = &arguments->task, .group = OPTIONS_TASK

static char **read_options(struct arguments *arguments, const struct usage *usage, int argc,
			   char **argv)
{
	struct pool_options *pool = &arguments->pool;
	struct drive_options *drive = &arguments->drive;
	const struct option_row rows[] = {
		{ 'x', "command", "COMMAND",
		  "sweep this shell command, not the tasks of " TASKFILE_NAME, TASK_KEY },
		{ 0, "name", "NAME", "with -x: the task's name", TASK_KEY },
		{ 'n', "cpus", "N", "with -x: CPUs for each run (its share of the free ones)", TASK_KEY },
		{ 0, "input", "PATH", "with -x: only such paths affect the result", TASK_KEY },
		{ 0, "timeout", "TIME", "with -x: fail a run after 90s, 10m, ...", TASK_KEY },
		{ 0, "grace", "TIME", "with -x: how long what outlives the command may run on (5s)", TASK_KEY },
		{ 0, "attempts", "N", "with -x: try a failing commit N times (1)", TASK_KEY },
		{ 0, "dimension", "KEY:VALUE", "with -x: what a worker must have", TASK_KEY },
		{ 0, "errors", "REGEX", "with -x: the lines that tell failures apart", TASK_KEY },
		{ 0, "time", NULL, "with -x: report the run's own time as a figure", TASK_KEY },
		{ 0, "threshold", "PERCENT",
		  "with -x: the least shift of a figure that counts (2%)", TASK_KEY },
		{ 0, "clean", NULL, "with -x: a new checkout for each run, as by default", TASK_KEY },
		{ 0, "no-clean", NULL, "search with incremental builds; clean ones still confirm",
		  .flag = &arguments->no_clean, .group = OPTIONS_TASK },
		{ 0, "tasks", "FILE", "run this file's tasks at every commit",
		  .text = &arguments->tasks, .group = OPTIONS_TASK },
		{ 0, "first-parent", NULL, "leave out the commits of merged branches",
		  .flag = &arguments->first_parent, .group = OPTIONS_TASK },
		{ 0, "task-file", NULL, "use " TASKFILE_NAME " though the latest sweep had other tasks",
		  .flag = &arguments->task_file, .group = OPTIONS_TASK },
		{ 0, "confirm", "N", "re-run a culprit and its parent N times (3)",
		  .count = &arguments->confirm, .most = MAX_CONFIRM, .group = OPTIONS_TASK },
		{ 0, "slurm", NULL, "the workers are Slurm's nodes",
		  .flag = &pool->slurm, .group = OPTIONS_TASK },
		{ 0, "local", NULL, "they are this machine's CPUs though the latest sweep had --slurm",
		  .flag = &arguments->local, .group = OPTIONS_TASK },

		{ 'j', "jobs", "N", "runs at a time (1; on Slurm, up to 16)",
		  .count = &pool->jobs, .least = 1, .most = MAX_JOBS, .group = OPTIONS_PLAN },
		{ 0, "bisect", NULL, "stop once every change is pinned; do not test every commit",
		  .flag = &drive->bisect, .group = OPTIONS_PLAN },
		{ 0, "decay", "FACTOR", "the weight of a day-old commit in backfill (0.9)",
		  .take = take_fraction, .context = &drive->decay, .group = OPTIONS_PLAN },
		{ 0, "enforce", "LEVEL", "hold CPUs by affinity, cpuset or partition; or none",
		  .choice = &pool->enforcement, .words = "affinity cpuset partition none",
		  .least = PMUTAB_ENFORCE_AFFINITY, .group = OPTIONS_PLAN },
		{ 0, "partition", "NAME", "with --slurm: the partition",
		  .text = &pool->partition, .group = OPTIONS_PLAN },

		{ 0, "sbatch", "ARGUMENT", "with --slurm: one more argument for sbatch",
		  .texts = &pool->sbatch, .group = OPTIONS_RUN },
		{ 0, "watch", NULL, "follow the range's ends until stopped",
		  .flag = &arguments->watch, .group = OPTIONS_RUN },
		{ 0, "interval", "TIME", "with --watch: the time between looks (2s; with --fetch, 1m)",
		  .seconds = &drive->interval, .group = OPTIONS_RUN },
		{ 0, "fetch", NULL, "with --watch: run git fetch before each look",
		  .flag = &drive->fetch, .group = OPTIONS_RUN },
		{ 0, "fail", NULL, "exit with 1 unless the newest commit passes, and is no worse",
		  .flag = &arguments->fail, .group = OPTIONS_RUN },
		{ 'v', "verbose", NULL, "print a line as each run ends",
		  .flag = &drive->verbose, .group = OPTIONS_RUN },

		{ 0, "json", NULL, "write JSON", .flag = &arguments->json, .group = OPTIONS_JSON },
		{ 0, "html", NULL, "write one web page",
		  .flag = &arguments->html, .group = OPTIONS_STATUS },
		{ 0, "all", NULL, "a row for every commit",
		  .flag = &arguments->all, .group = OPTIONS_STATUS },
		{ 0, "limit", "N", "list N runs beyond those that would start now (20)",
		  .count = &arguments->limit, .most = 100000, .group = OPTIONS_LIMIT },
		{ 0, "run", "NUMBER", "show this run",
		  .count = &arguments->run, .least = 1, .most = UINT32_MAX, .group = OPTIONS_LOG },
		{ 0, "all", NULL, "every run of the commit",
		  .flag = &arguments->all, .group = OPTIONS_LOG },
		{ 0, "task", "NAME", "only this task's",
		  .text = &arguments->task_name, .group = OPTIONS_FORGET },
		{ 0, "task", .take = refuse_task, .group = OPTIONS_JSON },
		{ 0, "all", NULL, "at every commit", .flag = &arguments->all, .group = OPTIONS_FORGET },
		{ 0, "older-than", "TIME", "forget the runs older than this (90d)",
		  .seconds = &arguments->age, .group = OPTIONS_GC },
		{ 0 },
	};

	return options_parse(usage, rows, argc, argv);
}
/* clang-format on */

static void check_together(const struct arguments *arguments)
{
	if (arguments->task.size && !*record_get(&arguments->task, "command"))
		usage_error("--%s needs -x; in " TASKFILE_NAME " it is a key of the task",
			    arguments->task.data);
	if (arguments->task.size && arguments->task_file)
		usage_error("-x and --task-file exclude each other");
	if (arguments->tasks && (arguments->task.size || arguments->task_file))
		usage_error("--tasks and %s exclude each other",
			    arguments->task_file ? "--task-file" : "-x");
	if (arguments->no_clean && *record_get(&arguments->task, "clean"))
		usage_error("--clean and --no-clean exclude each other");
	if (arguments->json && arguments->html)
		usage_error("--json and --html exclude each other");
	if (arguments->pool.slurm && arguments->local)
		usage_error("--slurm and --local exclude each other");
	if (!arguments->pool.slurm && (arguments->pool.partition || arguments->pool.sbatch.count))
		usage_error("%s needs --slurm",
			    arguments->pool.partition ? "--partition" : "--sbatch");
	if (!arguments->watch && (arguments->drive.fetch || arguments->drive.interval >= 0))
		usage_error("%s needs --watch", arguments->drive.fetch ? "--fetch" : "--interval");
}

void arguments_parse(struct arguments *arguments, const struct usage *usage, int argc, char **argv)
{
	*arguments = (struct arguments){
		.drive = { .decay = -1, .interval = -1 },
		.confirm = UNSET,
		.limit = 20,
		.age = 90 * 86400,
	};
	arguments->operands = read_options(arguments, usage, argc, argv);
	arguments->has_confirm = arguments->confirm != UNSET;
	if (!arguments->has_confirm)
		arguments->confirm = DEFAULT_CONFIRM;
	arguments->has_decay = arguments->drive.decay >= 0;
	if (!arguments->has_decay)
		arguments->drive.decay = DEFAULT_DECAY;
	check_together(arguments);
	if (arguments->task.size)
		record_add(&arguments->task, "name", "task"); /* the first name counts */
	if (arguments->drive.interval < 0)
		arguments->drive.interval = arguments->drive.fetch ? 60 : 2;
}

void arguments_keep(const struct arguments *arguments, struct buffer *record)
{
	const struct pool_options *pool = &arguments->pool;

	record_addf(record, "jobs", "%u", pool->jobs);
	record_addf(record, "enforce", "%d", pool->enforcement);
	record_addf(record, "decay", "%a", arguments->drive.decay);
	if (arguments->drive.bisect)
		record_add(record, "bisect", "yes");
	if (pool->partition)
		record_add(record, "partition", pool->partition);
	array_for_each(argument, &pool->sbatch)
		record_add(record, "sbatch", *argument);
}

void arguments_resume(struct arguments *arguments, const struct buffer *record)
{
	struct pool_options *pool = &arguments->pool;
	bool has_sbatch = pool->sbatch.count;

	for (const char *key = NULL, *value = NULL; record_next(record, &key, &value);) {
		if (!strcmp(key, "jobs") && !pool->jobs)
			pool->jobs = strtoul(value, NULL, 10);
		else if (!strcmp(key, "enforce") && !pool->enforcement)
			pool->enforcement = strtol(value, NULL, 10);
		else if (!strcmp(key, "decay") && !arguments->has_decay)
			arguments->drive.decay = strtod(value, NULL);
		else if (!strcmp(key, "bisect"))
			arguments->drive.bisect = true;
		else if (!strcmp(key, "partition") && !pool->partition)
			pool->partition = value;
		else if (!strcmp(key, "sbatch") && !has_sbatch)
			strings_add(&pool->sbatch, value);
	}
}

void arguments_free(struct arguments *arguments)
{
	free(arguments->task.data);
	strings_free(&arguments->pool.sbatch);
}
