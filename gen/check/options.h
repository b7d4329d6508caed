/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The command line of pmutab-gen check. */
#ifndef PMUTAB_GEN_CHECK_OPTIONS_H
#define PMUTAB_GEN_CHECK_OPTIONS_H

#include "gen/check/findings.h"

struct options {
	struct string_list pmu_files;
	const char *folder, *arch, *baseline, *new_baseline;
	const char *target; /* NULL for auto */
	void (*write)(const struct findings *findings);
	enum severity severities[MOST_RULES];
	unsigned int jobs;
	bool strict, fix;
};

/* Exits after wrong usage, and after --help, --explain and --list-rules. */
void check_parse_options(struct options *options, int argc, char **argv);

#endif
