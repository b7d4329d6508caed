// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Discovery on a machine whose files say anything: it must fail, or give a topology that the
 * allocator can serve from. The input is "NAME=TEXT|NAME|...": the files whose path ends in NAME
 * get that text, or without one are removed.
 */
#include <pmutab/pmutab.h>

#include "tests/fuzz/scratch.h"
#include "tests/fuzz/sysfs-machine.h"

#define FILE_COUNT (sizeof(machine_files) / sizeof(machine_files[0]))
/* Larger machines only take longer. */
#define MOST_CPUS 256

static void make_machine(void)
{
	scratch_open();
	for (size_t i = 0; i < FILE_COUNT; i++) {
		scratch_make_folders_for(machine_files[i].path);
		scratch_put(machine_files[i].path, machine_files[i].text);
	}
}

static void require_partition(const struct pmutab_topology *topology, enum pmutab_level level)
{
	struct pmutab_cpuset group = PMUTAB_CPUSET_INIT;
	unsigned int total = 0;
	int cpu;

	for (unsigned int i = 0; i < pmutab_topology_count(topology, level); i++) {
		require(!pmutab_topology_group(topology, level, i, &group));
		total += pmutab_cpuset_count(&group);
		pmutab_cpuset_for_each(cpu, &group)
			require(pmutab_topology_find_cpu(topology, cpu)->group[level] == i);
	}
	for (unsigned int i = 0; i < pmutab_topology_nr_cpus(topology); i++)
		total += pmutab_topology_cpu(topology, i)->group[level] == PMUTAB_NONE;
	require(total == pmutab_topology_nr_cpus(topology));
	pmutab_cpuset_release(&group);
}

static void require_allocations(const struct pmutab_topology *topology, size_t choice)
{
	struct pmutab_cpuset pool = PMUTAB_CPUSET_INIT, cpus = PMUTAB_CPUSET_INIT;
	struct pmutab_request request = { .size = sizeof(request), .kind = "any" };

	require(!pmutab_topology_set(topology, PMUTAB_RESERVABLE, &pool));
	request.count = choice % (pmutab_cpuset_count(&pool) + 1);
	for (; request.count && request.policy <= PMUTAB_CONTIGUOUS; request.policy++) {
		require(!pmutab_alloc(topology, &request, &cpus, NULL));
		require(pmutab_cpuset_count(&cpus) == request.count);
		require(pmutab_cpuset_is_subset(&cpus, &pool));
	}
	pmutab_cpuset_release(&cpus);
	pmutab_cpuset_release(&pool);
}

static void examine(size_t choice)
{
	struct pmutab_topology_options options = { sizeof(options), scratch,
						   pmutab_builtin_tables() };
	struct pmutab_topology *topology = pmutab_topology_discover(&options, NULL);
	char id[PMUTAB_CPUID_SIZE];

	pmutab_cpuid(scratch, (int)(choice % 5) - 1, id, sizeof(id));
	if (topology && pmutab_topology_nr_cpus(topology) <= MOST_CPUS) {
		for (enum pmutab_level level = PMUTAB_CORE; level <= PMUTAB_KIND; level++)
			require_partition(topology, level);
		require_allocations(topology, choice);
	}
	pmutab_topology_free(topology);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *input = strndup((const char *)data, size), *rest = input;
	bool spoilt[FILE_COUNT] = { false };

	if (!scratch)
		make_machine();
	for (char *text; (text = strsep(&rest, "|"));) {
		const char *name = strsep(&text, "=");

		for (size_t i = 0; *name && i < FILE_COUNT; i++) {
			const char *path = machine_files[i].path;

			if (spoilt[i] || strlen(path) < strlen(name) ||
			    strcmp(path + strlen(path) - strlen(name), name))
				continue;
			scratch_put(path, text);
			spoilt[i] = true;
		}
	}
	examine(size);
	for (size_t i = 0; i < FILE_COUNT; i++) {
		if (spoilt[i])
			scratch_put(machine_files[i].path, machine_files[i].text);
	}
	free(input);
	return 0;
}
