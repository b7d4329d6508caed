// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Discovery on a sysroot whose files are the input, cut at each '|' in the order below. Whatever
 * machine comes of it must be able to give all its reservable CPUs but one.
 */
#include <pmutab/alloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CPU "sys/devices/system/cpu/"
#define NODE "sys/devices/system/node/"

static const char *const files[] = {
	"proc/cpuinfo",
	"proc/cmdline",
	"proc/self/status",
	"proc/self/cgroup",
	"proc/self/mountinfo",
	"cg/job/cpuset.cpus.effective",
	CPU "cpu0/topology/thread_siblings_list",
	CPU "cpu0/topology/core_siblings",
	CPU "cpu0/cache/index3/level",
	CPU "cpu0/cache/index3/shared_cpu_list",
	CPU "cpu0/cpufreq/cpuinfo_max_freq",
	CPU "cpu2/topology/thread_siblings",
	CPU "cpu2/cpufreq/cpuinfo_max_freq",
	CPU "cpu3/regs/identification/midr_el1",
	NODE "node0/cpulist",
	NODE "node0/distance",
	NODE "node2/cpumap",
};

#define FILES (sizeof(files) / sizeof(*files))

static void put_file(const char *root, const char *name, const char *text, size_t size)
{
	char path[256];
	FILE *file;

	snprintf(path, sizeof(path), "%s/%s", root, name);
	for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(path, 0700);
	}
	file = fopen(path, "w");
	if (!file || fwrite(text, 1, size, file) != size || fclose(file))
		abort();
}

/* With the folders that it leaves empty, the root included. */
static void remove_file(const char *root, const char *name)
{
	char path[256];

	snprintf(path, sizeof(path), "%s/%s", root, name);
	while (strlen(path) >= strlen(root) && !remove(path))
		*strrchr(path, '/') = '\0';
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char root[] = "/tmp/pmutab-fuzz-XXXXXX";
	struct pmutab_topology_options options = { .size = sizeof(options),
						   .sysroot = mkdtemp(root) };
	struct pmutab_request request = { .size = sizeof(request), .policy = size % 4 };
	const char *text = (const char *)data, *end = text + size;
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;
	struct pmutab_topology *topology;

	put_file(root, CPU "online", "0-5", 3);
	for (size_t i = 0; i < FILES && text < end; i++) {
		const char *bar = memchr(text, '|', end - text) ?: end;

		put_file(root, files[i], text, bar - text);
		text = bar + (bar < end);
	}
	topology = pmutab_topology_discover(&options, NULL);
	for (size_t i = 0; i < FILES; i++)
		remove_file(root, files[i]);
	remove_file(root, CPU "online");
	if (!topology)
		abort();
	request.count = (pmutab_topology_fingerprint(topology)->reservable_cpus ?: 1) - 1;
	if (pmutab_alloc(topology, &request, &cpus, NULL) ||
	    pmutab_cpuset_count(&cpus) != request.count)
		abort();
	pmutab_cpuset_release(&cpus);
	pmutab_topology_free(topology);
	return 0;
}
