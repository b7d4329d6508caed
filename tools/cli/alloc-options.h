/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The options that say which CPUs are wanted, shared by "alloc", "run" and "compare". */
#ifndef PMUTAB_CLI_ALLOC_OPTIONS_H
#define PMUTAB_CLI_ALLOC_OPTIONS_H

#include <pmutab/alloc.h>

#include "tools/common/options.h"

/* clang-format off */
/* Rows for a command's table. */
#define ALLOC_OPTIONS(options) \
	{ 0, "from", "LIST", "the pool; by default the allowed CPUs that are not isolated", \
	  .take = take_cpu_list, .context = &(options)->pool }, \
	{ 0, "policy", "POLICY", "packed (the default), spread, balanced or contiguous", \
	  .choice = (int *)&(options)->request.policy, .words = "packed spread balanced contiguous" }, \
	{ 0, "whole-cores", NULL, "take every thread of a core or none", \
	  .flag = &(options)->whole_cores }, \
	{ 0, "kind", "KIND", "performance, efficiency, a core or PMU name, or any", \
	  .text = &(options)->request.kind }, \
	{ 0, "numa", "LIST", "prefer these NUMA nodes, then the nearest others", \
	  .take = take_cpu_list, .context = &(options)->nodes }, \
	{ 0, "near", "DEVICE", "prefer the node of a network interface, a disk or a PCI address", \
	  .text = &(options)->near }, \
	{ 0, "reuse", "LIST", "take these CPUs before all others", \
	  .take = take_cpu_list, .context = &(options)->reuse }, \
	{ 0, "isolated", NULL, "take isolated CPUs only", .flag = &(options)->isolated }, \
	{ 0, "explain", NULL, "give the reasons for the choice, on standard error", \
	  .flag = &(options)->explain }
/* clang-format on */

struct cpu_list {
	struct pmutab_cpuset set;
	bool given;
};

/* Zeroed at first. The request points into the struct, which must therefore stay where it is. */
struct alloc_options {
	struct pmutab_request request;
	struct cpu_list pool, nodes, reuse;
	const char *near;
	bool whole_cores, isolated, explain;
};

void take_cpu_list(void *list, const char *option, const char *value);

/* Completes the request, once the options are parsed, or ends the program. @sysroot may be NULL. */
void alloc_options_finish(struct alloc_options *options, const char *sysroot);
/* Says so if @cpus, which the request gave, are not as near to its device as they could be. */
void alloc_options_warn_if_far(const struct alloc_options *options,
			       const struct pmutab_topology *topology,
			       const struct pmutab_cpuset *cpus);
void alloc_options_release(struct alloc_options *options);

#endif
