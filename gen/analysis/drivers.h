/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Whether the kernel's driver would take an event, by the facts about its PMUs. */
#ifndef PMUTAB_GEN_ANALYSIS_DRIVERS_H
#define PMUTAB_GEN_ANALYSIS_DRIVERS_H

#include "gen/analysis/pmus.h"

/* The known machines that select one model. Zeroed at first; free machines.at. */
struct drivers {
	const struct pmu_facts *facts;
	ARRAY(const struct pmu_machine *) machines;
};

enum refusal_kind {
	NOT_REFUSED,
	NO_SUCH_PMU,
	NO_SUCH_TERM,
	TERM_TOO_WIDE,
	NO_FIXED_COUNTER
};

struct refusal {
	enum refusal_kind kind;
	const char *term; /* "umask=0x100"; NULL for NO_SUCH_PMU */
	const char *reason; /* a clause */
	bool is_doubtful; /* the facts are of another release, or may be incomplete */
};

void drivers_find(struct drivers *drivers, const struct pmu_facts *facts, const struct tree *tree,
		  const struct model *model);

/*
 * The PMU is "" or "default_core" for the cores', and the terms are as perf takes them. An event is
 * refused only if every machine would. What the facts do not cover is not.
 */
struct refusal drivers_judge(const struct drivers *drivers, const char *pmu, const char *terms);

/* The same for a record's PMU and encoding. */
struct refusal drivers_judge_event(const struct drivers *drivers, intern_id pmu,
				   intern_id encoding);

/* Whether the name fits a PMU of one of the machines. */
bool drivers_have_pmu(const struct drivers *drivers, const char *name);

#endif
