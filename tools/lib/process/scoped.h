/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Local variables that free themselves, for code that needs many sets and readers at once. */
#ifndef PMUTAB_PROCESS_SCOPED_H
#define PMUTAB_PROCESS_SCOPED_H

#include "tools/lib/cpuset/cpuset.h"
#include "tools/lib/sysfs/sysfs.h"

/* clang-format off */
#define SCOPED_CPUSET(name) \
	struct pmutab_cpuset name __attribute__((cleanup(pmutab_cpuset_release))) = PMUTAB_CPUSET_INIT
#define SCOPED_SYSFS(name) \
	struct pmutab__sysfs name __attribute__((cleanup(pmutab__sysfs_close))) = { .dir = -1 }
/* clang-format on */

/* A set's list for a message, valid until the end of the block. */
#define BRIEF(set) pmutab__cpuset_brief((set), (char[64]){ 0 }, 64)

#endif
