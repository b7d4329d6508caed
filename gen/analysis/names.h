/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The names that one model's formulas can use, and what each reference means there. */
#ifndef PMUTAB_GEN_ANALYSIS_NAMES_H
#define PMUTAB_GEN_ANALYSIS_NAMES_H

#include "gen/expr/formula.h"
#include "gen/model/tree.h"
#include "tools/common/text.h"

/* An entry that is both an event and a metric has two. */
struct symbol {
	const struct entry *entry;
	intern_id key; /* the name in lower case */
	intern_id name, pmu;
	bool metric;
	intern_id sought; /* what a reference must spell: the name, or the key if case is free */
	intern_id core_type; /* "cpu_atom", or 0 if the PMU is not that of one type of core */
	uint32_t next; /* in its bucket, from 1 */
	uint8_t filed_by;
	const struct symbol *first; /* the earlier one of this kind, name and PMU, or NULL */
};

/* Zeroed at first, and reused from model to model of one tree. */
struct names {
	const struct tree *tree;
	const struct model *model;
	ARRAY(struct symbol) symbols; /* in reading order */
	uint32_t *buckets;
	unsigned int buckets_log2;
	struct names *nearby; /* of the model's "sys" partner, and of "common" */
};

enum meaning {
	MEANS_METRIC,
	MEANS_EVENT,
	MEANS_OUTSIDE, /* something that the tree does not define, and need not */
	MEANS_WRONG_PMU, /* it exists, but only on another type of core */
	MEANS_NOTHING,
};

struct resolution {
	enum meaning meaning;
	const struct entry *entry; /* NULL for MEANS_OUTSIDE and MEANS_NOTHING */
	size_t symbol; /* of a metric, its index */
	intern_id name, pmu; /* what was looked for; the PMU is 0 if any would do */
};

void names_index(struct names *names, const struct tree *tree, const struct model *model);
void names_free(struct names *names);

/* pmu is that of the metric whose formula holds the reference. */
struct resolution names_resolve(const struct names *names, const struct reference *reference,
				intern_id pmu);

/* "cpu_atom" for that PMU, and also for one that an unlisted Unit has named "uncore_cpu_atom". Else
 * 0. */
intern_id pmu_core_type(intern_id pmu);

/* Whether the PMU is that of all cores, or of one type of core. */
bool pmu_is_core(intern_id pmu);

#endif
