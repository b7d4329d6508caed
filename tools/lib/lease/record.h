/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * One lease as the ledger stores it. A record's file is two slots of equal size, which are written
 * in turn and in place: an update needs no new space, and one that is cut short spoils nothing.
 */
#ifndef PMUTAB_LEASE_RECORD_H
#define PMUTAB_LEASE_RECORD_H

#include <pmutab/lease.h>
#include <sys/types.h>

#define RECORD_VERSION 1
#define LEASE_ID_LENGTH 13 /* hexadecimal digits: microseconds since 1970 */

struct pmutab__record {
	/* Stored. Of the states, only the holder's own view: never orphaned or damaged. */
	struct pmutab_lease_info info;
	struct pmutab_outcome outcome;
	struct pmutab_cpuset pool; /* what a waiting lease could be given */
	char boot[40];
	uint64_t sequence; /* the slot with the higher one is the newer */
	uint64_t start_ticks; /* of the holder */
	uint32_t lock_fd; /* under which number its job inherits the lock */
	uint32_t ready; /* its enforcement is in place */
	uint32_t pins; /* its CPUs are not simply all of its holder's */
	uint32_t job_pid; /* of its latest command, if it has no cgroup */
	uint64_t job_start_ticks;
	uint32_t is_public; /* its label is for all to read. Without this it may hold arguments. */

	/* Of its file. */
	size_t slot_size;
	dev_t device;
	ino_t inode;

	/* As the survey judged it. */
	bool has_holder;
	bool is_locked; /* by its job */
	bool is_unsettled; /* its owner has something to tear down or to file */
	bool is_filed; /* among the finished */
	bool has_foreign_cgroup; /* what it names is not its owner's */
};

void pmutab__record_release(struct pmutab__record *record);

/* A slot size that every later state of @record fits in, given the highest CPU's number. */
size_t pmutab__record_slot_size(const struct pmutab__record *record, unsigned int last_cpu);

/* Fills a slot; -EOVERFLOW if it is too small. */
int pmutab__record_encode(const struct pmutab__record *record, char *slot, size_t size);

/*
 * Reads the newer whole slot of a file's @bytes, which it changes, into a zeroed @record. Fails
 * with -EBADMSG, with -EPROTO for a later version, or with -ENOMEM.
 */
int pmutab__record_decode(struct pmutab__record *record, char *bytes, size_t size);

/* Whether @text starts with a lease's id, and then @suffix and no more. */
bool pmutab__is_id(const char *text, const char *suffix);
/* The lease's id in a cgroup's @name, "pmutab-TAG-ID"; NULL if it is no such name. */
const char *pmutab__id_of_cgroup(const char *name);

uint32_t pmutab__hash(const char *bytes, size_t size);

#endif
