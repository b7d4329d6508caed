/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Choosing CPUs. The allocator is a pure function: it holds nothing, reads nothing but its
 * arguments, and gives the same answer to the same question.
 */
#ifndef PMUTAB_ALLOC_H
#define PMUTAB_ALLOC_H

#include <pmutab/topology.h>

#ifdef __cplusplus
extern "C" {
#endif

enum pmutab_policy {
	/* Fewest nodes, then split cores, packages and caches; then best fit, lowest numbers. */
	PMUTAB_PACKED,
	/* Every core gets one thread before any gets a second. */
	PMUTAB_SPREAD,
	/* Equal shares from the fewest nodes that can give them, or from those in @nodes. */
	PMUTAB_BALANCED,
	/* The largest runs of consecutive numbers that fit, from the top. */
	PMUTAB_CONTIGUOUS,
};

/* Take every thread of a core or none. */
#define PMUTAB_ALLOC_WHOLE_CORES (1U << 0)
/* Take isolated CPUs only. */
#define PMUTAB_ALLOC_ISOLATED (1U << 1)

/* Only @size and @count are needed; zero is the default of everything else. */
struct pmutab_request {
	size_t size; /* sizeof(struct pmutab_request) */
	unsigned int count;
	enum pmutab_policy policy;
	unsigned long flags; /* PMUTAB_ALLOC_* */

	/* By default the allowed CPUs that are not isolated, or with the flag those that are. */
	const struct pmutab_cpuset *pool;
	/* CPUs that others hold, and so are not free even if in the pool. */
	const struct pmutab_cpuset *busy;
	/* A kind's name, core name or PMU, or "any". By default the fastest that can serve. */
	const char *kind;

	/* Free CPUs to take before all others. */
	const struct pmutab_cpuset *reuse;
	/* Ids of the nodes to take from next, then the nearest others. By default those with
	 * memory. */
	const struct pmutab_cpuset *nodes;

	/* Told each reason for the choice, as one line that is valid during the call. */
	void (*explain)(void *context, const char *reason);
	void *context;

	/* Working memory, of any alignment. Without it, the call uses malloc(). */
	void *scratch;
	size_t scratch_size;
};

/* Bytes of scratch that are enough, in every release, for so many online CPUs and nodes. */
#define PMUTAB_ALLOC_SCRATCH(cpus, nodes) (1024 + 256 * ((size_t)(cpus) + (size_t)(nodes)))

/* Bytes of scratch that this release needs for @topology. */
size_t pmutab_alloc_scratch_size(const struct pmutab_topology *topology);

/*
 * Replaces @cpus by exactly @request->count free CPUs, or fails and leaves it alone. @cpus may be
 * one of the request's own sets. With scratch, and a set made by PMUTAB_CPUSET_ON(), it makes no
 * allocation and no system call.
 *
 *   -ENOSPC   no answer exists among the free CPUs; the message says what was short
 *   -ENOENT   the machine has no such kind or node
 *   -EINVAL   the request is malformed
 *   -ENOBUFS  the scratch is too small
 *   -ERANGE   @cpus is too small for the answer
 *   -ENOMEM
 */
int pmutab_alloc(const struct pmutab_topology *topology, const struct pmutab_request *request,
		 struct pmutab_cpuset *cpus, struct pmutab_error *error);

/* "packed", ...; NULL past the last policy. */
const char *pmutab_policy_name(enum pmutab_policy policy);

#ifdef __cplusplus
}
#endif

#endif
