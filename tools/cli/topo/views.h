/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The three ways in which "pmutab topo" shows a machine, and what the two drawings share. */
#ifndef PMUTAB_CLI_TOPO_VIEWS_H
#define PMUTAB_CLI_TOPO_VIEWS_H

#include "tools/cli/machine.h"

#include <stdbool.h>
#include <stdio.h>

void topo_print_text(FILE *out, const struct machine *machine);
void topo_print_json(FILE *out, const struct pmutab_topology *topology);
void topo_print_svg(FILE *out, const struct pmutab_topology *topology);

/* A line for each node. @sysroot may be NULL. */
void topo_print_devices(FILE *out, const struct pmutab_topology *topology, const char *sysroot,
			bool in_full);
void topo_print_devices_json(FILE *out, const struct pmutab_topology *topology,
			     const char *sysroot);

/* Cores that share a package, a node and a cache: what a drawing puts side by side. */
struct row {
	const struct pmutab_cpu **cpus; /* core after core */
	unsigned int nr_cpus;
	unsigned int nr_cores;
	/* The cache is PMUTAB_NONE too where each core has its own, which is not worth drawing. */
	uint32_t package, node, llc;
};

/* By package, then node, then cache. */
struct rows {
	struct row *at;
	unsigned int count;
	const struct pmutab_cpu **cpus;
	bool shows_packages; /* not if each is a single core of a larger machine */
};

void rows_make(struct rows *rows, const struct pmutab_topology *topology);
void rows_release(struct rows *rows);

/* How many threads the core has that starts at @index. */
unsigned int row_core_width(const struct row *row, unsigned int index);

/* "2 packages, 8 nodes, 16 L3 caches, 48 cores, 96 CPUs" */
void describe_counts(const struct pmutab_topology *topology, char *text, size_t size);
/* "6 Raptor Cove cores, 1900 MHz (base_frequency), up to 5000 MHz, PMU cpu_core" */
void describe_kind(const struct pmutab_kind *kind, char *text, size_t size);

#endif
