// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Load, memory, topology, CPU times, and whether the counters can be had. */
#include "tools/lib/host/sources.h"

#include <ctype.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* "0.52", which strtod() would read by the caller's locale. */
static bool parse_decimal(char **text, double *value)
{
	double place = 1;

	*text += strspn(*text, " ");
	if (!isdigit((unsigned char)**text))
		return false;
	*value = strtoull(*text, text, 10);
	if (**text == '.') {
		for (++*text; isdigit((unsigned char)**text) && place < 1e9; ++*text) {
			*value = *value * 10 + (**text - '0');
			place *= 10;
		}
	}
	*value /= place;
	return true;
}

static int read_load(const struct pmutab_host_options *options, struct pmutab__sysfs *root,
		     union pmutab__reading *reading, struct pmutab_error *error)
{
	int err = pmutab__sysfs_read(root, "proc/loadavg");
	char *text = root->text;

	(void)options;
	if (err)
		return pmutab__fail_errno(error, err, "cannot read /proc/loadavg");
	for (int i = 0; i < 3; i++)
		if (!parse_decimal(&text, &reading->load.average[i]))
			return pmutab__fail(error, -EINVAL,
					    "/proc/loadavg lacks its three numbers");
	return 0;
}

static int read_memory(const struct pmutab_host_options *options, struct pmutab__sysfs *root,
		       union pmutab__reading *reading, struct pmutab_error *error)
{
	const char *keys[] = { "MemTotal:", "MemAvailable:" };
	uint64_t *values[] = { &reading->memory.total_bytes, &reading->memory.available_bytes };
	int err = pmutab__sysfs_read(root, "proc/meminfo");

	(void)options;
	if (err)
		return pmutab__fail_errno(error, err, "cannot read /proc/meminfo");
	for (int i = 0; i < 2; i++) {
		char *text = strstr(root->text, keys[i]);

		if (text)
			*values[i] = strtoull(text + strlen(keys[i]), &text, 10) * 1024;
		if (!text || strncmp(text, " kB", 3))
			return pmutab__fail(error, -EINVAL, "/proc/meminfo lacks '%s N kB'",
					    keys[i]);
	}
	return 0;
}

static int read_topology(const struct pmutab_host_options *options, struct pmutab__sysfs *root,
			 union pmutab__reading *reading, struct pmutab_error *error)
{
	struct pmutab_topology_options machine = { sizeof(machine), options->sysroot,
						   options->tables };

	(void)root;
	reading->topology = pmutab_topology_discover(&machine, error);
	return reading->topology ? 0 : -errno;
}

static void release_topology(union pmutab__reading *reading)
{
	pmutab_topology_free(reading->topology);
}

static int read_times(const struct pmutab_host_options *options, struct pmutab__sysfs *root,
		      union pmutab__reading *reading, struct pmutab_error *error)
{
	int err = pmutab__cputimes_read(&reading->times, root);

	(void)options;
	if (err == -EINVAL)
		return pmutab__fail(error, err, "/proc/stat lacks the CPUs' times");
	if (err == -ENODATA)
		return pmutab__fail(
			error, err,
			"/proc/stat has fewer CPUs than may be used, so whose times it gives is unknown");
	return err ? pmutab__fail_errno(error, err, "cannot read /proc/stat") : 0;
}

static void release_times(union pmutab__reading *reading)
{
	free(reading->times.cpus);
}

void pmutab__pmu_judge(const struct pmutab__pmu_probe *probe, struct pmutab_pmu_status *status)
{
	static const char *const names[] = { "usable", "held", "forbidden", "absent" };
	char *detail = status->detail;
	size_t size = sizeof(status->detail);

	if (probe->open_errno == EACCES || probe->open_errno == EPERM) {
		status->state = PMUTAB_PMU_FORBIDDEN;
		snprintf(detail, size,
			 "perf_event_open is refused; kernel.perf_event_paranoid is %lld",
			 probe->paranoia);
	} else if (probe->open_errno == EBUSY || (!probe->open_errno && !probe->was_scheduled)) {
		status->state = PMUTAB_PMU_HELD;
		snprintf(detail, size, "another user has pinned them machine-wide");
	} else if (probe->open_errno) {
		status->state = PMUTAB_PMU_ABSENT;
		snprintf(detail, size, "the kernel offers no hardware counters");
	} else {
		status->state = PMUTAB_PMU_USABLE;
		snprintf(detail, size, "%s",
			 probe->has_watchdog ? "the NMI watchdog holds one" : "");
	}
	status->name = names[status->state];
}

/* A pinned event that cannot get a counter goes into an error state, and reads as end of file. */
static void try_counter(struct pmutab__pmu_probe *probe, uint64_t event)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = event,
		.pinned = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};
	int fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	uint64_t count;

	probe->open_errno = fd < 0 ? errno : 0;
	if (fd < 0)
		return;
	probe->was_scheduled = read(fd, &count, sizeof(count)) == sizeof(count);
	close(fd);
}

static int read_pmu(const struct pmutab_host_options *options, struct pmutab__sysfs *root,
		    union pmutab__reading *reading, struct pmutab_error *error)
{
	struct pmutab__pmu_probe probe = { 0 };
	long long watchdog = 0;

	(void)options;
	/* Cycles often have a fixed counter, which says nothing of the general ones. */
	try_counter(&probe, PERF_COUNT_HW_BRANCH_MISSES);
	if (probe.open_errno == ENOENT)
		try_counter(&probe, PERF_COUNT_HW_CPU_CYCLES);
	if (probe.open_errno == EMFILE || probe.open_errno == ENFILE || probe.open_errno == ENOMEM)
		return pmutab__fail_errno(error, -probe.open_errno, "cannot open a counter");
	pmutab__sysfs_number(root, &probe.paranoia, "proc/sys/kernel/perf_event_paranoid");
	pmutab__sysfs_number(root, &watchdog, "proc/sys/kernel/nmi_watchdog");
	probe.has_watchdog = watchdog;
	pmutab__pmu_judge(&probe, &reading->pmu);
	return 0;
}

const struct pmutab__source pmutab__sources[NR_SOURCES] = {
	[PMUTAB_SOURCE_LOAD] = { "load", read_load, NULL },
	[PMUTAB_SOURCE_MEMORY] = { "memory", read_memory, NULL },
	[PMUTAB_SOURCE_TOPOLOGY] = { "topology", read_topology, release_topology },
	[PMUTAB_SOURCE_USAGE] = { "usage", read_times, release_times },
	[PMUTAB_SOURCE_QUEUES] = { "queues", pmutab__read_queues, pmutab__release_queues },
	[PMUTAB_SOURCE_COUNTERS] = { "counters", read_pmu, NULL },
};
