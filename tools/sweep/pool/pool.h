/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Where runs go: this machine, or a Slurm cluster. */
#ifndef PMUTAB_SWEEP_POOL_POOL_H
#define PMUTAB_SWEEP_POOL_POOL_H

#include <pmutab/lease.h>

#include "tools/sweep/plan/worker.h"
#include "tools/sweep/store/store.h"

#define SLURM_SITE "slurm"
#define ENFORCE_NONE (PMUTAB_ENFORCE_PARTITION + 1)

struct pool_options {
	unsigned int jobs; /* runs at a time; 0 for the pool's default */
	int enforcement; /* an enum pmutab_enforcement, or ENFORCE_NONE for no leases */
	bool slurm;
	const char *partition;
	struct string_list sbatch; /* more arguments for it */
};

/* A Slurm node, or the CPUs of one kind on this machine. */
struct host {
	char *name, *class;
	struct string_list dimensions;
	unsigned int cpus; /* the most that one run can have */
	unsigned int slots;
	unsigned int taken; /* slots that others are using */
	unsigned int free; /* CPUs, when the sweep began */
	unsigned int share; /* CPUs for a run whose task names no number */
	bool mixed; /* it stands for all the other hosts together */
	bool unleased; /* every run has all its CPUs */
	bool dead;

	unsigned int losses; /* in a row */
	struct digest first_loss; /* the key of that run */
	double quarantine_end; /* on the steady clock */
};

/* What a pool needs to start one run. */
struct ticket {
	const struct attempt *attempt;
	const struct spec *spec;
	const char *folder;
	int lock;
};

struct pool_operations {
	/* Catches up with the hosts and their jobs. True if there may be news. */
	bool (*poll)(void *pool);
	/* Adds the keys of the job that depend on the pool. */
	void (*describe)(void *pool, const struct attempt *attempt, struct buffer *job);
	/*
	 * Sets "handle" to a new string, or NULL if it is unknown. Returns NULL, or a new message.
	 */
	char *(*start)(void *pool, const struct ticket *ticket, char **handle);
	/* Of a run whose lock is free: NULL if a result may yet come, or else a new message. */
	char *(*find_loss)(void *pool, const struct attempt *attempt);
	/* True if it is sure to stop with no further look from the sweep. */
	bool (*cancel)(void *pool, const struct attempt *attempt, bool locked);
	void (*release)(void *pool);
};

/* The first member of each kind of pool. */
struct pool {
	const struct pool_operations *operations;
	bool remote;
	bool unreachable; /* the last poll failed */
	unsigned int jobs;
	ARRAY(struct host) hosts; /* the preferred first */
};

/* These end the program if the pool cannot be had. */
struct pool *local_pool_new(const struct pool_options *options);
struct pool *slurm_pool_new(const struct pool_options *options, const char *token);
/* The new name of the site that this machine is. */
char *local_site(void);
void pool_free(struct pool *pool);

struct host *pool_find_host(const struct pool *pool, const char *name);
/* Sets the shares: the most free CPUs that each run can have, when all the runs have as many. */
void pool_share_out(struct pool *pool);
unsigned int pool_cpus_for(const struct pool *pool, const char *host, const struct spec *spec);
/* Lists every slot. The sweep's own active runs each make one busy. */
void pool_list_workers(const struct pool *pool, const struct attempts *active, int64_t sweep,
		       struct workers *workers);
/* Keeps count of a host's losses. True if this one has put it in quarantine. */
bool pool_note_result(struct pool *pool, const struct attempt *attempt,
		      const struct result *result);

#endif
