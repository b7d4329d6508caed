// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Load, memory, topology and CPU times. */
#include "tools/lib/host/sources.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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

const struct pmutab__source pmutab__sources[NR_SOURCES] = {
	[PMUTAB_SOURCE_LOAD] = { "load", read_load, NULL },
	[PMUTAB_SOURCE_MEMORY] = { "memory", read_memory, NULL },
	[PMUTAB_SOURCE_TOPOLOGY] = { "topology", read_topology, release_topology },
	[PMUTAB_SOURCE_USAGE] = { "usage", read_times, release_times },
	[PMUTAB_SOURCE_QUEUES] = { "queues", pmutab__read_queues, pmutab__release_queues },
	[PMUTAB_SOURCE_COUNTERS] = { "counters", pmutab__read_pmu, NULL },
};
