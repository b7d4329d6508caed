// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The tables of runs and of their figures. */
#include <string.h>

#include "tools/sweep/base/file.h"
#include "tools/sweep/store/sql.h"

#define SELECT_RUNS                                                                            \
	"SELECT id, sweep, key, task, commit_id, reason, host, class, remote, handle, queued," \
	" state, status, signature, message, seconds, cpus, unclean, outdated FROM runs "

static struct digest column_key(sqlite3_stmt *query, int column)
{
	struct digest key = { 0 };

	if (sqlite3_column_bytes(query, column) == sizeof(key))
		memcpy(&key, sqlite3_column_blob(query, column), sizeof(key));
	return key;
}

static enum run_state column_state(sqlite3_stmt *query, int column)
{
	enum run_state state = run_state_parse(sql_text(query, column));

	return state == RUN_STATES ? RUN_LOST : state;
}

/* The run whose rows are being read: there is one for each of its figures. */
struct arrival {
	struct task *task; /* NULL if it has no place on the board */
	uint32_t key;
	struct run run;
};

static void begin_arrival(struct arrival *arrival, struct board *board, sqlite3_stmt *query)
{
	struct digest key = column_key(query, 1);
	struct task *task = board_find_task(board, sql_text(query, 2));

	*arrival = (struct arrival){ .run.id = sqlite3_column_int64(query, 0) };
	arrival->key = task ? catalog_find(&task->keys, &key) : NONE;
	if (arrival->key == NONE)
		return;
	arrival->task = task;
	/* To the verdicts, an outdated run is as good as cancelled. */
	arrival->run.state = sqlite3_column_int(query, 11) ? RUN_CANCELLED : column_state(query, 3);
	arrival->run.unclean = sqlite3_column_int(query, 12);
	arrival->run.cpus = sqlite3_column_int(query, 13);
	arrival->run.status = sqlite3_column_int(query, 4);
	arrival->run.signature = sqlite3_column_int64(query, 5);
	arrival->run.class = strings_intern(&board->classes, sql_text(query, 6));
}

static void load_runs(struct store *store, struct board *board, int64_t serial)
{
	sqlite3_stmt *query =
		sql_query(store,
			  "SELECT id, key, task, state, status, signature, class, name, unit,"
			  " higher_is_better, value, outdated, unclean, cpus FROM runs"
			  " LEFT JOIN figures ON run = id AND outdated IS NULL"
			  " WHERE serial > ? ORDER BY serial",
			  "i", serial);
	bool wants_clean = !board_has_incremental_tasks(board);
	struct arrival arrival = { 0 };

	while (sql_next(store, query)) {
		if (sqlite3_column_int64(query, 0) != arrival.run.id) {
			if (arrival.task)
				board_record(board, arrival.task, arrival.key, &arrival.run);
			begin_arrival(&arrival, board, query);
			/* A stale file may hide a break that no fresh run would come near. */
			if (wants_clean && arrival.run.unclean && arrival.run.id < board->began &&
			    run_has_result(&arrival.run))
				arrival.run.state = RUN_CANCELLED;
		}
		if (arrival.task && sqlite3_column_type(query, 7) != SQLITE_NULL)
			*array_push(&arrival.run.samples) =
				(struct sample){ task_figure(arrival.task, sql_text(query, 7),
							     sql_text(query, 8),
							     sqlite3_column_int(query, 9)),
						 sqlite3_column_double(query, 10) };
	}
	if (arrival.task)
		board_record(board, arrival.task, arrival.key, &arrival.run);
}

bool store_sync(struct store *store, struct board *board, struct bookmark *bookmark)
{
	struct bookmark now;
	bool changed;

	sql(store, "BEGIN", "");
	now.epoch = sql(store, "SELECT epoch FROM counters", "");
	now.serial = sql(store, "SELECT serial FROM counters", "");
	changed = now.epoch != bookmark->epoch || now.serial != bookmark->serial;
	if (now.epoch != bookmark->epoch) {
		board_forget_runs(board);
		bookmark->serial = 0;
	}
	if (changed)
		load_runs(store, board, bookmark->serial);
	store_commit(store);
	*bookmark = now;
	return changed;
}

int64_t store_next_run(struct store *store)
{
	return sql(store, "SELECT seq FROM sqlite_sequence WHERE name = 'runs'", "") + 1;
}

int64_t store_first_run_of(struct store *store, int64_t sweep)
{
	int64_t first = sql(store, "SELECT min(id) FROM runs WHERE sweep = ?", "i", sweep);

	return first ? first : store_next_run(store);
}

bool store_is_stale(struct store *store, struct digest key, int64_t sweep,
		    const struct bookmark *bookmark)
{
	return sql(store, "SELECT epoch FROM counters", "") != bookmark->epoch ||
	       sql(store, "SELECT 1 FROM runs WHERE serial > ? AND key = ? AND sweep != ?", "iki",
		   bookmark->serial, &key, sweep);
}

static int64_t next_serial(struct store *store)
{
	sql(store, "UPDATE counters SET serial = serial + 1", "");
	return sql(store, "SELECT serial FROM counters", "");
}

void store_add_run(struct store *store, struct attempt *attempt)
{
	sql(store,
	    "INSERT INTO runs (serial, sweep, key, task, commit_id, reason, host, class, remote,"
	    " queued, cpus, unclean, state) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'running')",
	    "iiksssssidii", next_serial(store), attempt->sweep, &attempt->key, attempt->task,
	    attempt->commit, attempt->reason, attempt->host, attempt->class,
	    (int64_t)attempt->remote, attempt->queued, (int64_t)attempt->cpus,
	    (int64_t)attempt->unclean);
	attempt->id = sqlite3_last_insert_rowid(store->db);
}

bool store_finish_run(struct store *store, int64_t run, const struct result *result)
{
	sql(store,
	    "UPDATE runs SET serial = ?, state = ?, status = ?, signature = ?, message = ?,"
	    " seconds = ? WHERE id = ? AND state = 'running'",
	    "isiisdi", next_serial(store), run_state_name(result->state), (int64_t)result->status,
	    (int64_t)result->signature, result->message, result->seconds, run);
	if (!sqlite3_changes(store->db))
		return false;
	if (result->state == RUN_PASSED)
		array_for_each(reading, &result->readings)
			sql(store, "INSERT INTO figures VALUES (?, ?, ?, ?, ?)", "issid", run,
			    reading->name, reading->unit, (int64_t)reading->higher_is_better,
			    reading->value);
	return true;
}

void store_adopt_run(struct store *store, int64_t run, int64_t sweep)
{
	sql(store, "UPDATE runs SET sweep = ? WHERE id = ?", "ii", sweep, run);
}

void store_delete_run(struct store *store, int64_t run)
{
	sql(store, "DELETE FROM figures WHERE run = ?", "i", run);
	sql(store, "DELETE FROM runs WHERE id = ?", "i", run);
	sql(store, "UPDATE counters SET epoch = epoch + 1", "");
}

void store_outdate_run(struct store *store, int64_t run, int64_t sweep)
{
	sql(store, "UPDATE runs SET serial = ?, outdated = ? WHERE id = ?", "iii",
	    next_serial(store), sweep, run);
}

unsigned int store_count_outdated(struct store *store, int64_t sweep, const char *task)
{
	return sql(store, "SELECT count(*) FROM runs WHERE outdated = ? AND task = ?", "is", sweep,
		   task);
}

void store_set_handle(struct store *store, int64_t run, const char *handle)
{
	sql(store, "UPDATE runs SET handle = ? WHERE id = ?", "si", handle, run);
}

static void read_attempt(struct attempt *attempt, sqlite3_stmt *query)
{
	*attempt = (struct attempt){
		.id = sqlite3_column_int64(query, 0),
		.sweep = sqlite3_column_int64(query, 1),
		.key = column_key(query, 2),
		.task = xstrdup(sql_text(query, 3)),
		.commit = xstrdup(sql_text(query, 4)),
		.reason = xstrdup(sql_text(query, 5)),
		.host = xstrdup(sql_text(query, 6)),
		.class = xstrdup(sql_text(query, 7)),
		.remote = sqlite3_column_int(query, 8),
		.handle = xstrdup(sql_text(query, 9)),
		.queued = sqlite3_column_double(query, 10),
		.cpus = sqlite3_column_int(query, 16),
		.unclean = sqlite3_column_int(query, 17),
		.outdated = sqlite3_column_int(query, 18),
		.result = { .state = column_state(query, 11),
			    .status = sqlite3_column_int(query, 12),
			    .signature = sqlite3_column_int64(query, 13),
			    .message = xstrdup(sql_text(query, 14)),
			    .seconds = sqlite3_column_double(query, 15) },
	};
}

static void read_attempts(struct store *store, sqlite3_stmt *query, struct attempts *attempts)
{
	attempts_free(attempts);
	while (sql_next(store, query))
		read_attempt(array_push(attempts), query);
}

void store_active_runs(struct store *store, struct attempts *attempts)
{
	read_attempts(store,
		      sql_query(store, SELECT_RUNS "WHERE state = 'running' ORDER BY id", ""),
		      attempts);
}

void store_runs_before(struct store *store, double time, struct attempts *attempts)
{
	read_attempts(
		store,
		sql_query(store, SELECT_RUNS "WHERE state != 'running' AND queued < ?", "d", time),
		attempts);
}

bool store_find_run(struct store *store, int64_t run, struct attempt *attempt)
{
	sqlite3_stmt *query = sql_query(store, SELECT_RUNS "WHERE id = ?", "i", run);

	*attempt = (struct attempt){ 0 };
	if (!sql_next(store, query))
		return false;
	read_attempt(attempt, query);
	sqlite3_finalize(query);
	return true;
}

/* A folder with a later id may belong to a run that is being added right now. */
static void remove_stray_folders(struct store *store)
{
	char *runs = xasprintf("%s/runs", store->folder);
	int64_t next = store_next_run(store);
	struct string_list folders = { 0 };

	list_folder(runs, &folders);
	array_for_each(folder, &folders) {
		int64_t run = strtoll(strrchr(*folder, '/') + 1, NULL, 10);

		if (run > 0 && run < next &&
		    !sql(store, "SELECT 1 FROM runs WHERE id = ?", "i", run))
			remove_tree(*folder);
	}
	strings_free(&folders);
	free(runs);
}

void store_tidy(struct store *store)
{
	remove_stray_folders(store);
	sql(store, "DELETE FROM sweeps WHERE NOT watch AND id < (SELECT max(id) - 100 FROM sweeps)",
	    "");
	/* It needs room for a copy, and can wait until there is some. */
	sqlite3_exec(store->db, "VACUUM", NULL, NULL, NULL);
}

void attempt_free(struct attempt *attempt)
{
	free(attempt->task);
	free(attempt->commit);
	free(attempt->reason);
	free(attempt->host);
	free(attempt->class);
	free(attempt->handle);
	result_free(&attempt->result);
}

void attempts_free(struct attempts *attempts)
{
	array_for_each(attempt, attempts)
		attempt_free(attempt);
	free(attempts->at);
	*attempts = (struct attempts){ 0 };
}
