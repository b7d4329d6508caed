// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/cpus.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>

#include "gen/os/files.h"
#include "tools/common/memory.h"
#include "tools/lib/cgroup/mounts.h"

#define MOST_CPUS (1 << 20)
#define LARGEST_PROC_FILE (16 << 20)

static unsigned int cpus_in_mask(void)
{
	for (size_t cpus = 1024; cpus <= MOST_CPUS; cpus *= 4) {
		cpu_set_t *mask = CPU_ALLOC(cpus);
		size_t size = CPU_ALLOC_SIZE(cpus);
		int count = -1;

		if (mask && !sched_getaffinity(0, size, mask))
			count = CPU_COUNT_S(size, mask);
		CPU_FREE(mask);
		if (count > 0)
			return count;
		if (errno != EINVAL) /* which says that the mask was too small */
			break;
	}
	return 1;
}

/* The file's text, or "". */
static char *slurp(struct buffer *text, const char *folder, const char *name)
{
	char path[PATH_MAX];

	if (snprintf(path, sizeof(path), "%s/%s", folder, name) >= (int)sizeof(path) ||
	    file_read(path, LARGEST_PROC_FILE, text))
		text->size = 0;
	return buffer_string(text);
}

static unsigned int quota_of_folder(const char *folder, bool version_2)
{
	struct buffer text = { 0 };
	long long quota, period;
	char *rest;

	/* "max" reads as 0, and version 1 has -1 for it. */
	quota = strtoll(slurp(&text, folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us"), &rest,
			10);
	if (!version_2 && quota > 0)
		rest = slurp(&text, folder, "cpu.cfs_period_us");
	period = strtoll(rest, NULL, 10);
	buffer_free(&text);
	if (quota <= 0 || period <= 0 || quota / period >= MOST_CPUS)
		return UINT_MAX;
	return (quota - 1) / period + 1;
}

/* The tightest quota from the folder of @cgroup up to the mount point. */
static unsigned int quota_of_mount(const char *root, const struct pmutab__mount *mount,
				   const char *cgroup, bool version_2)
{
	const char *below = pmutab__mount_path_to(mount, cgroup);
	unsigned int least = UINT_MAX;
	struct buffer folder = { 0 };
	size_t top;

	if (!below)
		return least;
	buffer_printf(&folder, "%s%s", root, mount->point);
	top = folder.size;
	buffer_add_string(&folder, below);
	for (;;) {
		unsigned int quota = quota_of_folder(buffer_string(&folder), version_2);

		least = quota < least ? quota : least;
		if (folder.size == top)
			break;
		while (--folder.size > top && folder.data[folder.size] != '/')
			;
	}
	buffer_free(&folder);
	return least;
}

unsigned int cpus_quota(const char *root)
{
	struct buffer cgroups = { 0 }, mounts = { 0 };
	unsigned int least = UINT_MAX;
	const char *own;
	int version;

	own = pmutab__own_cgroup(slurp(&cgroups, root, "proc/self/cgroup"), "cpu", &version);
	for (char *rest = own ? slurp(&mounts, root, "proc/self/mountinfo") : NULL; rest;) {
		struct pmutab__mount mount;
		unsigned int quota;

		if (!pmutab__mount_parse(&mount, strsep(&rest, "\n"), true) ||
		    pmutab__mount_cgroup_version(&mount, "cpu") != version)
			continue;
		quota = quota_of_mount(root, &mount, own, version == 2);
		least = quota < least ? quota : least;
	}
	buffer_free(&cgroups);
	buffer_free(&mounts);
	return least;
}

unsigned int cpus_usable(void)
{
	unsigned int mask = cpus_in_mask(), quota = mask > 1 ? cpus_quota("") : 1;

	return quota < mask ? quota : mask;
}

/* Only a hint: with more CPUs than a cpu_set_t holds, or more workers than CPUs, none is dealt. */
void cpus_deal(pid_t worker, unsigned int number, unsigned int workers)
{
	int own = sched_getcpu();
	unsigned int turn = 0;
	cpu_set_t mask;

	if (own < 0 || sched_getaffinity(0, sizeof(mask), &mask) ||
	    CPU_COUNT(&mask) <= (int)workers)
		return;
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (CPU_ISSET(cpu, &mask) && (cpu == own || turn++ % workers != number))
			CPU_CLR(cpu, &mask);
	}
	sched_setaffinity(worker, sizeof(mask), &mask);
}
