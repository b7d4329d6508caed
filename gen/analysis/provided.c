// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/analysis/provided.h"

#include "gen/base/bytes.h"
#include "tools/common/memory.h"

/* clang-format off */
static const char *const everywhere[] = {
	/* Hardware */
	"branch-instructions", "branch-misses", "branches", "bus-cycles", "cache-misses",
	"cache-references", "cpu-cycles", "cycles", "idle-cycles-backend", "idle-cycles-frontend",
	"instructions", "ref-cycles", "stalled-cycles-backend", "stalled-cycles-frontend",
	/* Software */
	"alignment-faults", "bpf-output", "cgroup-switches", "context-switches", "cpu-clock",
	"cpu-migrations", "cs", "dummy", "emulation-faults", "faults", "major-faults",
	"migrations", "minor-faults", "page-faults", "task-clock",
	/* Tool */
	"core_wide", "duration_time", "has_pmem", "num_cores", "num_cpus", "num_cpus_online",
	"num_dies", "num_packages", "smt_on", "system_time", "system_tsc_freq", "target_cpu",
	"user_time", NULL
};

/* perf finds the events of sysfs by their names alone, those of the msr PMU too. */
static const char *const on_x86[] = {
	"aperf", "cycles-ct", "cycles-t", "el-abort", "el-capacity", "el-capacity-read",
	"el-capacity-write", "el-commit", "el-conflict", "el-start", "mem-loads", "mem-loads-aux",
	"mem-stores", "mperf", "slots", "smi", "topdown-bad-spec", "topdown-be-bound",
	"topdown-br-mispredict", "topdown-fe-bound", "topdown-fetch-bubbles", "topdown-fetch-lat",
	"topdown-heavy-ops", "topdown-mem-bound", "topdown-recovery-bubbles", "topdown-retiring",
	"topdown-slots-issued", "topdown-slots-retired", "topdown-total-slots", "tsc", "tx-abort",
	"tx-capacity", "tx-capacity-read", "tx-capacity-write", "tx-commit", "tx-conflict",
	"tx-start", NULL
};

/* A cache event is a cache, and then up to two words for the operation and its result. */
static const char *const caches[] = {
	"bpc", "bpu", "branch", "branches", "btb", "d-tlb", "data-tlb", "dtlb", "i-tlb",
	"instruction-tlb", "itlb", "l1-d", "l1-data", "l1-dcache", "l1-i", "l1-icache",
	"l1-instruction", "l1d", "l1i", "l2", "llc", "node", NULL
};

static const char *const cache_words[] = {
	"access", "load", "loads", "miss", "misses", "ops", "prefetch", "prefetches", "read",
	"reference", "refs", "speculative-load", "speculative-read", "store", "stores", "write",
	NULL
};
/* clang-format on */

/* Returns what follows the word of the list that starts the name, or NULL. */
static const char *after_word(const char *const *list, const char *name)
{
	for (; *list; list++) {
		size_t size = **list == *name ? strlen(*list) : 0;

		if (size && !strncmp(name, *list, size) && (!name[size] || name[size] == '-'))
			return name + size;
	}
	return NULL;
}

static bool is_cache_event(const char *name)
{
	name = after_word(caches, name);
	for (int words = 0; name && *name && words < 2; words++)
		name = after_word(cache_words, name + 1);
	return name && !*name;
}

static bool is_listed(const char *const *list, const char *name)
{
	while (*list && (**list != *name || strcmp(*list, name)))
		list++;
	return *list;
}

/* "r1a2" */
static bool is_raw_code(const char *name)
{
	return name[0] == 'r' && name[1] && !name[1 + strspn(name + 1, "0123456789abcdef")];
}

bool event_is_provided(const char *arch, const char *name)
{
	return (!strcmp(arch, "x86") && is_listed(on_x86, name)) || is_listed(everywhere, name) ||
	       (!strcmp(arch, "arm64") && !strcmp(name, "slots")) || is_cache_event(name) ||
	       is_raw_code(name);
}

void offer_provided_events(struct nearest *nearest)
{
	for (const char *const *name = everywhere; *name; name++)
		nearest_offer(nearest, *name);
}
