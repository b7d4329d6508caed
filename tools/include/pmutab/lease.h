/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Holding CPUs. A lease is an answer of the allocator, written in a ledger that the users of the
 * machine share, so that nobody else is given the same CPUs until it ends.
 *
 *	lease = pmutab_lease_acquire(&options, &error);
 *	if (!fork()) {
 *		pmutab_lease_enter(lease);	or call it without a fork, to move in yourself
 *		exec...
 *	}
 *	wait...
 *	pmutab_lease_release(lease, &error);
 *
 * <pmutab/job.h> does the middle part, and measures it. If the holder dies, the lease lasts as
 * long as whatever entered it, and is then reclaimed by the next user of the ledger.
 */
#ifndef PMUTAB_LEASE_H
#define PMUTAB_LEASE_H

#include <pmutab/alloc.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmutab_lease;

enum pmutab_enforcement {
	/* Only as a wish: a cpuset where the caller may make one, else affinity. */
	PMUTAB_ENFORCE_DEFAULT,
	/* CPU affinity and memory policy. Needs no privilege; the job can undo it. */
	PMUTAB_ENFORCE_AFFINITY,
	/* A cgroup, which keeps the job in. */
	PMUTAB_ENFORCE_CPUSET,
	/* A partition of cgroup v2, which also keeps every other process out. */
	PMUTAB_ENFORCE_PARTITION,
};

/* What else to hold, unused, around the leased CPUs. */
enum pmutab_quiet {
	PMUTAB_QUIET_NONE,
	PMUTAB_QUIET_CORE, /* the other threads of their cores */
	PMUTAB_QUIET_CACHE, /* the other CPUs of their last-level caches */
};

#define PMUTAB_WAIT_FOREVER UINT32_MAX

/*
 * Memory comes from the nodes of the lease's CPUs alone, even when they are full. By default those
 * are only preferred, and a caller that has a memory policy of its own keeps it.
 */
#define PMUTAB_LEASE_BIND_MEMORY (1U << 0)

/* Only @size and @request are needed; zero is the default of everything else. */
struct pmutab_lease_options {
	size_t size; /* sizeof(struct pmutab_lease_options) */
	/* Its pool is narrowed to what the queue offers and the caller may use. */
	const struct pmutab_request *request;
	const char *queue; /* by default "default"; inside another lease, that one's */
	const char *label; /* what the lease is for. Every user can read it. */
	enum pmutab_enforcement enforcement; /* reached, or the call fails */
	enum pmutab_quiet quiet;
	uint32_t wait_ms; /* how long to queue for CPUs that others hold */

	/* Told once, if the call has to queue, what it is short of. */
	void (*waiting)(void *context, const char *reason);
	void *context;

	const struct pmutab_tables *tables; /* for the names of kinds of cores */
	const char *state_dir; /* the ledger; by default $PMUTAB_STATE_DIR, else the machine's */
	const char *config; /* the queues; by default $PMUTAB_CONFIG, else /etc/pmutab.conf */
	unsigned long flags; /* PMUTAB_LEASE_* */
};

/*
 * Chooses free CPUs, records them, and prepares their enforcement. Nothing runs on them until it
 * calls pmutab_lease_enter(). A caller that is inside a lease is served from that lease's CPUs.
 * The lease owns a few descriptors, which close on exec. Returns NULL and sets errno:
 *
 *   EBUSY       others hold the CPUs, or are queueing for them
 *   ETIMEDOUT   they still did after @wait_ms
 *   EINTR       a signal handler ran during the wait
 *   ENOSPC      no amount of waiting would do; or the ledger's disk is full
 *   ENOENT      there is no such queue, kind or node
 *   EOPNOTSUPP  the enforcement that was asked for cannot be had here
 *   EINVAL      the request or the configuration is malformed
 *   EPROTO      the ledger or the configuration is of a later release
 */
struct pmutab_lease *pmutab_lease_acquire(const struct pmutab_lease_options *options,
					  struct pmutab_error *error);

/*
 * Moves the calling thread, and whatever it starts, onto the lease's CPUs and memory (into a cgroup
 * v2, the whole process goes), and has the lease's lock stay open across exec. It is safe between
 * fork() and exec. Fails with the kernel's errno, or with -EXDEV if the CPUs that it reads back are
 * not the lease's.
 */
int pmutab_lease_enter(struct pmutab_lease *lease);

/*
 * "NAME=value" for each variable that a job should be given, then NULL: PMUTAB_CPUS, PMUTAB_LEASE
 * and, if the ledger was moved, PMUTAB_STATE_DIR. The lease owns them.
 */
const char *const *pmutab_lease_environment(const struct pmutab_lease *lease);

/*
 * Asks the kernel whether the lease still has what it was granted. Once hot-unplug or another
 * cgroup has been seen to break it, this fails with -EXDEV for good, and the ledger says so too.
 */
int pmutab_lease_check(struct pmutab_lease *lease, struct pmutab_error *error);

/*
 * Adds a run to the status and usage that the ledger keeps once the lease ends, for a caller that
 * starts its own processes; <pmutab/job.h> does it itself. @status is as a shell gives it.
 */
void pmutab_lease_add_run(struct pmutab_lease *lease, int status, uint64_t wall_ns,
			  uint64_t user_ns, uint64_t system_ns, uint64_t peak_bytes);

/*
 * Gives the CPUs back and frees @lease, which may be NULL, whatever the result. A caller that had
 * entered it is moved out; every other process in its cgroup is killed. Without a cgroup nothing is
 * killed, and the CPUs stay taken while any process holds the lock. Fails with -EBUSY if the cgroup
 * cannot be removed: the lease is then stuck until a later reclaim.
 */
int pmutab_lease_release(struct pmutab_lease *lease, struct pmutab_error *error);

/*
 * The same without freeing, for a caller that wants to see how the lease ended. All that it is then
 * good for is pmutab_lease_info(), pmutab_lease_topology() and pmutab_lease_release().
 */
int pmutab_lease_finish(struct pmutab_lease *lease, struct pmutab_error *error);

enum pmutab_lease_state {
	PMUTAB_LEASE_WAITING, /* in the queue; it has no CPUs yet */
	PMUTAB_LEASE_RUNNING,
	PMUTAB_LEASE_ORPHANED, /* its holder died, and its job runs on */
	PMUTAB_LEASE_ENDING, /* released, and the last processes are not gone yet */
	PMUTAB_LEASE_STUCK, /* its cgroup could not be removed */
	PMUTAB_LEASE_FINISHED,
	PMUTAB_LEASE_LOST, /* over, but its holder died without saying how */
	PMUTAB_LEASE_DAMAGED, /* its record cannot be read */
};

/* What a lease's jobs came to, in sum. Later releases may add to the end. */
struct pmutab_outcome {
	int32_t status; /* of the last, as a shell gives it: 128 + N after signal N */
	uint32_t runs;
	uint64_t wall_ns;
	uint64_t user_ns;
	uint64_t system_ns;
	uint64_t peak_bytes; /* the highest */
};

/* Strings hold no control characters, and are "" if absent. Later releases may add to the end. */
struct pmutab_lease_info {
	char id[16];
	char parent[16]; /* the lease that this one is nested in */
	char queue[64];
	char label[200];
	char fallback[256]; /* why the enforcement is less than the default would have it */
	char broken[200]; /* what broke the lease */
	char problem[256]; /* why it is stuck or damaged */
	char cgroup[1024]; /* the folder of its cpuset */

	enum pmutab_lease_state state;
	enum pmutab_enforcement enforcement;
	bool holds_cpus; /* nobody else can have @cpus and @idle now */
	uint32_t uid;
	uint32_t pid; /* of the holder */
	uint32_t count; /* of CPUs asked for */
	uint64_t started_ms; /* since 1970; of a waiting lease, when it joined the queue */
	uint64_t ended_ms; /* or 0 */

	struct pmutab_cpuset cpus;
	struct pmutab_cpuset idle; /* the quiet neighbours */
	struct pmutab_cpuset nodes; /* for its memory; empty if it keeps its caller's policy */
	const struct pmutab_outcome *outcome; /* NULL until a job has ended */
	uint32_t prefers_nodes; /* 0 if its memory is bound to @nodes, and 1 if others may help out
				 */
};

/* The function hides the struct in C++, so write "struct pmutab_lease_info" there too. */
#if defined(__cplusplus) && defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif
/* Both results belong to the lease. The topology is the one that its CPUs were chosen from. */
const struct pmutab_lease_info *pmutab_lease_info(const struct pmutab_lease *lease);
const struct pmutab_topology *pmutab_lease_topology(const struct pmutab_lease *lease);
#if defined(__cplusplus) && defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

/* "affinity", "stuck", ...; NULL past the last value. */
const char *pmutab_enforcement_name(enum pmutab_enforcement enforcement);
const char *pmutab_lease_state_name(enum pmutab_lease_state state);

#ifdef __cplusplus
}
#endif

#endif
