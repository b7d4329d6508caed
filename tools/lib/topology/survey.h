/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * One discovery, and its steps. A step does not fail: what it cannot read gets a default and a
 * note. Want of memory or descriptors is remembered, and fails the whole at the end.
 */
#ifndef PMUTAB_TOPOLOGY_SURVEY_H
#define PMUTAB_TOPOLOGY_SURVEY_H

#include "tools/lib/sysfs/sysfs.h"
#include "tools/lib/topology/draft.h"

#include <pmutab/tables.h>

/*
 * Cores of one design differ by a few percent: favoured cores boost higher, and capacity follows.
 * Such steps stay under 10%, while a prime core is clocked about 15% or more above its fellows.
 */
#define SAME_DESIGN_PERCENT 12

/* What proc/cpuinfo has for one CPU. */
struct entry {
	uint32_t design; /* as in struct traits */
	uint32_t processor; /* its number in that file */
};

/* Zeros on other architectures. */
struct x86 {
	char cpuid[PMUTAB_CPUID_SIZE];
	struct pmutab_core_facts facts; /* the tables' first row for it */
	bool is_hybrid; /* one of Intel's, by the tables */
};

struct survey {
	const struct pmutab_topology_options *options;
	struct pmutab__sysfs root;
	struct pmutab__sysfs cpu; /* sys/devices/system/cpu; every read fails if there is none */
	struct pmutab__draft draft;
	struct pmutab_cpuset set; /* for use within a step */

	/* From proc/cpuinfo. */
	struct entry *entries; /* by CPU; NULL if it gives no designs */
	bool may_be_renumbered; /* so @entries are only a second best */
	uint32_t rated_mhz; /* a fixed figure, not a reading */

	struct x86 x86;
};

/* Of an Intel hybrid, slowest first. */
enum core_type {
	UNKNOWN_CORE,
	LOW_POWER_CORE, /* an E core without the L3 */
	E_CORE,
	P_CORE,
	NR_CORE_TYPES
};

extern const char pmutab__type_pmus[NR_CORE_TYPES][16];

/* What tells one kind of core from another. 0 or "" is unknown. */
struct traits {
	char pmu[64];
	uint32_t design; /* the maker and part, without revisions */
	enum core_type type;
	uint32_t capacity;
	uint32_t max_mhz;
	uint32_t base_mhz;
	uint32_t threads; /* too weak a sign to part kinds, as a sibling may be offline */
};

/* The cores that have just the same traits. A kind is one or more of these. */
struct batch {
	struct traits traits;
	struct pmutab_cpuset cpus;
	uint32_t leeway; /* in percent: how far maximum and capacity may differ within a kind */
	const struct batch *home; /* one like it of which more is known, or NULL */
	uint32_t kind; /* the index of the batch that stands for its kind */
};

/* In the order in which they run. */
void pmutab__survey_cpuinfo(struct survey *survey);
void pmutab__survey_groups(struct survey *survey);
void pmutab__survey_nodes(struct survey *survey);
void pmutab__survey_allowed(struct survey *survey);
void pmutab__survey_kinds(struct survey *survey);

/* Adds the CPUs that proc/cpuinfo lists. */
void pmutab__cpuinfo_cpus(struct survey *survey, struct pmutab_cpuset *cpus);
/* x86.c, in the order in which they run. The last settles each batch's type and @leeway. */
void pmutab__identify_x86(struct survey *survey);
enum core_type pmutab__read_core_type(struct survey *survey, const struct pmutab_cpu *cpu,
				      const char *pmu);
void pmutab__judge_x86(struct survey *survey, struct batch *batches, uint32_t count);
/* Sets each batch's @kind. */
void pmutab__cluster_batches(struct batch *batches, uint32_t count);
/* Orders and names the kinds, and adds them to the draft. */
void pmutab__describe_kinds(struct survey *survey, const struct batch *batches, uint32_t count);

/* Unless @set is empty, makes a note such as "CPUs 2-3: " and @what. */
void pmutab__note_set(struct survey *survey, const char *noun, const struct pmutab_cpuset *set,
		      const char *what);

static inline bool is_small(enum core_type type)
{
	return type == E_CORE || type == LOW_POWER_CORE;
}

/* A figure that is not known is close to any other. */
static inline bool are_close(uint64_t a, uint64_t b, unsigned int percent)
{
	return !a || !b || (a * 100 <= b * (100 + percent) && b * 100 <= a * (100 + percent));
}

/* Remembers if a call on a set ran out of memory, and passes its result on. */
static inline int checked(struct survey *survey, int err)
{
	survey->draft.out_of_memory |= err == -ENOMEM;
	return err;
}

#endif
