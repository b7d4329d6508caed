/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Statements whose values are always bound, never spliced in. Private to the store. */
#ifndef PMUTAB_SWEEP_STORE_SQL_H
#define PMUTAB_SWEEP_STORE_SQL_H

#include <sqlite3.h>

#include "tools/sweep/store/store.h"

/*
 * Prepares a statement. Each letter of "types" takes one argument: 'i' an int64_t, 'd' a double,
 * 's' a string or NULL, 'k' a struct digest *, and 'b' a struct buffer *.
 */
sqlite3_stmt *sql_query(struct store *store, const char *sql, const char *types, ...);
/* Steps to the next row. After the last one it frees the statement and returns false. */
bool sql_next(struct store *store, sqlite3_stmt *query);
/* Runs the statement to its end. Gives the first column of its last row, or 0. */
int64_t sql_run(struct store *store, sqlite3_stmt *query);
/* Never NULL. Good until the next step. */
const char *sql_text(sqlite3_stmt *query, int column);

#define sql(store, ...) sql_run(store, sql_query(store, __VA_ARGS__))

#endif
