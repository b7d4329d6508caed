// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Times an allocation on 4,096 CPUs beside one on 256, and counts its calls to the heap. */
#include "tests/bench/topology-timing.h"
#include "tests/unit/alloc/heap.h"
#include "tests/unit/alloc/machines.h"
#include "tests/unit/unit.h"

#include <stdio.h>

#define ROUNDS 201
#define TARGET 40
#define SMALL 256
#define LARGE 4096

static const struct load {
	const char *name;
	enum pmutab_policy policy;
	unsigned int count; /* 0 for a quarter of the machine */
	bool fragmented; /* a random third of the CPUs is busy */
	unsigned long flags;
} loads[] = {
	{ "packed, 4 CPUs", PMUTAB_PACKED, .count = 4 },
	{ "packed, 32 CPUs", PMUTAB_PACKED, .count = 32 },
	{ "packed, a quarter", PMUTAB_PACKED, .count = 0 },
	{ "packed, 9 CPUs, fragmented", PMUTAB_PACKED, 9, .fragmented = true },
	{ "packed, a quarter, fragmented", PMUTAB_PACKED, .fragmented = true },
	{ "whole cores, a quarter, fragmented", PMUTAB_PACKED, 0, true, PMUTAB_ALLOC_WHOLE_CORES },
	{ "spread, a quarter, fragmented", PMUTAB_SPREAD, .fragmented = true },
	{ "balanced, a quarter, fragmented", PMUTAB_BALANCED, .fragmented = true },
	{ "contiguous, a quarter, fragmented", PMUTAB_CONTIGUOUS, .fragmented = true },
};

/* Each round has other CPUs busy, so that the branch predictor cannot learn the small machine. */
static double time_once(const struct pmutab_topology *topology, const struct load *load,
			uint64_t seed)
{
	unsigned long busy_words[PMUTAB_CPUSET_WORDS(LARGE)] = { 0 },
		      words[PMUTAB_CPUSET_WORDS(LARGE)] = { 0 };
	struct pmutab_cpuset busy = PMUTAB_CPUSET_ON(busy_words), cpus = PMUTAB_CPUSET_ON(words);
	static char scratch[PMUTAB_ALLOC_SCRATCH(LARGE, LARGE / 64)];
	unsigned int size = pmutab_topology_nr_cpus(topology);
	struct pmutab_request request = {
		.size = sizeof(request),
		.count = load->count ?: size / 4,
		.policy = load->policy,
		.flags = load->flags,
		.busy = &busy,
		.scratch = scratch,
		.scratch_size = sizeof(scratch),
	};
	double start;

	for (unsigned int cpu = 0; load->fragmented && cpu < size; cpu++)
		if (!random_below(&seed, 3))
			pmutab_cpuset_add(&busy, cpu);
	start = microseconds();
	if (pmutab_alloc(topology, &request, &cpus, NULL))
		abort();
	return microseconds() - start;
}

int main(void)
{
	struct pmutab_topology *small = regular_machine(SMALL), *large = regular_machine(LARGE);
	int status = 0;

	for (const struct load *load = loads; load < loads + sizeof(loads) / sizeof(*loads);
	     load++) {
		double on_small[ROUNDS], on_large[ROUNDS], ratio;
		unsigned long calls = heap_calls;
		bool met;

		for (int round = 0; round < ROUNDS; round++) {
			on_small[round] = time_once(small, load, round);
			on_large[round] = time_once(large, load, round);
		}
		calls = heap_calls - calls;
		ratio = median(on_large, ROUNDS) / median(on_small, ROUNDS);
		met = ratio <= TARGET && !calls;
		printf("%-35s %d CPUs %5.1f us, %d CPUs %4.1f us, %4.1f times, %lu mallocs, target %d and 0: %s\n",
		       load->name, LARGE, median(on_large, ROUNDS), SMALL, median(on_small, ROUNDS),
		       ratio, calls, TARGET, met ? "met" : "MISSED");
		status |= !met;
	}
	pmutab_topology_free(small);
	pmutab_topology_free(large);
	return status;
}
