// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Opens the database, makes its tables, and runs statements. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/clock.h"
#include "tools/sweep/base/file.h"
#include "tools/sweep/store/sql.h"

#define APPLICATION_ID 0x706d7573 /* "pmus" */
#define BUSY_SECONDS 120
#define SPARE_BYTES (256 << 10)

/* upgrades[N] turns version N into version N + 1. A release may only ever append to this. */
static const char *const upgrades[STORE_VERSION] = {
	/* "serial" counts changes to runs, and "epoch" deletions, so that readers can catch up. */
	"CREATE TABLE counters (token TEXT NOT NULL, serial INT NOT NULL, epoch INT NOT NULL);"
	"INSERT INTO counters VALUES (lower(hex(randomblob(4))), 0, 1);"
	"CREATE TABLE sweeps (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, base TEXT,"
	" tip TEXT NOT NULL, site TEXT NOT NULL, task BLOB, confirm INT NOT NULL,"
	" watch INT NOT NULL, started REAL NOT NULL, last_tick REAL, last_error TEXT);"
	"CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, serial INT NOT NULL,"
	" sweep INT NOT NULL, key BLOB NOT NULL, task TEXT NOT NULL, commit_id TEXT NOT NULL,"
	" reason TEXT NOT NULL, host TEXT NOT NULL, class TEXT NOT NULL, remote INT NOT NULL,"
	" handle TEXT, queued REAL NOT NULL, state TEXT NOT NULL, status INT, signature INT,"
	" message TEXT, seconds REAL);"
	"CREATE INDEX runs_by_serial ON runs (serial);"
	"CREATE INDEX active_runs ON runs (id) WHERE state = 'running';"
	"CREATE TABLE figures (run INT NOT NULL REFERENCES runs, name TEXT NOT NULL,"
	" unit TEXT NOT NULL, higher_is_better INT NOT NULL, value REAL NOT NULL);"
	"CREATE INDEX figures_by_run ON figures (run);",
	/* "outdated" is the sweep whose runs contradicted this one. */
	"ALTER TABLE runs ADD COLUMN outdated INT;"
	"ALTER TABLE runs ADD COLUMN unclean INT NOT NULL DEFAULT 0;"
	"ALTER TABLE runs ADD COLUMN cpus INT NOT NULL DEFAULT 0;"
	"ALTER TABLE sweeps ADD COLUMN began INT NOT NULL DEFAULT 0;"
	"ALTER TABLE sweeps ADD COLUMN first_parent INT NOT NULL DEFAULT 0;"
	"ALTER TABLE sweeps ADD COLUMN incremental INT NOT NULL DEFAULT 0;"
	"ALTER TABLE sweeps ADD COLUMN tasks_path TEXT;"
	"ALTER TABLE sweeps ADD COLUMN tasks BLOB;"
	"ALTER TABLE sweeps ADD COLUMN options BLOB;",
};

static _Noreturn void give_up(const struct store *store)
{
	int code = sqlite3_errcode(store->db);
	bool damaged = code == SQLITE_CORRUPT || code == SQLITE_NOTADB;

	fatal("%s/sweep.db: %s%s", store->folder, sqlite3_errmsg(store->db),
	      damaged ? "; remove its folder to start afresh" : "");
}

static int bind(sqlite3_stmt *query, int position, char type, va_list *values)
{
	const struct buffer *buffer;

	switch (type) {
	case 'i':
		return sqlite3_bind_int64(query, position, va_arg(*values, int64_t));
	case 'd':
		return sqlite3_bind_double(query, position, va_arg(*values, double));
	case 's':
		return sqlite3_bind_text(query, position, va_arg(*values, const char *), -1, NULL);
	case 'k':
		return sqlite3_bind_blob(query, position, va_arg(*values, const struct digest *),
					 sizeof(struct digest), NULL);
	default:
		buffer = va_arg(*values, const struct buffer *);
		return sqlite3_bind_blob(query, position, buffer->data, buffer->size, NULL);
	}
}

sqlite3_stmt *sql_query(struct store *store, const char *sql, const char *types, ...)
{
	sqlite3_stmt *query;
	va_list values;

	if (sqlite3_prepare_v2(store->db, sql, -1, &query, NULL))
		give_up(store);
	va_start(values, types);
	for (int i = 0; types[i]; i++)
		if (bind(query, i + 1, types[i], &values))
			give_up(store);
	va_end(values);
	return query;
}

bool sql_next(struct store *store, sqlite3_stmt *query)
{
	int status = sqlite3_step(query);

	if (status != SQLITE_ROW && status != SQLITE_DONE)
		give_up(store);
	if (status == SQLITE_DONE)
		sqlite3_finalize(query);
	return status == SQLITE_ROW;
}

int64_t sql_run(struct store *store, sqlite3_stmt *query)
{
	int64_t value = 0;

	while (sql_next(store, query))
		value = sqlite3_column_int64(query, 0);
	return value;
}

const char *sql_text(sqlite3_stmt *query, int column)
{
	const unsigned char *text = sqlite3_column_text(query, column);

	return text ? (const char *)text : "";
}

void store_begin(struct store *store)
{
	sql(store, "BEGIN IMMEDIATE", "");
}

void store_commit(struct store *store)
{
	sql(store, "COMMIT", "");
}

static int64_t checked_version(struct store *store)
{
	int64_t version = sql(store, "PRAGMA user_version", "");

	if (version > STORE_VERSION)
		die(STATUS_REFUSED,
		    "%s/sweep.db is of version %" PRId64
		    ", from a newer release; this one reads up to %d",
		    store->folder, version, STORE_VERSION);
	if (version < 0 || (version && sql(store, "PRAGMA application_id", "") != APPLICATION_ID))
		die(STATUS_REFUSED, "%s/sweep.db is not a sweep's database", store->folder);
	return version;
}

/* Changing the journal does not wait for other connections as other statements do. */
static void use_write_ahead_log(struct store *store)
{
	double deadline = steady_clock() + BUSY_SECONDS;

	while (sqlite3_exec(store->db, "PRAGMA journal_mode = WAL", NULL, NULL, NULL) ==
		       SQLITE_BUSY &&
	       steady_clock() < deadline)
		sqlite3_sleep(5);
}

static void upgrade(struct store *store)
{
	char stamp[100];

	use_write_ahead_log(store);
	store_begin(store);
	for (int64_t version = checked_version(store); version < STORE_VERSION; version++)
		if (sqlite3_exec(store->db, upgrades[version], NULL, NULL, NULL))
			give_up(store);
	snprintf(stamp, sizeof(stamp), "PRAGMA user_version = %d; PRAGMA application_id = %d",
		 STORE_VERSION, APPLICATION_ID);
	if (sqlite3_exec(store->db, stamp, NULL, NULL, NULL))
		give_up(store);
	store_commit(store);
}

static void move_into_memory(struct store *store)
{
	sqlite3 *file = store->db;
	sqlite3_backup *copy;

	if (sqlite3_open(":memory:", &store->db) ||
	    !(copy = sqlite3_backup_init(store->db, "main", file, "main")))
		give_up(store);
	sqlite3_backup_step(copy, -1);
	if (sqlite3_backup_finish(copy))
		give_up(store);
	sqlite3_close(file);
}

void store_locate(struct store *store)
{
	*store = (struct store){ .repository = git_common_folder(),
				 .checkout = git_checkout_folder(),
				 .presence = -1 };
	store->folder = xasprintf("%s/pmutab-sweep", store->repository);
}

void store_open(struct store *store, bool create)
{
	bool read_only;
	char *path;

	store_locate(store);
	if (create && !make_folders(store->folder))
		fatal("cannot make %s: %s", store->folder, strerror(errno));

	path = xasprintf("%s/presence", store->folder);
	store->presence = open(path, O_CLOEXEC | (create ? O_RDWR | O_CREAT : O_RDONLY), 0666);
	free(path);

	path = xasprintf("%s/sweep.db", store->folder);
	if (sqlite3_open(create || path_exists(path) ? path : ":memory:", &store->db))
		give_up(store);
	free(path);
	sqlite3_busy_timeout(store->db, BUSY_SECONDS * 1000);
	read_only = !store_is_writable(store);
	if (checked_version(store) < STORE_VERSION) {
		if (read_only)
			move_into_memory(store);
		upgrade(store);
	}
	if (read_only)
		sql(store, "PRAGMA query_only = ON", "");
	/* A kill loses nothing. A power failure may undo the last commits, but does no damage. */
	sql(store, "PRAGMA synchronous = NORMAL", "");
}

void store_close(struct store *store)
{
	sqlite3_close(store->db);
	if (store->presence >= 0)
		close(store->presence);
	free(store->repository);
	free(store->checkout);
	free(store->folder);
}

bool store_is_writable(struct store *store)
{
	return !sqlite3_db_readonly(store->db, "main") && !sql(store, "PRAGMA query_only", "");
}

char *store_run_path(const struct store *store, int64_t run, const char *name)
{
	return xasprintf("%s/runs/%" PRId64 "%s%s", store->folder, run, name ? "/" : "",
			 name ? name : "");
}

void store_keep_room(const struct store *store, bool keep)
{
	char *path = xasprintf("%s/spare", store->folder);
	int spare = keep ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666) : -1;

	if (spare >= 0) {
		posix_fallocate(spare, 0, SPARE_BYTES);
		close(spare);
	}
	if (!keep)
		unlink(path);
	free(path);
}

char *store_token(struct store *store)
{
	sqlite3_stmt *query = sql_query(store, "SELECT token FROM counters LIMIT 1", "");
	struct buffer token = { 0 };

	while (sql_next(store, query))
		buffer_add_string(&token, sql_text(query, 0));
	return buffer_take(&token);
}
