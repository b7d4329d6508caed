/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The three forms of a sample of the host. Each prints to standard output. */
#ifndef PMUTAB_CLI_HOST_VIEWS_H
#define PMUTAB_CLI_HOST_VIEWS_H

#include <pmutab/host.h>

/* With @rows other than 0, it fits in so many. */
void host_print_text(const struct pmutab_host *host, unsigned int rows);
void host_print_json(const struct pmutab_host *host, bool one_line);
void host_print_prometheus(const struct pmutab_host *host);

/* A queue's sets, by the names that all three give them. */
struct queue_set {
	const char *name;
	const struct pmutab_cpuset *cpus;
};

#define NR_QUEUE_SETS 6
struct queue_set queue_set(const struct pmutab_queue_status *queue, int index);

#endif
