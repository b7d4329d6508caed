// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A Slurm cluster as a pool. Slurm only places jobs: dependencies, time-outs, retries and results
 * stay with the sweep, since Slurm forgets a job minutes after it ends. A failed poll means that
 * nothing is known, never that a job is gone.
 */
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "tools/common/clock.h"
#include "tools/common/process.h"
#include "tools/sweep/base/file.h"
#include "tools/sweep/base/record.h"
#include "tools/sweep/pool/cluster.h"

#define DEFAULT_JOBS 16
#define POLL_SECONDS 5
/* How long a job must be over, with no result, before it is lost: files take time to cross NFS. */
#define RESULT_SECONDS 30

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
	strings_adopt(argv, xasprintf("--cpus-per-task=%u", ticket->attempt->cpus));
	if (slurm->options->partition)
		strings_adopt(argv, xasprintf("--partition=%s", slurm->options->partition));
	/* A backstop only, with time to spare for the checkout. More than the limit never starts.
	 */
	if (spec->timeout > 0)
		strings_adopt(argv, xasprintf("--time=%.0f", fmin(ceil(spec->timeout / 60) + 10,
								  slurm->time_limit ?: INFINITY)));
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

/* The reasons of squeue(1) that only a change to the job or to the cluster would end. */
static bool is_hopeless(const char *reason)
{
	static const char *const patterns[] = { "PartitionTimeLimit",
						"PartitionNodeLimit",
						"PartitionConfig",
						"BadConstraints",
						"DependencyNeverSatisfied",
						"Invalid*",
						"*NotAllowed",
						"*Max*PerJob*",
						"*Max*PerNode*",
						"QOSMin*",
						"QOSTimeLimit",
						"ReservationDeleted" };

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		if (!fnmatch(patterns[i], reason, 0))
			return true;
	return false;
}

static char *judge_wait(struct slurm *slurm, const struct attempt *attempt, const struct job *job)
{
	const struct host *host = pool_find_host(&slurm->pool, attempt->host);

	if (is_hopeless(job->reason) && cancel(slurm, attempt, false))
		return xasprintf("Slurm would never start job %s, for the reason %s", job->id,
				 job->reason);
	if (host && host->dead && cancel(slurm, attempt, false))
		return xasprintf("job %s was waiting for a node that is down", job->id);
	if (!is_one_of(job->reason, ARGV("None", "Prolog", "Cleaning")) &&
	    strings_find(&slurm->told, job->reason) < 0) {
		strings_add(&slurm->told, job->reason);
		report_warning("job %s waits in Slurm's queue, for the reason %s", job->id,
			       job->reason);
	}
	return NULL;
}

static char *find_loss(void *pool, const struct attempt *attempt)
{
	struct slurm *slurm = pool;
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
	return strcmp(found->state, "PENDING") ? NULL : judge_wait(slurm, attempt, found);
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
	strings_free(&slurm->reservations);
	strings_free(&slurm->told);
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

/* sbatch takes an option cut short, and its value as the next argument too. The last one counts. */
static void find_reservations(struct slurm *slurm)
{
	array_for_each(argument, &slurm->options->sbatch) {
		size_t length = strcspn(*argument, "=");
		const char *value = (*argument)[length] ? *argument + length + 1 : argument[1];

		if (length < strlen("--res") || strncmp(*argument, "--reservation", length) ||
		    !value)
			continue;
		strings_free(&slurm->reservations);
		strings_split(&slurm->reservations, value, ",");
	}
}

/* On a cluster that is full, each run still asks for enough CPUs for a race to show. */
static void share_out(struct pool *pool)
{
	unsigned int all = 0;

	array_for_each(host, &pool->hosts)
		all += host->free = host->dead ? 0 : host->cpus - MIN(host->taken, host->cpus);
	if (!all)
		array_for_each(host, &pool->hosts)
			host->free = MIN(host->cpus, 2);
	pool_share_out(pool);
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
	find_reservations(slurm);
	error = ask_controller(slurm);
	if (error)
		fatal("cannot use Slurm: %s", error);
	array_for_each(host, &slurm->pool.hosts)
		slots += host->slots;
	if (!slots)
		die(STATUS_REFUSED, "Slurm has no nodes in %s; name another with --partition",
		    slurm->reservations.count ? "that reservation and partition"
		    : options->partition      ? "that partition"
					      : "a default partition");
	slurm->pool.jobs = options->jobs ? options->jobs : fmin(slots, DEFAULT_JOBS);
	share_out(&slurm->pool);
	return &slurm->pool;
}
