// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Cores, packages and last-level caches. They come from the kernel's masks, never from its ids,
 * which repeat or are -1 on many machines. One CPU is asked for all of its group.
 */
#include "tools/lib/topology/survey.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The kernel lists a handful; this only ends the search in a folder that goes on for ever. */
#define CACHE_LIMIT 32
/* After the two L1 caches and the L2. */
#define USUAL_L3_INDEX 3

static bool is_placed(const struct pmutab_cpu *cpu, enum pmutab_level level)
{
	return cpu->group[level] != PMUTAB_NONE;
}

/* Reads a set from its list or, on old kernels, its mask. One that is empty says nothing. */
static bool read_set(struct survey *survey, uint32_t cpu, const char *folder, const char *list,
		     const char *mask)
{
	struct pmutab_cpuset *set = &survey->set;

	if (pmutab__sysfs_list(&survey->cpu, set, "cpu%u/%s/%s", cpu, folder, list) &&
	    pmutab__sysfs_mask(&survey->cpu, set, "cpu%u/%s/%s", cpu, folder, mask))
		return false;
	return !pmutab_cpuset_is_empty(set);
}

/* Makes the set that was read a group, with @cpu in it whether or not it says so. */
static void add_group(struct survey *survey, enum pmutab_level level, uint32_t cpu,
		      struct pmutab_cpuset *overlapping)
{
	checked(survey, pmutab_cpuset_add(&survey->set, cpu));
	if (pmutab__draft_group(&survey->draft, level, &survey->set))
		checked(survey, pmutab_cpuset_add(overlapping, cpu));
}

static void note_unplaced(struct survey *survey, enum pmutab_level level, const char *what)
{
	pmutab_cpuset_clear(&survey->set);
	for (uint32_t i = 0; i < survey->draft.nr_cpus; i++)
		if (!is_placed(&survey->draft.cpus[i], level))
			checked(survey, pmutab_cpuset_add(&survey->set, survey->draft.cpus[i].id));
	pmutab__note_set(survey, "CPU", &survey->set, what);
}

static void read_siblings(struct survey *survey, enum pmutab_level level,
			  struct pmutab_cpuset *overlapping)
{
	/* The older names first: every kernel still has them. */
	static const char names[][2][2][24] = {
		[PMUTAB_CORE] = { { "thread_siblings_list", "thread_siblings" },
				  { "core_cpus_list", "core_cpus" } },
		[PMUTAB_PACKAGE] = { { "core_siblings_list", "core_siblings" },
				     { "package_cpus_list", "package_cpus" } },
	};

	for (uint32_t i = 0; i < survey->draft.nr_cpus; i++) {
		const struct pmutab_cpu *cpu = &survey->draft.cpus[i];

		for (int name = 0; name < 2 && !is_placed(cpu, level); name++)
			if (read_set(survey, cpu->id, "topology", names[level][name][0],
				     names[level][name][1]))
				add_group(survey, level, cpu->id, overlapping);
	}
}

/* For CPUs without a package mask, the id is the next best thing. */
static void read_package_ids(struct survey *survey)
{
	struct pmutab__draft *draft = &survey->draft;
	long long *ids = NULL;

	for (uint32_t i = 0; i < draft->nr_cpus; i++) {
		long long id;

		if (is_placed(&draft->cpus[i], PMUTAB_PACKAGE) ||
		    pmutab__sysfs_number(&survey->cpu, &id, "cpu%u/topology/physical_package_id",
					 draft->cpus[i].id) ||
		    id < 0 || id >= UINT32_MAX)
			continue;
		if (!ids && !(ids = calloc(draft->nr_cpus, sizeof(*ids)))) {
			checked(survey, -ENOMEM);
			return;
		}
		ids[i] = id + 1;
	}
	for (uint32_t i = 0; ids && i < draft->nr_cpus; i++) {
		if (!ids[i] || is_placed(&draft->cpus[i], PMUTAB_PACKAGE))
			continue;
		pmutab_cpuset_clear(&survey->set);
		for (uint32_t j = i; j < draft->nr_cpus; j++)
			if (ids[j] == ids[i])
				checked(survey, pmutab_cpuset_add(&survey->set, draft->cpus[j].id));
		pmutab__draft_group(draft, PMUTAB_PACKAGE, &survey->set);
	}
	free(ids);
}

static unsigned int read_cache_level(struct pmutab__sysfs *fs, uint32_t cpu, int index)
{
	long long level;

	if (pmutab__sysfs_number(fs, &level, "cpu%u/cache/index%d/level", cpu, index))
		return 0;
	return level > 0 && level <= CACHE_LIMIT ? level : 0;
}

/*
 * Returns the highest level at which @cpu has a data or unified cache, and that cache's index.
 * The search starts where an L3 usually is, and looks further down only if it finds none.
 */
static unsigned int find_last_cache(struct pmutab__sysfs *fs, uint32_t cpu, int *index)
{
	unsigned int levels[CACHE_LIMIT] = { 0 };
	int end = USUAL_L3_INDEX;

	while (end < CACHE_LIMIT && (levels[end] = read_cache_level(fs, cpu, end)))
		end++;
	for (int i = 0; levels[USUAL_L3_INDEX] < 3 && i < USUAL_L3_INDEX; i++)
		levels[i] = read_cache_level(fs, cpu, i);
	for (;;) {
		*index = 0;
		for (int i = 1; i < end; i++)
			if (levels[i] > levels[*index])
				*index = i;
		/* No hardware keeps an L3 for instructions. */
		if (!levels[*index] || (fs->live && levels[*index] >= 3) ||
		    pmutab__sysfs_read(fs, "cpu%u/cache/index%d/type", cpu, *index) ||
		    strcmp(fs->text, "Instruction"))
			return levels[*index];
		levels[*index] = 0;
	}
}

static void forget_caches(struct pmutab__draft *draft)
{
	for (uint32_t i = 0; i < draft->nr_cpus; i++)
		draft->cpus[i].group[PMUTAB_LLC] = PMUTAB_NONE;
	draft->nr_groups[PMUTAB_LLC] = 0;
}

/* Of the last-level caches, in KiB. */
struct sizes {
	unsigned long smallest, largest;
	struct pmutab_cpuset largest_cpus;
};

/* For the cache whose CPUs were just read. */
static void read_size(struct survey *survey, uint32_t cpu, const char *folder, struct sizes *sizes)
{
	unsigned long size;
	char *unit;

	if (pmutab__sysfs_read(&survey->cpu, "cpu%u/%s/size", cpu, folder))
		return;
	size = strtoul(survey->cpu.text, &unit, 10);
	if (!size || strcmp(unit, "K"))
		return;
	if (!sizes->smallest || size < sizes->smallest)
		sizes->smallest = size;
	if (size > sizes->largest) {
		sizes->largest = size;
		pmutab_cpuset_clear(&sizes->largest_cpus);
	}
	if (size == sizes->largest)
		checked(survey, pmutab_cpuset_or(&sizes->largest_cpus, &survey->set));
}

static void note_unequal_sizes(struct survey *survey, struct sizes *sizes)
{
	char what[128];

	if (sizes->smallest == sizes->largest)
		return;
	snprintf(what, sizeof(what), "an L%u cache of %lu KiB, while others have only %lu KiB",
		 survey->draft.llc_level, sizes->largest, sizes->smallest);
	pmutab_cpuset_and(&sizes->largest_cpus, &survey->draft.online);
	pmutab__note_set(survey, "CPU", &sizes->largest_cpus, what);
}

static void read_caches(struct survey *survey, struct pmutab_cpuset *overlapping)
{
	struct pmutab__draft *draft = &survey->draft;
	struct sizes sizes = { 0 };

	for (uint32_t i = 0; i < draft->nr_cpus; i++) {
		uint32_t cpu = draft->cpus[i].id;
		unsigned int level;
		char folder[32];
		int index;

		if (is_placed(&draft->cpus[i], PMUTAB_LLC))
			continue;
		level = find_last_cache(&survey->cpu, cpu, &index);
		if (!level || level < draft->llc_level)
			continue;
		if (level > draft->llc_level) {
			forget_caches(draft);
			sizes.smallest = sizes.largest = 0;
		}
		draft->llc_level = level;

		/* A cache that names no CPUs is its core's own. */
		snprintf(folder, sizeof(folder), "cache/index%d", index);
		if (!read_set(survey, cpu, folder, "shared_cpu_list", "shared_cpu_map") &&
		    !read_set(survey, cpu, "topology", "thread_siblings_list", "thread_siblings"))
			pmutab_cpuset_clear(&survey->set);
		add_group(survey, PMUTAB_LLC, cpu, overlapping);
		if (level >= 3 && !pmutab_cpuset_is_subset(&draft->online, &survey->set))
			read_size(survey, cpu, folder, &sizes);
	}
	note_unequal_sizes(survey, &sizes);
	pmutab_cpuset_release(&sizes.largest_cpus);
}

void pmutab__survey_groups(struct survey *survey)
{
	struct pmutab_cpuset overlapping = PMUTAB_CPUSET_INIT;

	read_siblings(survey, PMUTAB_CORE, &overlapping);
	note_unplaced(survey, PMUTAB_CORE, "no thread siblings in sysfs; each counts as a core");

	read_siblings(survey, PMUTAB_PACKAGE, &overlapping);
	read_package_ids(survey);
	note_unplaced(survey, PMUTAB_PACKAGE, "no package in sysfs; one is assumed");

	read_caches(survey, &overlapping);
	note_unplaced(survey, PMUTAB_LLC,
		      survey->draft.llc_level ? "no cache of the last level in sysfs"
					      : "no caches in sysfs");

	pmutab__note_set(survey, "CPU", &overlapping,
			 "sibling or cache masks contradict a lower CPU's, which is believed");
	pmutab_cpuset_release(&overlapping);
}
