/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reading the calling thread's own counters from the CPU's registers, without a system call. */
#ifndef PMUTAB_COUNTERS_DIRECT_H
#define PMUTAB_COUNTERS_DIRECT_H

#include "tools/lib/counters/plan.h"

/* What asks the driver for it. x86's needs only the mapping. */
#ifdef __aarch64__
#define DIRECT_CONFIG1 2
#else
#define DIRECT_CONFIG1 0
#endif

/* The pages on which the kernel says where a group's counters are. All zeros is none. */
struct pmutab__direct {
	volatile struct perf_event_mmap_page **pages; /* one for each member */
	unsigned int count;
};

bool pmutab__direct_is_wanted(const struct pmutab_counters *set,
			      const struct pmutab__counter *counter);

/* Maps the pages of @leader's group, or leaves @direct without any if it cannot be read so. */
void pmutab__direct_open(struct pmutab__direct *direct, const struct pmutab_counters *set,
			 const struct pmutab__counter *leader);
void pmutab__direct_close(struct pmutab__direct *direct);

/* Fills a block as read() would. Returns false if the group is not on the PMU just now. */
bool pmutab__direct_read(const struct pmutab__direct *direct, uint64_t *block);

/* Whether @kernel's block lies between two that were read directly, just before and after it. */
bool pmutab__direct_agrees(const uint64_t *before, const uint64_t *kernel, const uint64_t *after,
			   unsigned int members);

#endif
