/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * What a machine's CPUs share, and how fast they are.
 *
 * A topology is an immutable snapshot of the online CPUs, discovered from sysfs or compiled in
 * from a machine file. Pointers that a query returns live as long as the topology. The structs
 * behind them may grow at their end: do not step through them as arrays.
 */
#ifndef PMUTAB_TOPOLOGY_H
#define PMUTAB_TOPOLOGY_H

#include <pmutab/cpuset.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmutab_tables;
struct pmutab_topology;

struct pmutab_topology_options {
	size_t size; /* sizeof(struct pmutab_topology_options) */
	const char *sysroot; /* the folder that holds sys/ and proc/; NULL for this machine */
	const struct pmutab_tables *tables; /* core names and nominal frequencies; may be NULL */
};

/*
 * Reads the machine; @options may be NULL. Whatever is missing or contradictory gets a default
 * and a note, so this fails only if no CPU is found (ENOENT), or for want of memory or
 * descriptors. Free the result with pmutab_topology_free().
 */
struct pmutab_topology *pmutab_topology_discover(const struct pmutab_topology_options *options,
						 struct pmutab_error *error);
void pmutab_topology_free(struct pmutab_topology *topology);

/*
 * The ways in which CPUs are grouped. Groups are numbered from 0: nodes by their id, kinds from
 * slowest to fastest, the others by their lowest CPU. Levels need not nest: a package can hold
 * several nodes, and a node several packages.
 */
enum pmutab_level {
	PMUTAB_CORE,
	PMUTAB_LLC, /* last-level cache */
	PMUTAB_PACKAGE,
	PMUTAB_NODE, /* a node may have no CPUs */
	PMUTAB_KIND,
};

/* In place of a group's number: the CPU has no known cache, or no known node. */
#define PMUTAB_NONE UINT32_MAX

#define PMUTAB_CPU_ALLOWED (1U << 0)
#define PMUTAB_CPU_ISOLATED (1U << 1)

struct pmutab_cpu {
	uint32_t id; /* the kernel's number */
	uint32_t flags; /* PMUTAB_CPU_* */
	uint32_t group[PMUTAB_KIND + 1]; /* by enum pmutab_level */
};

unsigned int pmutab_topology_nr_cpus(const struct pmutab_topology *topology);
/* The online CPU at @index, in order of id; NULL past the last. */
const struct pmutab_cpu *pmutab_topology_cpu(const struct pmutab_topology *topology,
					     unsigned int index);
/* The CPU that the kernel calls @id; NULL unless it is online. */
const struct pmutab_cpu *pmutab_topology_find_cpu(const struct pmutab_topology *topology,
						  unsigned int id);

/* How many groups @level has. */
unsigned int pmutab_topology_count(const struct pmutab_topology *topology, enum pmutab_level level);
/* Replaces @cpus by those of one group; -ENOENT if there is no such group. */
int pmutab_topology_group(const struct pmutab_topology *topology, enum pmutab_level level,
			  unsigned int index, struct pmutab_cpuset *cpus);
/* Adds to @cpus every CPU that shares a group of @level with one of them. */
int pmutab_topology_widen(const struct pmutab_topology *topology, enum pmutab_level level,
			  struct pmutab_cpuset *cpus);

enum pmutab_set {
	PMUTAB_ONLINE,
	PMUTAB_ALLOWED, /* by the caller's cpuset and affinity, when it was discovered */
	PMUTAB_ISOLATED, /* by isolcpus=, and online */
	PMUTAB_RESERVABLE, /* allowed and not isolated: the allocator's default pool */
	PMUTAB_ALLOWED_NODES, /* ids of the nodes whose memory the caller may use */
	PMUTAB_MEMORYLESS_NODES, /* ids of the nodes that have no memory */
};

/* Replaces @set by the one that @which names. */
int pmutab_topology_set(const struct pmutab_topology *topology, enum pmutab_set which,
			struct pmutab_cpuset *set);

/*
 * How many CPUs' worth of time the caller's cgroup may use, to a thousandth: the tightest quota of
 * that cgroup and those above it. 0 if there is none.
 */
double pmutab_topology_cpu_quota(const struct pmutab_topology *topology);

/* The kernel's id of the node at @index, or -ENOENT. */
int pmutab_topology_node_id(const struct pmutab_topology *topology, unsigned int index);
/* The index of the node that the kernel calls @id, or -ENOENT. */
int pmutab_topology_find_node(const struct pmutab_topology *topology, unsigned int id);
/* Replaces @nodes by the ids of the nodes that @cpus lie on. */
int pmutab_topology_nodes_of(const struct pmutab_topology *topology,
			     const struct pmutab_cpuset *cpus, struct pmutab_cpuset *nodes);
/* The distance between two nodes, given by index: 10 is local. 0 if there is no such node. */
unsigned int pmutab_topology_distance(const struct pmutab_topology *topology, unsigned int from,
				      unsigned int to);

/* Which cache is the last: 3 for L3, or 0 if the machine lists none. */
unsigned int pmutab_topology_llc_level(const struct pmutab_topology *topology);

/* What discovery had to assume, and why: one sentence for each @index, then NULL. */
const char *pmutab_topology_note(const struct pmutab_topology *topology, unsigned int index);

/* A design of core. Strings are empty and numbers 0 where nothing is known. */
struct pmutab_kind {
	char name[32]; /* "performance", "efficiency", ... */
	char core_name[64]; /* "Cortex-A725" */
	char pmu[64]; /* "cpu_atom" */
	char mhz_source[32]; /* where @mhz is from: "base_frequency", "table", ..., "unknown" */
	uint32_t mhz; /* what one CPU counts for; never a passing reading */
	uint32_t base_mhz;
	uint32_t max_mhz;
	uint32_t capacity; /* the scheduler's, of 1024 */
	uint32_t nr_cores;
	uint32_t nr_cpus;
};

/* The kind at @index, slowest first; NULL past the last. */
const struct pmutab_kind *pmutab_topology_kind(const struct pmutab_topology *topology,
					       unsigned int index);
/* The index of the fastest kind that has @name as its name, core name or PMU, or -ENOENT. */
int pmutab_topology_find_kind(const struct pmutab_topology *topology, const char *name);

/* How many CPUs of @kind it takes to supply @mhz, rounded up; -ENODATA if its speed is unknown. */
int pmutab_kind_cpus_for_mhz(const struct pmutab_kind *kind, uint32_t mhz);
/* What @cpus of them supply; 0 if the speed is unknown. */
uint64_t pmutab_kind_mhz_of_cpus(const struct pmutab_kind *kind, unsigned int cpus);

/* With the kinds, what a scheduler needs to know of a machine. */
struct pmutab_fingerprint {
	char architecture[32]; /* "x86_64", "aarch64", ..., or "unknown" */
	char model[128]; /* or "unknown" */
	uint32_t nr_cores;
	uint32_t nr_cpus;
	uint32_t reservable_cores; /* those with every thread in PMUTAB_RESERVABLE */
	uint32_t reservable_cpus;
	uint32_t total_mhz; /* each CPU at its kind's speed; 0 if any speed is unknown */
	uint32_t reservable_mhz;
};

const struct pmutab_fingerprint *
pmutab_topology_fingerprint(const struct pmutab_topology *topology);

#ifdef __cplusplus
}
#endif

#endif
