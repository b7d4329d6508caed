// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The one system call that libc does not wrap. */
#include "tools/lib/counters/syscall.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

int pmutab__perf_event_open(const struct perf_event_attr *attr, pid_t pid, int cpu, int group_fd)
{
	long fd = syscall(SYS_perf_event_open, attr, pid, cpu, group_fd, PERF_FLAG_FD_CLOEXEC);

	return fd < 0 ? -errno : (int)fd;
}
