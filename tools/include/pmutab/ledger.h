/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Looking at the ledger of leases, and putting it right. */
#ifndef PMUTAB_LEDGER_H
#define PMUTAB_LEDGER_H

#include <pmutab/lease.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A snapshot, which never changes. */
struct pmutab_ledger;

struct pmutab_ledger_options {
	size_t size; /* sizeof(struct pmutab_ledger_options) */
	const char *state_dir; /* as in struct pmutab_lease_options */
};

/*
 * Reads the ledger, after reclaiming the caller's dead leases as far as that takes no waiting. It
 * waits for no lock either. @options may be NULL, and a ledger that does not exist is empty.
 * Returns NULL and sets errno: EPROTO if a record is of a later release.
 */
struct pmutab_ledger *pmutab_ledger_read(const struct pmutab_ledger_options *options,
					 struct pmutab_error *error);
void pmutab_ledger_free(struct pmutab_ledger *ledger);

/* The lease at @index, oldest first; NULL past the last. The snapshot owns it. */
const struct pmutab_lease_info *pmutab_ledger_lease(const struct pmutab_ledger *ledger,
						    size_t index);

/*
 * Sets @leased to the CPUs that leases hold, apart from the leases that the caller runs in, and
 * @reserved to those that the configuration or another program's exclusive cpuset keeps back.
 * Together they are the @busy of a request that holds nothing. @config is as in struct
 * pmutab_lease_options.
 */
int pmutab_ledger_taken(const struct pmutab_ledger *ledger, const char *config,
			struct pmutab_cpuset *leased, struct pmutab_cpuset *reserved,
			struct pmutab_error *error);

/* Valid during the call that is given it. Later releases may add to the end. */
struct pmutab_foreign_cpuset {
	const char *path;
	const struct pmutab_cpuset *cpus;
	bool exclusive; /* so its CPUs are never leased from outside */
};

/*
 * Visits each cgroup that names CPUs and is not of this ledger. A result other than 0 ends the
 * loop, which returns it.
 */
int pmutab_ledger_for_each_foreign(const struct pmutab_ledger *ledger,
				   int (*visit)(void *context,
						const struct pmutab_foreign_cpuset *cpuset),
				   void *context);

enum pmutab_finding {
	PMUTAB_RECLAIMED, /* a dead or stuck lease, or a stray cpuset, is now gone */
	PMUTAB_COLLECTED, /* a finished lease is no longer listed */
	PMUTAB_STILL_STUCK,
	PMUTAB_MISMATCH, /* the ledger and the kernel disagree, and that was left as it is */
};

struct pmutab_reclaim_options {
	size_t size; /* sizeof(struct pmutab_reclaim_options) */
	const char *state_dir;
	/* Told each finding. @id is the lease's. The strings are valid during the call. */
	void (*report)(void *context, enum pmutab_finding finding, const char *id,
		       const char *message);
	void *context;
	bool keep_finished; /* collect nothing */
};

/*
 * Tears down what is dead or stuck, waiting a little for each; compares the ledger with the
 * kernel's cgroups; and collects finished leases. It changes only the caller's own leases, or
 * anyone's if the caller is root. Returns how many findings are PMUTAB_STILL_STUCK or
 * PMUTAB_MISMATCH, or a negative errno.
 */
int pmutab_reclaim(const struct pmutab_reclaim_options *options, struct pmutab_error *error);

#ifdef __cplusplus
}
#endif

#endif
