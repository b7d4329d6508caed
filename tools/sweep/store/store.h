/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The sweep's database, and the folders beside it. Several processes may use it at once. A failure
 * of SQLite ends the program, and leaves the last transaction that was committed.
 */
#ifndef PMUTAB_SWEEP_STORE_STORE_H
#define PMUTAB_SWEEP_STORE_STORE_H

#include "tools/sweep/repo/survey.h"
#include "tools/sweep/runner/job.h"
#include "tools/sweep/runner/worktree.h"

#define STORE_VERSION 2

struct store {
	struct sqlite3 *db;
	char *repository; /* the common git folder */
	char *checkout; /* the top of the user's, or "" */
	char *folder;
	int presence; /* a file in which each live sweep locks the byte at its id */
};

/* Sets the paths, and opens nothing. */
void store_locate(struct store *store);
/* Without "create", a repository that has no database gets an empty one in memory. */
void store_open(struct store *store, bool create);
void store_close(struct store *store);
void store_begin(struct store *store);
void store_commit(struct store *store);
bool store_is_writable(struct store *store);
/* New strings. "name" may be NULL for the run's folder itself. */
char *store_run_path(const struct store *store, int64_t run, const char *name);
/* Holds some room on the disk back, or gives it up, so that a full disk can be tidied. */
void store_keep_room(const struct store *store, bool keep);
/* A word that tells this database's Slurm jobs from all others. */
char *store_token(struct store *store);

static inline struct origin store_origin(const struct store *store)
{
	return (struct origin){ store->repository, store->checkout, store->folder };
}

/* One use of "run", as far as later commands need it. */
struct sweep {
	int64_t id;
	char *text; /* the range as it was written */
	struct range range;
	char *site;
	struct given_tasks tasks;
	struct buffer options; /* a record of the others that a resumed sweep takes over */
	unsigned int confirm;
	bool watch, incremental;
	int64_t began; /* runs with a lower id are remembered */
	double started, last_tick; /* seconds since 1970; 0 for never */
	char *last_error; /* of the latest tick, or NULL */
};

/* Sets the id. The sweep is alive until this process closes the store or ends. */
void store_add_sweep(struct store *store, struct sweep *sweep);
/* Notes a good tick and the range that it saw, or else the error. */
void store_tick(struct store *store, const struct sweep *sweep, const char *error);
/* The latest sweep, or the latest of those that watch. False if there is none. */
bool store_find_sweep(struct store *store, struct sweep *sweep, bool watch);
bool store_sweep_is_alive(const struct store *store, int64_t id);
void sweep_free(struct sweep *sweep);

/* A run as it is stored. */
struct attempt {
	int64_t id, sweep;
	struct digest key;
	char *task, *commit, *reason;
	char *host, *class;
	bool remote;
	char *handle; /* the runner's pid or Slurm's job id; "" until it is known */
	double queued; /* seconds since 1970 */
	unsigned int cpus;
	bool unclean; /* as in struct run */
	bool outdated; /* later runs contradicted it, so it no longer counts */
	struct result result; /* without the readings */
};

struct attempts {
	struct attempt *at;
	size_t count, capacity;
};

/* How far a board has caught up with the database. All zero is not at all. */
struct bookmark {
	int64_t epoch, serial;
};

/* Brings the board's runs up to date. True if anything changed. */
bool store_sync(struct store *store, struct board *board, struct bookmark *bookmark);
int64_t store_next_run(struct store *store);
/* The next id, if the sweep has no run. */
int64_t store_first_run_of(struct store *store, int64_t sweep);
/* Whether, since the bookmark, a sweep but this has news of the key, or runs were forgotten. */
bool store_is_stale(struct store *store, struct digest key, int64_t sweep,
		    const struct bookmark *bookmark);

/* These four belong inside a transaction. */
void store_add_run(struct store *store, struct attempt *attempt);
/* False if the run was finished already. */
bool store_finish_run(struct store *store, int64_t run, const struct result *result);
void store_delete_run(struct store *store, int64_t run);
void store_outdate_run(struct store *store, int64_t run, int64_t sweep);

/* How many results of the task the sweep has outdated. */
unsigned int store_count_outdated(struct store *store, int64_t sweep, const char *task);
void store_adopt_run(struct store *store, int64_t run, int64_t sweep);
void store_set_handle(struct store *store, int64_t run, const char *handle);
void store_active_runs(struct store *store, struct attempts *attempts);
/* The runs that are over and were queued before a time. */
void store_runs_before(struct store *store, double time, struct attempts *attempts);
bool store_find_run(struct store *store, int64_t run, struct attempt *attempt);
/* Removes the folders of runs that no longer exist, and old sweeps, and shrinks the file. */
void store_tidy(struct store *store);
void attempt_free(struct attempt *attempt);
void attempts_free(struct attempts *attempts);

#endif
