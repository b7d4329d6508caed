/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What is known of a Slurm cluster's nodes, and of our jobs there. Private to the Slurm pool. */
#ifndef PMUTAB_SWEEP_POOL_CLUSTER_H
#define PMUTAB_SWEEP_POOL_CLUSTER_H

#include "tools/sweep/pool/pool.h"

struct job {
	int64_t run;
	char *id, *state, *node, *reason;
	unsigned int cpus;
};

struct silence {
	int64_t run;
	double since;
};

struct slurm {
	struct pool pool;
	const struct pool_options *options;
	char *program; /* at the same path on every node */
	char *prefix; /* of the names of this database's jobs */
	char *user;
	struct string_list reservations; /* that the arguments for sbatch name */
	unsigned int time_limit; /* the partition's, in minutes; 0 for none */
	struct string_list told; /* the reasons for waiting that the user has heard */
	double polled, answered; /* when the last poll ended, and when the last good one began */
	ARRAY(struct job) jobs;
	ARRAY(struct silence) silences;
};

/* Replaces the jobs, and brings the hosts up to date. Returns NULL, or a new message. */
char *ask_controller(struct slurm *slurm);
void forget_jobs(struct slurm *slurm);
bool is_one_of(const char *word, const char *const *words);

#endif
