/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Sampling the machine: load, memory, use of each CPU, queues and counters.
 *
 * Each source is read in a thread of its own, so one that fails or hangs costs the others nothing
 * but the time-out. Its last value is then kept and marked stale, and the failure is logged once.
 * Structs that the library returns may grow at their end: do not step through them as arrays.
 */
#ifndef PMUTAB_HOST_H
#define PMUTAB_HOST_H

#include <pmutab/ledger.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmutab_host;

struct pmutab_host_options {
	size_t size; /* sizeof(struct pmutab_host_options) */
	const char *sysroot; /* the folder that holds sys/ and proc/; NULL for this machine */
	const char *state_dir; /* these three as in struct pmutab_lease_options */
	const char *config;
	const struct pmutab_tables *tables; /* must last as long as the process */
	unsigned long timeout_ms; /* for the sources of one sample; by default 2000 */
};

/* @options may be NULL. Reads nothing yet. */
struct pmutab_host *pmutab_host_new(const struct pmutab_host_options *options,
				    struct pmutab_error *error);
/* Does not wait for a source that hangs: its thread cleans up if it ever returns. */
void pmutab_host_free(struct pmutab_host *host);

/*
 * Reads every source. Use of CPUs is known from the second sample on, and covers the time since the
 * one before. What the calls below return is valid until the next sample. Fails only with -ENOMEM.
 */
int pmutab_host_sample(struct pmutab_host *host, struct pmutab_error *error);

enum pmutab_source {
	PMUTAB_SOURCE_LOAD,
	PMUTAB_SOURCE_MEMORY,
	PMUTAB_SOURCE_TOPOLOGY,
	PMUTAB_SOURCE_USAGE,
	PMUTAB_SOURCE_QUEUES,
	PMUTAB_SOURCE_COUNTERS,
};

struct pmutab_source_status {
	const char *name; /* "load", "memory", ... */
	const char *failure; /* why the last sample did not get it; "" if it did */
	bool stale; /* its value is from an earlier sample */
};

/* NULL past the last source. */
const struct pmutab_source_status *pmutab_host_source(const struct pmutab_host *host,
						      enum pmutab_source source);

struct pmutab_load {
	double average[3]; /* over 1, 5 and 15 minutes */
};

struct pmutab_memory {
	uint64_t total_bytes;
	uint64_t available_bytes;
};

enum pmutab_pmu_state {
	PMUTAB_PMU_USABLE,
	PMUTAB_PMU_HELD, /* somebody has the counters machine-wide */
	PMUTAB_PMU_FORBIDDEN,
	PMUTAB_PMU_ABSENT,
};

struct pmutab_pmu_status {
	enum pmutab_pmu_state state;
	const char *name; /* of @state: "usable", "held", "forbidden" or "absent" */
	char detail[200]; /* the reason, or what limits their use; may be "" */
};

/* Each is NULL if its source has never been read. */
const struct pmutab_load *pmutab_host_load(const struct pmutab_host *host);
const struct pmutab_memory *pmutab_host_memory(const struct pmutab_host *host);
const struct pmutab_topology *pmutab_host_topology(const struct pmutab_host *host);
const struct pmutab_pmu_status *pmutab_host_pmu(const struct pmutab_host *host);

struct pmutab_cpu_use {
	uint32_t cpu;
	const char *kind; /* its name; "" if unknown */
	double percent; /* NaN until the CPU has been in two samples */
	double mhz; /* that share of its kind's speed; NaN if either is unknown */
};

/* The online CPU at @index, in order of id; NULL past the last. */
const struct pmutab_cpu_use *pmutab_host_cpu(const struct pmutab_host *host, size_t index);

/* The sets after @pool are parts of it. */
struct pmutab_queue_status {
	char name[64];
	uint32_t waiting; /* requests */
	struct pmutab_cpuset pool;
	struct pmutab_cpuset available; /* in none of the four below */
	struct pmutab_cpuset leased;
	struct pmutab_cpuset stuck;
	struct pmutab_cpuset reserved; /* by the configuration, or by another's exclusive cpuset */
	struct pmutab_cpuset offline;
};

/* The queue at @index, "default" first; NULL past the last. */
const struct pmutab_queue_status *pmutab_host_queue(const struct pmutab_host *host, size_t index);

#ifdef __cplusplus
}
#endif

#endif
