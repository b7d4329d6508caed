/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Putting a topology together, for discovery and for the generator alike.
 *
 * A machine file, which "pmutab topo --json" writes, maps to it like this:
 *
 *   "version": 1
 *   "online": LIST                             pmutab__draft_init()
 *   "allowed_cpus", "isolated": LIST           @allowed, @isolated
 *   "allowed_nodes": LIST                      @allowed_nodes
 *   "memoryless_nodes": LIST                   @memoryless_nodes; absent if there are none
 *   "cpu_quota": 1.5                           @quota; absent if there is none
 *   "packages", "llcs", "cores": [LIST]        pmutab__draft_group()
 *   "llc_level": 3 or null                     @llc_level
 *   "numa_nodes": {"ID": LIST}                 pmutab__draft_node()
 *   "distances": {"ID": [10, 21]}              pmutab__draft_distance(); columns by rising id
 *   "kinds": [{"name", "cpus", "core_name", "pmu", "mhz", "mhz_source", "base_mhz", "max_mhz",
 *              "capacity"}]                    pmutab__draft_kind(); unknown values are absent
 *   "fingerprint": {"architecture", "model"}   @architecture, @model
 *   "notes": [TEXT]                            pmutab__draft_note()
 *
 * Its other keys ("cores" in a kind, the rest of "fingerprint") are worked out from these.
 */
#ifndef PMUTAB_TOPOLOGY_DRAFT_H
#define PMUTAB_TOPOLOGY_DRAFT_H

#include "tools/lib/base/error.h"
#include "tools/lib/topology/layout.h"

/* The "version" of the machine files that this release writes, and the newest that it reads. */
#define PMUTAB__MACHINE_VERSION 1

/* Four times what Linux can be built for. Distances grow with the square of it. */
#define PMUTAB__NODE_LIMIT 4096

struct pmutab__draft {
	/* For the caller to set. At first every CPU and every node is allowed. */
	struct pmutab_cpuset allowed, isolated, allowed_nodes, memoryless_nodes;
	uint32_t quota; /* in thousandths of a CPU; 0 for none */
	unsigned int llc_level;
	char architecture[32];
	char model[128];

	/* For the caller to read. Groups are numbered as they come, until the draft is finished. */
	struct pmutab_cpuset online;
	struct pmutab_cpu *cpus; /* by id */
	unsigned int nr_cpus;
	unsigned int nr_groups[PMUTAB__LEVELS];
	struct pmutab_cpuset nodes; /* their ids */

	uint32_t *node_ids; /* as they came */
	uint32_t *distances; /* by rising id; 0 where none was given */
	struct pmutab_kind *kinds;
	char *notes;
	size_t notes_size;
	unsigned int nr_notes;
	bool out_of_memory; /* remembered for pmutab__draft_finish(), so that callers need not */
};

/* Fails with -EINVAL if @online is empty, or -ENOMEM. Release the draft in either case. */
int pmutab__draft_init(struct pmutab__draft *draft, const struct pmutab_cpuset *online);
void pmutab__draft_release(struct pmutab__draft *draft);

/* The CPU that the kernel calls @id, or NULL unless it is online. */
struct pmutab_cpu *pmutab__draft_cpu(const struct pmutab__draft *draft, unsigned int id);

/*
 * Each adds a group, of those of @cpus that are online and in no other group of that level, and
 * returns -EEXIST if some were in another. Kinds come slowest first; their counts are ignored.
 * A node that comes twice, after a distance, or past PMUTAB__NODE_LIMIT gives -EINVAL.
 */
int pmutab__draft_group(struct pmutab__draft *draft, enum pmutab_level level,
			const struct pmutab_cpuset *cpus);
int pmutab__draft_node(struct pmutab__draft *draft, unsigned int id,
		       const struct pmutab_cpuset *cpus);
int pmutab__draft_kind(struct pmutab__draft *draft, const struct pmutab_kind *kind,
		       const struct pmutab_cpuset *cpus);

/* @from and @to count the nodes by rising id, from 0; -EINVAL if there are not so many. */
int pmutab__draft_distance(struct pmutab__draft *draft, unsigned int from, unsigned int to,
			   uint32_t distance);

PMUTAB__PRINTF(2, 3) void pmutab__draft_note(struct pmutab__draft *draft, const char *format, ...);

/*
 * Returns the block, for the caller to free(), or NULL if memory ran out. A CPU in no core is a
 * core; those in no package, or of no kind, make one more; with no node at all, all are on node 0.
 * Distances default to 10 and 20.
 */
struct pmutab_topology *pmutab__draft_finish(struct pmutab__draft *draft);

#endif
