/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A tree's topology files: ARCH/topology.json and machines/NAME.json. */
#ifndef PMUTAB_GEN_NATIVE_TOPOLOGY_H
#define PMUTAB_GEN_NATIVE_TOPOLOGY_H

#include "gen/model/tree.h"
#include "gen/read/source.h"
#include "tools/lib/topology/draft.h"

#define CORE_FACTS_VERSION 1

/* Absent strings are NULL. */
struct core_facts {
	const char *arch, *pattern, *processor, *name, *kind, *pmu;
	uint32_t mhz;
};

struct machine {
	const char *name;
	const struct pmutab_topology *topology;
};

/* Zeroed at first. What the lists point to is in the store. */
struct topology_files {
	ARRAY(struct core_facts) cores;
	ARRAY(struct machine) machines;
};

/* Adds those of the tree's selected architectures, and its machines; errors go to tree->diags. */
void topology_files_read(struct topology_files *files, struct tree *tree);
void topology_files_free(struct topology_files *files);

/*
 * All that "check" needs: reads them for their errors, whose rule is TOPOLOGY_RULE or json-syntax.
 */
void topology_files_check(struct tree *tree);

/* One file of each kind. The second returns NULL after reporting errors. */
void core_facts_read(struct topology_files *files, const struct source *source, const char *arch,
		     struct diags *diags);
const struct pmutab_topology *machine_read(const struct source *source, struct diags *diags);

#endif
