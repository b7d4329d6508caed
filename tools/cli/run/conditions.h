/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a report says of the machine, so that two reports can be told apart later. */
#ifndef PMUTAB_CLI_RUN_CONDITIONS_H
#define PMUTAB_CLI_RUN_CONDITIONS_H

#include "tools/cli/json.h"

#include <pmutab/tables.h>
#include <pmutab/topology.h>

/* What is not known is "". */
struct conditions {
	char cpu[128], cpuid[PMUTAB_CPUID_SIZE];
	char kernel[80];
	char governor[64]; /* of the leased CPUs; several, if they differ */
};

void conditions_read(struct conditions *conditions, const struct pmutab_topology *topology,
		     const struct pmutab_cpuset *cpus);
/* One line for people, as a new string. */
char *conditions_describe(const struct conditions *conditions);
/* The keys "machine" and "version". */
void json_put_conditions(struct json *json, const struct conditions *conditions);

#endif
