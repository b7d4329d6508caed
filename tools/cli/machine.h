/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The options that say which machine is meant. */
#ifndef PMUTAB_CLI_MACHINE_H
#define PMUTAB_CLI_MACHINE_H

#include <pmutab/topology.h>

/* Rows for a command's table. */
#define SYSROOT_OPTION(sysroot)                                                           \
	{                                                                                 \
		0, "sysroot", "DIR", "read sys/ and proc/ under DIR, not this machine's", \
			.take = take_sysroot, .context = (sysroot)                        \
	}
#define MACHINE_OPTIONS(machine)                                            \
	SYSROOT_OPTION(&(machine)->sysroot),                                \
	{                                                                   \
		0, "machine", "NAME", "use a machine that was compiled in", \
			.text = &(machine)->name                            \
	}

void take_sysroot(void *sysroot, const char *option, const char *value);

struct machine {
	const char *sysroot, *name; /* from the options; at most one */
	const struct pmutab_topology *topology;
	struct pmutab_topology *discovered;
};

/* Sets @topology and returns 0, or reports why not and returns the exit status. */
int machine_open(struct machine *machine);
void machine_close(struct machine *machine);

/* How to print pmutab_topology_cpu_quota() for people. */
#define QUOTA_FORMAT "%.10g CPUs' worth of time"

/* Ends the program unless @sysroot is NULL or a folder. */
void check_sysroot(const char *sysroot);

#endif
