/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The command line of "run". */
#ifndef PMUTAB_CLI_RUN_OPTIONS_H
#define PMUTAB_CLI_RUN_OPTIONS_H

#include "tools/cli/alloc-options.h"

#include <pmutab/lease.h>

/* Its own failures, wrong usage included: every lower status may be the command's. */
#define STATUS_RUN_FAILED 125

struct run_options {
	struct alloc_options alloc;
	struct pmutab_lease_options lease;
	char *events, *metrics; /* lists with commas, or NULL */
	char *title; /* the command, quoted as for a shell */
	char *program; /* its name alone */
	unsigned int repeats;
	double grace; /* seconds */
	bool json, bind_memory;
	const char *output;
	char **command;
};

/* Ends the program after the help, or on wrong usage. */
void run_options_parse(struct run_options *options, int argc, char **argv);
void run_options_release(struct run_options *options);

#endif
