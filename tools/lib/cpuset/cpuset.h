/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the library does with CPU sets beyond the public calls. */
#ifndef PMUTAB_CPUSET_CPUSET_H
#define PMUTAB_CPUSET_CPUSET_H

#include <pmutab/cpuset.h>

/* Makes room for the numbers up to @cpu, so that adding them cannot fail. */
int pmutab__cpuset_reserve(struct pmutab_cpuset *set, unsigned int cpu);

/* Replaces @set by a hexadecimal mask of sysfs, such as "ff,00000000". */
int pmutab__cpuset_parse_mask(struct pmutab_cpuset *set, const char *mask);

/* The list for a message: one that is too long for @buffer ends in "...". Returns @buffer. */
const char *pmutab__cpuset_brief(const struct pmutab_cpuset *set, char *buffer, size_t size);

#endif
