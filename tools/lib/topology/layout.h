/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A topology in memory: one block without pointers, the same whether it was discovered or
 * compiled in. The allocator works on it directly.
 *
 * The block is made of 32-bit words, each either a number or four bytes of text, so its layout is
 * the same on every machine but for byte order. A generator needs to know no more than @size and
 * pmutab__topology_is_text(): it writes numbers as numbers, and text as characters.
 */
#ifndef PMUTAB_TOPOLOGY_LAYOUT_H
#define PMUTAB_TOPOLOGY_LAYOUT_H

#include <pmutab/topology.h>

/* Changes when a block that was compiled in earlier could no longer be read rightly. */
#define PMUTAB__TOPOLOGY_LAYOUT 1

#define PMUTAB__LEVELS (PMUTAB_KIND + 1)

#define PMUTAB__NODE_ALLOWED (1U << 0)
#define PMUTAB__NODE_MEMORYLESS (1U << 1)

struct pmutab__node {
	uint32_t id;
	uint32_t flags;
};

/* Node, package and cache. */
#define PMUTAB__DEPTH 3

/*
 * A core as a leaf of the tree that the allocator searches. Which of node, package and cache holds
 * which differs between machines, and even within one. A group that neither holds another nor lies
 * within it appears once in each that it touches; a node always appears just once.
 */
struct pmutab__leaf {
	uint32_t first; /* where its threads start in @threads */
	uint32_t width; /* how many it has */
	uint32_t group[PMUTAB__LEVELS]; /* of its first thread; for none, the level's count */
	uint32_t nesting[PMUTAB__DEPTH]; /* the levels above it, outermost first */
};

struct pmutab_topology {
	uint32_t layout;
	uint32_t size; /* in bytes, a multiple of 4 */
	uint32_t nr_cpus;
	uint32_t nr_groups[PMUTAB__LEVELS];
	uint32_t llc_level;
	uint32_t nr_notes;

	/* Where each array starts, in bytes from the start of this struct. */
	uint32_t cpus; /* struct pmutab_cpu, by id */
	uint32_t threads; /* indices into @cpus, core after core */
	uint32_t core_starts; /* where each core starts in @threads, and then where the last ends */
	uint32_t leaves; /* struct pmutab__leaf, in the order of a walk through the tree */
	uint32_t nodes; /* struct pmutab__node, by id */
	uint32_t distances; /* a row for each node */
	uint32_t kinds; /* struct pmutab_kind */
	uint32_t notes; /* strings, one after the other, up to @size */

	struct pmutab_fingerprint fingerprint;

	/* The head may grow here. A block has only the members that lie before its @cpus. */
	uint32_t quota; /* in thousandths of a CPU; 0 for none */
};

#define pmutab__array(topology, type, name) \
	((const type *)(const void *)((const char *)(topology) + (topology)->name))

/* Where the CPU called @id is among @cpus, which rise; PMUTAB_NONE if it is not. */
uint32_t pmutab__cpu_index(const struct pmutab_cpu *cpus, uint32_t count, uint32_t id);

/* Fills in @leaves, from the arrays before it. Returns 0 or -ENOMEM. */
int pmutab__topology_grow_tree(const struct pmutab_topology *topology, struct pmutab__leaf *leaves);

/* The first depth at which two leaves are in different groups; PMUTAB__DEPTH if there is none. */
static inline unsigned int pmutab__parting(const struct pmutab__leaf *a,
					   const struct pmutab__leaf *b)
{
	unsigned int depth = 0;

	while (depth < PMUTAB__DEPTH && a->nesting[depth] == b->nesting[depth] &&
	       a->group[a->nesting[depth]] == b->group[b->nesting[depth]])
		depth++;
	return depth;
}

/* Whether the word at @offset bytes from the start of the block holds text. */
bool pmutab__topology_is_text(const struct pmutab_topology *topology, size_t offset);

#endif
