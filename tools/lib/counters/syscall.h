/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* perf_event_open(), in a file of its own so that a test can stand in for the kernel. */
#ifndef PMUTAB_COUNTERS_SYSCALL_H
#define PMUTAB_COUNTERS_SYSCALL_H

#include <linux/perf_event.h>
#include <sys/types.h>

/* Returns a descriptor that closes on exec, or -errno. */
int pmutab__perf_event_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd);

#endif
