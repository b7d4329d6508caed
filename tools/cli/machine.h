/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The options that say which machine is meant, shared by "topo" and "alloc". */
#ifndef PMUTAB_CLI_MACHINE_H
#define PMUTAB_CLI_MACHINE_H

#include <pmutab/topology.h>

#define MACHINE_OPTIONS_HELP                                                      \
	"  --sysroot DIR     read sys/ and proc/ under DIR, not this machine's\n" \
	"  --machine NAME    use a machine that was compiled in\n"

struct machine {
	const char *sysroot, *name; /* from the options; at most one */
	const struct pmutab_topology *topology;
	struct pmutab_topology *discovered;
};

/* Sets @topology and returns 0, or reports why not and returns the exit status. */
int machine_open(struct machine *machine);
void machine_close(struct machine *machine);

#endif
