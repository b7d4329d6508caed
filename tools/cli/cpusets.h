/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The library's CPU sets, in a program that ends when memory runs out. */
#ifndef PMUTAB_CLI_CPUSETS_H
#define PMUTAB_CLI_CPUSETS_H

#include <pmutab/cpuset.h>

#include "tools/common/memory.h"

/* For a call that can only fail for want of memory. */
void must(int err);

/* The set as a list, in a buffer that the fourth call from now takes back. */
const char *list_of(const struct pmutab_cpuset *set);

#endif
