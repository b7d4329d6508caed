// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A Slurm cluster as a pool. Slurm only places jobs: dependencies, time-outs, retries and results
 * stay with the sweep, since Slurm forgets a job minutes after it ends. A failed poll means that
 * nothing is known, never that a job is gone.
 */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/clock.h"
#include "tools/common/process.h"
#include "tools/sweep/base/file.h"
#include "tools/sweep/base/record.h"
#include "tools/sweep/pool/pool.h"

#define DEFAULT_JOBS 16
#define POLL_SECONDS 5
/* How long a job must be over, with no result, before it is lost: files take time to cross NFS. */
#define RESULT_SECONDS 30

struct job {
	int64_t run;
	char *id, *state, *node;
	unsigned int cpus;
};

struct silence {
	int64_t run;
	double since;
};

struct slurm {
	struct pool pool;
	const struct pool_options *options;
	char *program; /* at the same path on every node */
	char *prefix; /* of the names of this database's jobs */
	char *user;
	double polled, answered; /* when the last poll ended, and when the last good one began */
	ARRAY(struct job) jobs;
	ARRAY(struct silence) silences;
};

static bool is_one_of(const char *word, const char *const *words)
{
	for (; *words; words++)
		if (!strcmp(word, *words))
			return true;
	return false;
}

/* Cuts a line at each '|'. False unless it has that many fields. */
static bool split_fields(char *line, char **fields, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!(fields[i] = strsep(&line, i + 1 < count ? "|" : "")))
			return false;
	return true;
}

static void forget_jobs(struct slurm *slurm)
{
	array_for_each(job, &slurm->jobs) {
		free(job->id);
		free(job->state);
		free(job->node);
	}
	slurm->jobs.count = 0;
}

static void read_job(struct slurm *slurm, char *line)
{
	size_t prefix = strlen(slurm->prefix);
	char *field[5];

	if (split_fields(line, field, 5) && !strncmp(field[4], slurm->prefix, prefix))
		*array_push(&slurm->jobs) =
			(struct job){ strtoll(field[4] + prefix, NULL, 10), xstrdup(field[0]),
				      xstrdup(field[1]), xstrdup(field[2]),
				      strtoul(field[3], NULL, 10) };
}

static unsigned int own_cpus(const struct slurm *slurm, const char *node)
{
	unsigned int cpus = 0;

	array_for_each(job, &slurm->jobs)
		if (!strcmp(job->node, node) &&
		    is_one_of(job->state, ARGV("RUNNING", "COMPLETING")))
			cpus += job->cpus;
	return cpus;
}

/*
 * Nodes are alike if they have the same features, CPUs and memory. One with no feature is unique.
 */
static void describe_node(struct host *host, const char *features, const char *memory)
{
	char *list;

	strings_free(&host->dimensions);
	if (strcmp(features, "(null)"))
		strings_split(&host->dimensions, features, ",");
	strings_sort(&host->dimensions);
	list = strings_join(&host->dimensions, " ");
	free(host->class);
	host->class =
		xasprintf("%s, %u CPUs, %s MiB", *list ? list : host->name, host->cpus, memory);
	free(list);
}

static void read_node(struct slurm *slurm, char *line)
{
	enum {
		NAME,
		PARTITION,
		STATE,
		CPUS,
		MEMORY,
		FEATURES,
		FIELDS
	};
	unsigned int used, own;
	char *field[FIELDS];
	struct host *host;

	if (!split_fields(line, field, FIELDS) || !strchr(field[CPUS], '/') ||
	    (!slurm->options->partition && !strchr(field[PARTITION], '*')))
		return;
	host = pool_find_host(&slurm->pool, field[NAME]);
	if (!host) {
		host = array_push(&slurm->pool.hosts);
		host->name = xstrdup(field[NAME]);
	}
	/* The CPUs are "allocated/idle/other/total". */
	used = strtoul(field[CPUS], NULL, 10);
	own = own_cpus(slurm, host->name);
	host->cpus = host->slots = strtoul(strrchr(field[CPUS], '/') + 1, NULL, 10);
	host->taken = used > own ? used - own : 0;
	describe_node(host, field[FEATURES], field[MEMORY]);

	/* A '*' means no answer and a '$' maintenance. A node asleep ('~', '#') wakes for a job. */
	host->dead = strpbrk(field[STATE], "*$");
	field[STATE][strcspn(field[STATE], "+~#!%@^-")] = '\0';
	host->dead |= !is_one_of(field[STATE],
				 ARGV("idle", "mixed", "allocated", "completing", "planned"));
}

static void read_lines(struct slurm *slurm, char *text, void (*read)(struct slurm *, char *))
{
	for (char *line; (line = strsep(&text, "\n"));)
		read(slurm, line);
}

static char *ask_controller(struct slurm *slurm)
{
	const char *partition = slurm->options->partition;
	struct command squeue = { .argv = ARGV("squeue", "-h", "-a", "-t", "all", "-u", slurm->user,
					       "-o", "%i|%T|%N|%C|%j") };
	struct command sinfo = { .argv = ARGV("sinfo", "-h", "-N", "-o", "%N|%P|%T|%C|%m|%f",
					      partition ? "-p" : NULL, partition) };
	double began = steady_clock();
	char *error = NULL;

	if (command_run(&squeue) && command_run(&sinfo)) {
		forget_jobs(slurm);
		read_lines(slurm, squeue.output.data, read_job);
		array_for_each(host, &slurm->pool.hosts)
			host->dead = true;
		read_lines(slurm, sinfo.output.data, read_node);
		slurm->answered = began;
	} else {
		error = xstrdup(squeue.error ? squeue.error : sinfo.error);
	}
	slurm->polled = steady_clock();
	command_free(&squeue);
	command_free(&sinfo);
	return error;
}

static bool poll_cluster(void *pool)
{
	struct slurm *slurm = pool;
	char *error;

	if (steady_clock() < slurm->polled + POLL_SECONDS)
		return false;
	error = ask_controller(slurm);
	if (error && !slurm->pool.unreachable)
		report_warning("Slurm does not answer, so its jobs are taken to run on: %s", error);
	slurm->pool.unreachable = error;
	free(error);
	return true;
}

static void describe(void *pool, const struct attempt *attempt, struct buffer *job)
{
	(void)pool;
	record_add(job, "host", attempt->host);
}

static void add_requests(struct string_list *argv, const struct slurm *slurm,
			 const struct ticket *ticket)
{
	const struct spec *spec = ticket->spec;

	strings_split(argv, "sbatch --parsable --no-requeue --output=/dev/null --chdir=/", " ");
	strings_split(argv, "--export=ALL --nodes=1 --ntasks=1", " ");
	strings_adopt(argv, xasprintf("--job-name=%s%" PRId64, slurm->prefix, ticket->attempt->id));
	strings_adopt(argv, xasprintf("--nodelist=%s", ticket->attempt->host));
	strings_adopt(argv, xasprintf("--cpus-per-task=%u", spec->cpus));
	if (slurm->options->partition)
		strings_adopt(argv, xasprintf("--partition=%s", slurm->options->partition));
	/* A backstop only, with time to spare for the checkout. */
	if (spec->timeout > 0)
		strings_adopt(argv, xasprintf("--time=%.0f", ceil(spec->timeout / 60) + 10));
	array_for_each(argument, &slurm->options->sbatch)
		strings_add(argv, *argument);
}

static char *start(void *pool, const struct ticket *ticket, char **handle)
{
	/* The paths are its arguments, so that no shell ever parses them. */
	static const char script[] =
		"#!/bin/sh\nexec \"$1\" runner \"$2\" 2>\"$2/" RUN_TROUBLE "\"\n";
	const struct slurm *slurm = pool;
	char *path = xasprintf("%s/batch", ticket->folder), *error = NULL;
	struct command sbatch = { .lock = ticket->lock };
	struct string_list argv = { 0 };

	add_requests(&argv, slurm, ticket);
	strings_adopt(&argv, path);
	strings_add(&argv, slurm->program);
	strings_add(&argv, ticket->folder);
	sbatch.argv = (const char *const *)argv.at;
	if (!file_write(path, script, sizeof(script) - 1))
		error = xasprintf("cannot write %s: %s", path, strerror(errno));
	else if (command_run(&sbatch))
		*handle = xstrndup(sbatch.output.data, strcspn(sbatch.output.data, ";\n"));
	/* After a time-out or a signal the job may be queued all the same, and is found by name. */
	else if (!strstr(sbatch.error, "timed out") && !strstr(sbatch.error, "by signal"))
		error = xstrdup(sbatch.error);
	command_free(&sbatch);
	strings_free(&argv);
	return error;
}

static bool cancel(void *pool, const struct attempt *attempt, bool locked)
{
	const struct slurm *slurm = pool;
	char *name = xasprintf("%s%" PRId64, slurm->prefix, attempt->id);
	char *error = command_try(ARGV("scancel", "--user", slurm->user, "--name", name));
	bool done = !error;

	(void)locked;
	free(error);
	free(name);
	return done;
}

/* Whether good polls have shown the job over, or absent, for long enough. */
static bool stays_silent(struct slurm *slurm, int64_t run)
{
	array_for_each(silence, &slurm->silences)
		if (silence->run == run)
			return slurm->answered > silence->since + RESULT_SECONDS;
	*array_push(&slurm->silences) = (struct silence){ run, steady_clock() };
	return false;
}

static void end_silence(struct slurm *slurm, int64_t run)
{
	array_for_each(silence, &slurm->silences) {
		if (silence->run == run) {
			*silence = slurm->silences.at[--slurm->silences.count];
			return;
		}
	}
}

static char *find_loss(void *pool, const struct attempt *attempt)
{
	struct slurm *slurm = pool;
	const struct host *host = pool_find_host(&slurm->pool, attempt->host);
	const struct job *found = NULL;

	array_for_each(job, &slurm->jobs)
		if (job->run == attempt->id)
			found = job;
	if (!found || is_one_of(found->state, ARGV("COMPLETED", "COMPLETING")))
		return stays_silent(slurm, attempt->id)
			       ? xstrdup("its job is gone, and left no result")
			       : NULL;
	end_silence(slurm, attempt->id);
	if (is_one_of(found->state,
		      ARGV("BOOT_FAIL", "CANCELLED", "DEADLINE", "FAILED", "NODE_FAIL",
			   "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT")))
		return xasprintf("job %s ended as %s, with no result", found->id, found->state);
	if (!strcmp(found->state, "PENDING") && host && host->dead && cancel(pool, attempt, false))
		return xasprintf("job %s was waiting for a node that is down", found->id);
	return NULL;
}

static void release(void *pool)
{
	struct slurm *slurm = pool;

	forget_jobs(slurm);
	free(slurm->jobs.at);
	free(slurm->silences.at);
	free(slurm->program);
	free(slurm->prefix);
	free(slurm->user);
}

/* A filter in one of these would hide jobs or nodes, and the commands would still succeed. */
static void drop_slurm_settings(void)
{
	for (size_t i = 0; environ[i];) {
		char *name = xstrndup(environ[i], strcspn(environ[i], "="));
		bool unwanted = !strncmp(name, "SQUEUE_", 7) || !strncmp(name, "SBATCH_", 7) ||
				!strncmp(name, "SINFO_", 6) || !strncmp(name, "SCANCEL_", 8);

		i = unwanted && getenv(name) && !unsetenv(name) ? 0 : i + 1;
		free(name);
	}
}

struct pool *slurm_pool_new(const struct pool_options *options, const char *token)
{
	static const struct pool_operations operations = { poll_cluster, describe, start,
							   find_loss,	 cancel,   release };
	struct slurm *slurm = xcalloc(1, sizeof(*slurm));
	unsigned int slots = 0;
	char *error;

	slurm->pool = (struct pool){ .operations = &operations, .remote = true };
	slurm->options = options;
	slurm->prefix = xasprintf("pmutab-%s-", token);
	slurm->user = xasprintf("%u", (unsigned int)getuid());
	slurm->program = realpath("/proc/self/exe", NULL);
	if (!slurm->program)
		fatal("cannot find this program's own path: %s", strerror(errno));
	drop_slurm_settings();
	error = ask_controller(slurm);
	if (error)
		fatal("cannot reach Slurm: %s", error);
	array_for_each(host, &slurm->pool.hosts)
		slots += host->slots;
	if (!slots)
		die(STATUS_REFUSED, "Slurm has no nodes in %s; name another with --partition",
		    options->partition ? "that partition" : "a default partition");
	slurm->pool.jobs = options->jobs ? options->jobs : fmin(slots, DEFAULT_JOBS);
	return &slurm->pool;
}
