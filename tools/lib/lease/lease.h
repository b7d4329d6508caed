/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A lease in the hands of its holder. */
#ifndef PMUTAB_LEASE_LEASE_H
#define PMUTAB_LEASE_LEASE_H

#include "tools/lib/cgroup/hierarchy.h"
#include "tools/lib/lease/store.h"

/* Linux allows 1024 nodes at most. */
#define NODE_WORDS PMUTAB_CPUSET_WORDS(1024)

struct pmutab__memory_policy {
	int mode;
	unsigned long nodes[NODE_WORDS];
};

struct pmutab_lease {
	struct pmutab__store store;
	struct pmutab__record record;
	struct pmutab_topology *topology;
	struct pmutab__hierarchy hierarchy;
	struct pmutab__place place;
	char *environment[4];

	/* Each is -1 while there is none. */
	int record_fd; /* with the holder's lock */
	int job_fd; /* with the lock that the job inherits */
	int members_fd; /* the cgroup's file that a task joins by */

	/* For pmutab_lease_enter(), which must not allocate, and for going back. */
	bool is_entered;
	struct pmutab__memory_policy policy; /* its mode is 0 if the caller's stays */
	struct pmutab__memory_policy former_policy;
	struct pmutab_cpuset former_affinity, read_back;
};

/* memory.c */

/* Decides on the lease's memory nodes, once it has its CPUs. */
int pmutab__plan_memory(struct pmutab_lease *lease, bool binds);
/* Safe between fork() and exec. */
int pmutab__enter_memory(const struct pmutab_lease *lease);
void pmutab__leave_memory(const struct pmutab_lease *lease);

/* enforce.c */

/*
 * Puts the recorded level in place and reads it back. If that fails and @may_fall_back, the lease
 * goes on with affinity, and says why.
 */
int pmutab__enforce(struct pmutab_lease *lease, bool may_fall_back, struct pmutab_error *error);
/* Takes the caller out of the cgroup and the memory policy that it has entered. */
void pmutab__leave(struct pmutab_lease *lease);

/* inspect.c */

/* Fails with -EXDEV and the reason if the kernel no longer gives a lease what it was granted. */
int pmutab__inspect(const struct pmutab_lease_info *info, struct pmutab_error *why);

/*
 * Adds to @foreign the CPUs of others' exclusive cpusets in @folder (with @shared_too, of all their
 * cpusets), and to @busy those of this ledger's populated ones, whatever their records say.
 */
int pmutab__inspect_siblings(const struct pmutab__store *store, const char *folder, bool shared_too,
			     struct pmutab_cpuset *foreign, struct pmutab_cpuset *busy);

/* lease.c */

/* Records the process that the job starts with, by which it is known if it closes its lock. */
void pmutab__lease_note_job(struct pmutab_lease *lease, struct pmutab__sysfs *root, pid_t pid);
/* Drops its locks and descriptors, and writes nothing. */
void pmutab__lease_let_go(struct pmutab_lease *lease);

#endif
