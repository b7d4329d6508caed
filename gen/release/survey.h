/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Perf's own generator, as it lies beside an event tree, and the release that it belongs to. */
#ifndef PMUTAB_GEN_RELEASE_SURVEY_H
#define PMUTAB_GEN_RELEASE_SURVEY_H

#include "gen/release/releases.h"
#include "gen/release/script.h"

enum surveyed_file {
	SURVEYED_HEADER,
	SURVEYED_JEVENTS,
	SURVEYED_METRIC,
	SURVEYED_COUNT
};

struct survey {
	const char *paths[SURVEYED_COUNT]; /* NULL for a file that is not there */
	struct script jevents; /* zeroed without that file */
	const struct release *nearest; /* NULL if there is no header */
	struct diags doubts; /* why the generator is not that release's; empty if it is */
};

/*
 * Looks in the folder above the tree. With O=, perf's build reads a copy of the tree and runs in
 * tools/perf, so ./pmu-events is tried next.
 */
void survey_tree(struct survey *survey, const char *folder);

#endif
