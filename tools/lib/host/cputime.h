/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What each CPU has spent its time on, from /proc/stat. */
#ifndef PMUTAB_HOST_CPUTIME_H
#define PMUTAB_HOST_CPUTIME_H

#include "tools/lib/sysfs/sysfs.h"

#include <stdint.h>

/* Its columns. Those for guests, which follow, are part of the first two. */
enum {
	TICKS_USER,
	TICKS_NICE,
	TICKS_SYSTEM,
	TICKS_IDLE,
	TICKS_IOWAIT,
	TICKS_IRQ,
	TICKS_SOFTIRQ,
	TICKS_STEAL,
	NR_TICKS
};

struct pmutab__cpu_ticks {
	unsigned int cpu;
	uint64_t ticks[NR_TICKS];
};

/* The online CPUs, in order. All zeros is empty; free() @cpus. */
struct pmutab__cputimes {
	struct pmutab__cpu_ticks *cpus;
	size_t count;
	bool lacks_others; /* all that ran outside the container counts as idle */
};

/* Both replace @times. Text without a CPU, or with CPUs out of order, is -EINVAL. */
int pmutab__cputimes_parse(struct pmutab__cputimes *times, const char *text);
/* Fails with -ENODATA if lxcfs has merged the times of several CPUs. */
int pmutab__cputimes_read(struct pmutab__cputimes *times, struct pmutab__sysfs *root);

struct pmutab__cpu_spent {
	uint64_t busy, idle, stolen; /* ticks */
};

/* What @cpu did between two readings; false if it is not in both. */
bool pmutab__cputimes_between(const struct pmutab__cputimes *before,
			      const struct pmutab__cputimes *after, unsigned int cpu,
			      struct pmutab__cpu_spent *spent);

#endif
