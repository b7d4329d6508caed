/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Whether two metrics have the same value, however their formulas are written. */
#ifndef PMUTAB_GEN_ANALYSIS_EVALUATE_H
#define PMUTAB_GEN_ANALYSIS_EVALUATE_H

#include "gen/analysis/names.h"

/* A metric, and the names of its model. */
struct metric_in {
	const struct names *names;
	const struct entry *entry;
};

/* Tries both on made-up counts, as the CPU of that id with so many slots would compute them. */
bool metrics_agree(struct metric_in a, struct metric_in b, const char *cpuid, unsigned int slots);

#endif
