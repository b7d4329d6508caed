/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The command line of "run" and "compare". */
#ifndef PMUTAB_CLI_RUN_OPTIONS_H
#define PMUTAB_CLI_RUN_OPTIONS_H

#include "tools/cli/alloc-options.h"

#include <pmutab/lease.h>

/* Its own failures, wrong usage included: every lower status may be the command's. */
#define STATUS_RUN_FAILED 125
#define STATUS_TIMED_OUT 124 /* as timeout(1) has it */

#define REPEAT_LIMIT 1000000

struct run_options {
	struct alloc_options alloc;
	struct pmutab_lease_options lease;
	char *events, *metrics; /* lists with commas, or NULL */
	char *program; /* the first command's name alone */
	unsigned int repeats; /* 0 if not given */
	unsigned int warmups;
	struct string_list prepares;
	double grace, timeout; /* seconds; the second is 0 for none */
	bool json, bind_memory, pin, ignore_failure;
	const char *output;
	char **operands;

	/* Of "compare" alone. */
	struct string_list parameters;
	double most_seconds; /* below 0 if not given */
	double threshold; /* a fraction */
	bool csv, markdown, show_output;
};

/* For the groups of a usage. */
#define FOR_RUN (1U << 0)
#define FOR_COMPARE (1U << 1)

/* Ends the program after the help, or on wrong usage. There is at least one operand. */
void run_options_parse(struct run_options *options, const struct usage *usage, int argc,
		       char **argv);
void run_options_release(struct run_options *options);

#endif
