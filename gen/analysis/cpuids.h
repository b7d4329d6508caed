/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The CPU ids that a mapfile pattern takes, and the row that an id selects. */
#ifndef PMUTAB_GEN_ANALYSIS_CPUIDS_H
#define PMUTAB_GEN_ANALYSIS_CPUIDS_H

#include "gen/analysis/patterns.h"
#include "gen/model/tree.h"

#define CPUID_LONGEST 255

/*
 * Visits ids that the pattern matches, until one passes the test, and says whether one did. On
 * x86 these are all of them, and on arm64 the oldest revision, which stands for the later ones.
 * Elsewhere ids have no fixed form, and some thousands are drawn from the pattern itself.
 */
bool cpuids_any(const char *arch, const char *pattern, bool (*test)(const char *id, void *context),
		void *context);

/* On x86, an id that lacks its stepping gets 0. */
const char *cpuid_in_full(const char *kind, const char *id);

/* Whether perf gets the row at all: that of a model with nothing in it is left out. */
bool row_is_kept(const struct map_row *row);

/* The first kept row that matches, in that architecture or for NULL in any. NULL if none does. */
const struct map_row *row_for_cpuid(const struct tree *tree, const char *arch, const char *id);

#endif
