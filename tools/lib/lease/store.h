/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The ledger's folder, and the locks on it and on its records.
 *
 * The folder is sticky and every record is a file of its holder's, so the kernel vouches for who
 * wrote what. Readers take no lock. Only the granting of CPUs is serialised, by a flock() on the
 * folder. Who is alive is told by locks on a record's bytes, which die with their processes.
 */
#ifndef PMUTAB_LEASE_STORE_H
#define PMUTAB_LEASE_STORE_H

#include "tools/lib/lease/record.h"

#include <signal.h>

#define LIVE_SUFFIX ".lease"
#define NEW_SUFFIX ".new" /* being created, under the folder's lock */
#define TURN_SUFFIX ".turn" /* a FIFO that a waiting lease keeps open, for those behind it */
#define FILED_SUFFIX ".%u.done" /* with its owner's uid */

#define STORE_NAME_SIZE 40

#define PRIVATE_MODE 0600
/* Of a finished record whose label all may read. Release 0.1.0 left its own at 0644. */
#define PUBLIC_FILED_MODE 0444

struct pmutab__store {
	int dir; /* -1 if there is no ledger yet */
	char *path;
	bool is_moved; /* from the machine's own folder */
	uid_t caller;
	bool is_private; /* pmutab__keep_private() has seen its files */
	char boot[40];
	char cgroup_prefix[20]; /* "pmutab-TAG-": the names of this ledger's cgroups start so */
	sigset_t former_mask; /* while the folder is locked */
};

/* Closing is harmless after a failure. */
int pmutab__store_open(struct pmutab__store *store, const char *state_dir, bool create,
		       struct pmutab_error *error);
void pmutab__store_close(struct pmutab__store *store);

int pmutab__store_lock(struct pmutab__store *store, uint32_t timeout_ms,
		       struct pmutab_error *error);
void pmutab__store_unlock(struct pmutab__store *store);

/* Writes "ID" and @suffix into @name, of STORE_NAME_SIZE bytes, and returns it. */
char *pmutab__store_name(char *name, const char *id, const char *suffix);
#define NAME_OF(id, suffix) pmutab__store_name((char[STORE_NAME_SIZE]){ 0 }, (id), (suffix))

/*
 * Under the folder's lock: writes a new record. Returns a descriptor with the holder's and the
 * editor's lock, which pmutab__store_let_go() ends.
 */
int pmutab__store_create(struct pmutab__store *store, struct pmutab__record *record);
/* The same for a record that exists, with the editor's lock alone; -EALREADY if another has it. */
int pmutab__store_edit(struct pmutab__store *store, const char *id);
void pmutab__store_let_go(int fd);

/* Returns a read-only descriptor with the job's lock, which also spells out the record's CPUs. */
int pmutab__store_lock_for_job(struct pmutab__store *store, const struct pmutab__record *record);
bool pmutab__store_job_is_locked(int fd);

int pmutab__store_save(int fd, struct pmutab__record *record);

/*
 * Reads the record of lease @id from @fd, and who has locks on it. One that cannot be understood
 * comes back as damaged, with the CPUs that its locks name. Fails with -EPROTO or -ENOMEM.
 */
int pmutab__store_load(int fd, const char *id, struct pmutab__record *record);

#endif
