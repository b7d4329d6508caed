/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The configuration file: queues, reserved CPUs, and the delegated cgroup. */
#ifndef PMUTAB_LEASE_CONFIG_H
#define PMUTAB_LEASE_CONFIG_H

#include "tools/lib/cgroup/hierarchy.h"

#define DEFAULT_QUEUE "default"

struct pmutab__queue {
	char name[64];
	struct pmutab_cpuset cpus;
};

struct pmutab__config {
	struct pmutab_cpuset reserved;
	char cgroup[CGROUP_PATH_SIZE];
	struct pmutab__queue *queues;
	unsigned int nr_queues;
};

/*
 * Both fill @config, which must be released even if they fail. A NULL @path is $PMUTAB_CONFIG, else
 * the machine's file, which alone may be absent. Mistakes are -EINVAL, a later version -EPROTO.
 */
int pmutab__config_load(struct pmutab__config *config, const char *path,
			struct pmutab_error *error);
int pmutab__config_parse(struct pmutab__config *config, const char *path, const char *bytes,
			 size_t size, struct pmutab_error *error);
void pmutab__config_release(struct pmutab__config *config);

const struct pmutab__queue *pmutab__config_queue(const struct pmutab__config *config,
						 const char *name);

#endif
