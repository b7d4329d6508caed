/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The packed ranking, worked out plainly from its description, to judge the allocator by. */
#ifndef PMUTAB_TESTS_ALLOC_RANK_H
#define PMUTAB_TESTS_ALLOC_RANK_H

#include <pmutab/alloc.h>

/* Less is better, and earlier terms decide. */
enum term {
	NODES,
	SPLIT_CORES,
	NEWLY_SPLIT_CORES,
	PACKAGES,
	CACHES,
	SLOWNESS,
	NODE_HOLES, /* minus the sum of the squares of what stays free in each */
	PACKAGE_HOLES,
	CACHE_HOLES,
	CORE_HOLES,
	NUMBERS,
	TERMS
};

struct rank {
	long long of[TERMS];
};

extern const char *const term_names[TERMS];

/* For machines of up to 1024 groups a level. */
struct rank rank_answer(const struct pmutab_topology *topology, const struct pmutab_cpuset *free,
			const struct pmutab_cpuset *answer);

/* The first term in which they differ, or TERMS. */
enum term rank_difference(const struct rank *a, const struct rank *b);

#endif
