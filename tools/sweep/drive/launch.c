// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Starts runs. A run's lock is taken before its row is committed, and passes to its runner. So a
 * row that says "running", with the lock free and no result, is a run that died, whenever it did.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/clock.h"
#include "tools/sweep/base/file.h"
#include "tools/sweep/base/record.h"
#include "tools/sweep/drive/driver.h"

static bool has_outputs(const struct store *store, const struct spec *spec, int64_t run)
{
	char *folder = store_run_path(store, run, RUN_OUTPUTS);
	bool has_all = true;

	array_for_each(output, &spec->outputs) {
		char *path = xasprintf("%s/%s", folder, *output);

		has_all &= path_exists(path);
		free(path);
	}
	free(folder);
	return has_all;
}

/*
 * The latest pass that still has its outputs, a trusted one if there is any. If none has, it
 * forgets them all and returns 0.
 */
static int64_t find_supplier(struct store *store, const struct spec *spec,
			     const struct evidence *evidence, int64_t since)
{
	bool must_be_trusted = evidence_has_trusted(evidence, RUN_PASSED, since);
	int64_t latest = 0;

	array_for_each(run, &evidence->runs)
		if (run->state == RUN_PASSED && (run_is_trusted(run, since) || !must_be_trusted) &&
		    has_outputs(store, spec, run->id))
			latest = run->id;
	if (latest)
		return latest;
	store_begin(store);
	array_for_each(run, &evidence->runs)
		if (run->state == RUN_PASSED)
			store_delete_run(store, run->id);
	store_commit(store);
	return 0;
}

/*
 * Each task's outputs follow those of the tasks that it needs, and so may replace them. False if
 * some are gone, and have to be made again first.
 */
static bool add_handovers(struct session *session, const struct spec *spec, uint32_t commit,
			  bool *visited, struct buffer *job)
{
	bool complete = true;

	array_for_each(need, &spec->needs) {
		const struct evidence *evidence;
		int64_t supplier;
		char *folder;

		if (visited[(*need)->task])
			continue;
		visited[(*need)->task] = true;
		complete &= add_handovers(session, *need, commit, visited, job);
		evidence = task_evidence(&session->survey.board.tasks.at[(*need)->task], commit);
		supplier = evidence ? find_supplier(&session->store, *need, evidence,
						    session->survey.board.fresh_from)
				    : 0;
		complete &= supplier || !evidence || !evidence->count[RUN_PASSED];
		if (!supplier)
			continue;
		folder = store_run_path(&session->store, supplier, RUN_OUTPUTS);
		record_add(job, "from", folder);
		array_for_each(path, &(*need)->outputs)
			record_add(job, "take", *path);
		free(folder);
	}
	return complete;
}

static bool was_killed_before(const struct evidence *evidence)
{
	if (evidence)
		array_for_each(run, &evidence->runs)
			if (run->state == RUN_LOST && status_is_kill(run->status))
				return true;
	return false;
}

/* Starts the job with the keys that earlier runs decide. False as for add_handovers(). */
static bool start_job(struct session *session, const struct entry *entry, const struct spec *spec,
		      struct buffer *job)
{
	bool *visited = xcalloc(session->survey.board.tasks.count, sizeof(bool));
	bool complete = add_handovers(session, spec, entry->commit, visited, job);

	if (was_killed_before(task_evidence(entry->task, entry->commit)))
		record_add(job, "killed-before", "yes");
	free(visited);
	return complete;
}

static char *write_job(const struct driver *driver, const struct ticket *ticket, struct buffer *job)
{
	const struct session *session = driver->session;
	char *path = xasprintf("%s/" RUN_JOB, ticket->folder), *error = NULL;
	const struct spec *spec = ticket->spec;

	record_add(job, "version", JOB_VERSION);
	record_add(job, "repository", session->store.repository);
	record_add(job, "checkout", session->store.checkout);
	record_add(job, "store", session->store.folder);
	record_add(job, "commit", ticket->attempt->commit);
	record_add(job, "task", spec->name);
	record_add(job, "command", spec->command);
	record_add(job, "errors", spec->errors ? spec->errors : "");
	record_addf(job, "cpus", "%u", ticket->attempt->cpus);
	record_addf(job, "timeout", "%.6f", spec->timeout);
	record_add(job, "time", spec->timed ? "yes" : "");
	record_addf(job, "grace", "%.6f", spec->grace);
	if (ticket->attempt->unclean && board_is_incremental(&session->survey.board, spec))
		record_add(job, "incremental", "yes");
	array_for_each(output, &spec->outputs)
		record_add(job, "output", *output);
	driver->pool->operations->describe(driver->pool, ticket->attempt, job);
	if (!file_write(path, job->data, job->size))
		error = xasprintf("cannot write %s: %s", path, strerror(errno));
	free(path);
	return error;
}

/* A folder of this name may be left from a row that was never committed. */
static int make_locked_folder(const char *folder)
{
	char *path = xasprintf("%s/" RUN_LOCK, folder);
	int lock = remove_tree(folder) && make_folders(folder) ? lock_take(path) : -1;

	if (lock < 0)
		fatal("cannot make %s: %s", path, strerror(errno));
	free(path);
	return lock;
}

static void start_run(struct driver *driver, const struct ticket *ticket, struct buffer *job)
{
	struct result loss = { .state = RUN_LOST, .worker_at_fault = true };
	char *handle = NULL;

	loss.message = write_job(driver, ticket, job);
	if (!loss.message)
		loss.message = driver->pool->operations->start(driver->pool, ticket, &handle);
	if (loss.message)
		driver_finish(driver, ticket->attempt, &loss);
	else if (handle)
		store_set_handle(&driver->session->store, ticket->attempt->id, handle);
	result_free(&loss);
	free(handle);
}

static void launch(struct driver *driver, const struct entry *entry, const struct spec *spec,
		   double round)
{
	struct session *session = driver->session;
	const struct task *task = entry->task;
	char id[ID_TEXT_SIZE], *folder = NULL;
	struct attempt attempt = {
		.sweep = session->sweep.id,
		.key = *(const struct digest *)catalog_key(&task->keys, task->key[entry->commit]),
		.task = xstrdup(task->name),
		.commit = xstrdup(history_id(&session->survey.history, entry->commit, id)),
		.reason = xstrdup(reason_name(entry->reason)),
		.host = xstrdup(entry->worker->host),
		.class = xstrdup(entry->worker->class),
		.remote = driver->pool->remote,
		.queued = round,
		.cpus = pool_cpus_for(driver->pool, entry->worker->host, spec),
		.unclean = entry->unclean,
	};
	struct ticket ticket = { .attempt = &attempt, .spec = spec };
	struct buffer job = { 0 };
	bool ready = start_job(session, entry, spec, &job);

	store_begin(&session->store);
	if (ready &&
	    !store_is_stale(&session->store, attempt.key, attempt.sweep, &session->bookmark)) {
		store_add_run(&session->store, &attempt);
		ticket.folder = folder = store_run_path(&session->store, attempt.id, NULL);
		ticket.lock = make_locked_folder(folder);
	}
	store_commit(&session->store);
	if (folder) {
		start_run(driver, &ticket, &job);
		close(ticket.lock);
	}
	attempt_free(&attempt);
	free(job.data);
	free(folder);
}

void driver_launch(struct driver *driver, const struct queue *queue)
{
	double round = wall_clock();

	array_for_each(entry, queue) {
		const struct spec *spec =
			board_spec(&driver->session->survey.board, entry->task, entry->commit);

		if (entry->worker && spec)
			launch(driver, entry, spec, round);
	}
}
