/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The options that say which CPUs are wanted, shared by "alloc" and "run". */
#ifndef PMUTAB_CLI_ALLOC_OPTIONS_H
#define PMUTAB_CLI_ALLOC_OPTIONS_H

#include <getopt.h>
#include <pmutab/alloc.h>

/* A command's own long options take values from 256 up to these. */
enum {
	OPTION_FROM = 0x1000,
	OPTION_POLICY,
	OPTION_WHOLE_CORES,
	OPTION_KIND,
	OPTION_NUMA,
	OPTION_REUSE,
	OPTION_ISOLATED,
	OPTION_EXPLAIN,
};

/* clang-format off */
/* Rows for a command's table of struct option. */
#define ALLOC_LONG_OPTIONS \
	{ "from", required_argument, NULL, OPTION_FROM }, \
	{ "policy", required_argument, NULL, OPTION_POLICY }, \
	{ "whole-cores", no_argument, NULL, OPTION_WHOLE_CORES }, \
	{ "kind", required_argument, NULL, OPTION_KIND }, \
	{ "numa", required_argument, NULL, OPTION_NUMA }, \
	{ "reuse", required_argument, NULL, OPTION_REUSE }, \
	{ "isolated", no_argument, NULL, OPTION_ISOLATED }, \
	{ "explain", no_argument, NULL, OPTION_EXPLAIN }

#define ALLOC_OPTIONS_HELP \
	"  --from LIST       the pool; by default the allowed CPUs that are not isolated\n" \
	"  --policy POLICY   packed (the default), spread, balanced or contiguous\n" \
	"  --whole-cores     take every thread of a core or none\n" \
	"  --kind KIND       performance, efficiency, a core or PMU name, or any\n" \
	"  --numa LIST       prefer these NUMA nodes, then the nearest others\n" \
	"  --reuse LIST      take these CPUs before all others\n" \
	"  --isolated        take isolated CPUs only\n" \
	"  --explain         give the reasons for the choice, on standard error\n"
/* clang-format on */

/* The request points into the struct, which must therefore stay where it is. */
struct alloc_options {
	struct pmutab_request request;
	struct pmutab_cpuset pool, nodes, reuse;
};

void alloc_options_init(struct alloc_options *options);
void alloc_options_release(struct alloc_options *options);

/*
 * Both return 0, or report wrong usage and return STATUS_TROUBLE. The first is for the "default:"
 * of a getopt_long() switch: it takes the options above, and reports all that are left.
 */
int alloc_options_take(struct alloc_options *options, int option, char **argv);
int alloc_options_count(struct alloc_options *options, const char *name, const char *text);

#endif
