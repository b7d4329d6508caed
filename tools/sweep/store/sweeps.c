// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The table of sweeps, and which of them are alive. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "tools/common/clock.h"
#include "tools/sweep/store/sql.h"

/* The kernel drops such a lock when its process dies, and no child inherits it. */
static struct flock presence_of(int64_t id)
{
	return (struct flock){ .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = id, .l_len = 1 };
}

void store_add_sweep(struct store *store, struct sweep *sweep)
{
	struct flock presence;

	sweep->started = wall_clock();
	store_begin(store);
	sql(store,
	    "INSERT INTO sweeps (text, base, tip, site, task, confirm, watch, started, began,"
	    " first_parent, incremental, tasks_path, tasks, options)"
	    " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
	    "ssssbiidiiisbb", sweep->text, sweep->range.base, sweep->range.tip, sweep->site,
	    &sweep->tasks.single, (int64_t)sweep->confirm, (int64_t)sweep->watch, sweep->started,
	    sweep->began, (int64_t)sweep->range.first_parent, (int64_t)sweep->incremental,
	    sweep->tasks.path, &sweep->tasks.file, &sweep->options);
	sweep->id = sqlite3_last_insert_rowid(store->db);
	presence = presence_of(sweep->id);
	if (fcntl(store->presence, F_SETLK, &presence))
		fatal("cannot lock %s/presence: %s", store->folder, strerror(errno));
	store_commit(store);
}

bool store_sweep_is_alive(const struct store *store, int64_t id)
{
	struct flock presence = presence_of(id);

	return !fcntl(store->presence, F_GETLK, &presence) && presence.l_type != F_UNLCK;
}

void store_tick(struct store *store, const struct sweep *sweep, const char *error)
{
	if (error)
		sql(store, "UPDATE sweeps SET last_error = ? WHERE id = ?", "si", error, sweep->id);
	else
		sql(store,
		    "UPDATE sweeps SET base = ?, tip = ?, last_tick = ?, last_error = NULL WHERE id = ?",
		    "ssdi", sweep->range.base, sweep->range.tip, wall_clock(), sweep->id);
}

static char *optional_text(sqlite3_stmt *query, int column)
{
	return *sql_text(query, column) ? xstrdup(sql_text(query, column)) : NULL;
}

static struct buffer column_bytes(sqlite3_stmt *query, int column)
{
	struct buffer bytes = { 0 };

	if (sqlite3_column_bytes(query, column))
		buffer_add(&bytes, sqlite3_column_blob(query, column),
			   sqlite3_column_bytes(query, column));
	return bytes;
}

bool store_find_sweep(struct store *store, struct sweep *sweep, bool watch)
{
	sqlite3_stmt *query = sql_query(
		store,
		"SELECT id, text, base, tip, site, task, confirm, watch, started, last_tick,"
		" last_error, began, first_parent, incremental, tasks_path, tasks, options"
		" FROM sweeps WHERE watch >= ? ORDER BY id DESC LIMIT 1",
		"i", (int64_t)watch);

	*sweep = (struct sweep){ 0 };
	if (!sql_next(store, query))
		return false;
	*sweep = (struct sweep){
		.id = sqlite3_column_int64(query, 0),
		.text = xstrdup(sql_text(query, 1)),
		.range = { optional_text(query, 2), xstrdup(sql_text(query, 3)),
			   sqlite3_column_int(query, 12) },
		.site = xstrdup(sql_text(query, 4)),
		.confirm = sqlite3_column_int(query, 6),
		.watch = sqlite3_column_int(query, 7),
		.started = sqlite3_column_double(query, 8),
		.last_tick = sqlite3_column_double(query, 9),
		.last_error = optional_text(query, 10),
		.began = sqlite3_column_int64(query, 11),
		.incremental = sqlite3_column_int(query, 13),
		.tasks = { column_bytes(query, 5), optional_text(query, 14),
			   column_bytes(query, 15) },
		.options = column_bytes(query, 16),
	};
	sqlite3_finalize(query);
	return true;
}

void sweep_free(struct sweep *sweep)
{
	free(sweep->text);
	range_free(&sweep->range);
	free(sweep->site);
	free(sweep->tasks.single.data);
	free(sweep->tasks.path);
	free(sweep->tasks.file.data);
	free(sweep->options.data);
	free(sweep->last_error);
}
