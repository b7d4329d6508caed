// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The counters run all the time. A start notes their readings, and a stop adds the differences to
 * the region's own, from which its results are worked out only when they are asked for.
 */
#include "tools/lib/base/sized.h"
#include "tools/lib/counters/sampler.h"
#include "tools/lib/process/clock.h"
#include "tools/lib/process/scoped.h"
#include "tools/lib/process/task.h"

#include <pmutab/regions.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* Of a thread that has made a set; else 0. Unlike a pthread_t, it is never used again. */
static _Thread_local unsigned long thread_serial;
static unsigned long last_serial;

struct pmutab_regions {
	struct pmutab_counters *set;
	struct pmutab__sampler sampler;
	unsigned long *
		owner; /* its thread's serial, in memory that a fork() leaves zeroed in the child */
	bool needs_wall_time, needs_cpu_time;
	struct pmutab_region **all;
	size_t count;
};

struct kept_result {
	struct pmutab_result result;
	char reason[2 * REASON_SIZE];
};

struct pmutab_region {
	struct pmutab_regions *regions;
	char *name;
	uint64_t calls;
	bool is_started, has_results;
	struct pmutab_times times, times_at_start;
	uint64_t *total, *at_start; /* readings */
	struct kept_result *results;
};

static int claim(struct pmutab_regions *regions, struct pmutab_error *error)
{
	unsigned long *owner = mmap(NULL, sizeof(*owner), PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (owner == MAP_FAILED)
		return pmutab__no_memory(error);
	/* Before Linux 4.14 a child cannot be told, and would die of reading the kernel's pages. */
	if (madvise(owner, sizeof(*owner), MADV_WIPEONFORK))
		regions->set->flags |= PMUTAB_COUNTERS_SYSTEM_CALLS;
	thread_serial = thread_serial ?: __atomic_add_fetch(&last_serial, 1, __ATOMIC_RELAXED);
	*owner = thread_serial;
	regions->owner = owner;
	return 0;
}

static int open_regions(struct pmutab_regions *regions, const struct pmutab_catalog *catalog,
			const struct pmutab_counters_options *theirs, struct pmutab_error *error)
{
	struct pmutab_counters_options options;
	struct pmutab_counters *set;
	SCOPED_CPUSET(affinity);
	int err = pmutab__copy_options(&options, sizeof(options), theirs, error);

	if (err)
		return err;
	options.size = sizeof(options);
	options.start_at_once = true;
	if (!options.cpus && !pmutab__get_affinity(0, &affinity))
		options.cpus = &affinity;
	regions->set = set = pmutab_counters_new(catalog, &options, error);
	if (!set)
		return -errno;
	set->is_for_regions = true;
	for (size_t i = 0; i < set->nr_counters; i++) {
		enum pmutab__origin origin = set->counters[i].target.origin;

		regions->needs_wall_time |= origin == ORIGIN_WALL_TIME;
		regions->needs_cpu_time |=
			origin == ORIGIN_USER_TIME || origin == ORIGIN_SYSTEM_TIME;
	}
	err = claim(regions, error) ?: pmutab_counters_attach(set, 0, error);
	if (!err && pmutab__sampler_open(&regions->sampler, set))
		return pmutab__no_memory(error);
	return err;
}

struct pmutab_regions *pmutab_regions_new(const struct pmutab_catalog *catalog,
					  const struct pmutab_counters_options *options,
					  struct pmutab_error *error)
{
	struct pmutab_regions *regions = calloc(1, sizeof(*regions));
	int err =
		regions ? open_regions(regions, catalog, options, error) : pmutab__no_memory(error);

	if (!err)
		return regions;
	pmutab_regions_free(regions);
	errno = -err;
	return NULL;
}

static void free_region(struct pmutab_region *region)
{
	if (!region)
		return;
	free(region->name);
	free(region->total);
	free(region->results);
	free(region);
}

void pmutab_regions_free(struct pmutab_regions *regions)
{
	if (!regions)
		return;
	for (size_t i = 0; i < regions->count; i++)
		free_region(regions->all[i]);
	pmutab__sampler_close(&regions->sampler, regions->owner && *regions->owner);
	if (regions->owner)
		munmap(regions->owner, sizeof(*regions->owner));
	pmutab_counters_free(regions->set);
	free((void *)regions->all);
	free(regions);
}

bool pmutab_regions_read_directly(const struct pmutab_regions *regions)
{
	return pmutab__sampler_is_direct(&regions->sampler);
}

static struct pmutab_region *add_region(struct pmutab_regions *regions, const char *name)
{
	size_t words = regions->set->reading_size;
	struct pmutab_region *region = calloc(1, sizeof(*region));
	void *all = reallocarray((void *)regions->all, regions->count + 1, sizeof(*regions->all));

	if (all)
		regions->all = (struct pmutab_region **)all;
	if (!region || !all || !(region->name = strdup(name)) ||
	    !(region->total = calloc(2 * words + 1, sizeof(*region->total))) ||
	    !(region->results = calloc(regions->set->nr_items + 1, sizeof(*region->results)))) {
		free_region(region);
		return NULL;
	}
	region->regions = regions;
	region->at_start = region->total + words;
	/* The first start should not pay for a page fault. */
	memset(region->at_start, 0xff, words * sizeof(*region->at_start));
	pmutab_region_reset(region);
	return regions->all[regions->count++] = region;
}

struct pmutab_region *pmutab_regions_get(struct pmutab_regions *regions, const char *name,
					 struct pmutab_error *error)
{
	struct pmutab_region *region;

	for (size_t i = 0; i < regions->count; i++) {
		if (!strcmp(regions->all[i]->name, name))
			return regions->all[i];
	}
	if (regions->count == PMUTAB_REGION_LIMIT) {
		pmutab__set_error(error, -E2BIG, 0, "a set has at most %d regions",
				  PMUTAB_REGION_LIMIT);
		return NULL;
	}
	region = add_region(regions, name);
	if (!region)
		pmutab__no_memory(error);
	return region;
}

struct pmutab_region *pmutab_regions_at(const struct pmutab_regions *regions, size_t index)
{
	return index < regions->count ? regions->all[index] : NULL;
}

static bool is_owner(const struct pmutab_regions *regions)
{
	return thread_serial && *regions->owner == thread_serial;
}

__attribute__((cold)) static int refuse(const struct pmutab_region *region,
					struct pmutab_error *error)
{
	if (!is_owner(region->regions))
		return pmutab__fail(error, -EPERM, "region '%s' belongs to another thread",
				    region->name);
	return pmutab__fail(error, -EINVAL, "region '%s' is %s already", region->name,
			    region->is_started ? "started" : "stopped");
}

static void read_cpu_time(struct pmutab_times *times)
{
	struct rusage used;

	getrusage(RUSAGE_THREAD, &used);
	times->user_ns = used.ru_utime.tv_sec * NS_PER_S + used.ru_utime.tv_usec * NS_PER_US;
	times->system_ns = used.ru_stime.tv_sec * NS_PER_S + used.ru_stime.tv_usec * NS_PER_US;
}

int pmutab_region_start(struct pmutab_region *region, struct pmutab_error *error)
{
	struct pmutab_regions *regions = region->regions;

	if (!is_owner(regions) || region->is_started)
		return refuse(region, error);
	region->is_started = true;
	if (regions->needs_cpu_time)
		read_cpu_time(&region->times_at_start);
	if (regions->needs_wall_time)
		region->times_at_start.wall_ns = now_ns();
	pmutab__sampler_start(&regions->sampler, region->at_start);
	return 0;
}

int pmutab_region_stop(struct pmutab_region *region, struct pmutab_error *error)
{
	struct pmutab_regions *regions = region->regions;

	if (!is_owner(regions) || !region->is_started)
		return refuse(region, error);
	pmutab__sampler_stop(&regions->sampler, region->at_start, region->total);
	if (regions->needs_wall_time)
		region->times.wall_ns += now_ns() - region->times_at_start.wall_ns;
	if (regions->needs_cpu_time) {
		struct pmutab_times now;

		read_cpu_time(&now);
		region->times.user_ns += now.user_ns - region->times_at_start.user_ns;
		region->times.system_ns += now.system_ns - region->times_at_start.system_ns;
	}
	region->calls++;
	region->is_started = region->has_results = false;
	return 0;
}

void pmutab_region_reset(struct pmutab_region *region)
{
	pmutab__sampler_clear(&region->regions->sampler, region->total);
	region->times = (struct pmutab_times){ .size = sizeof(region->times) };
	region->calls = 0;
	region->is_started = region->has_results = false;
}

const char *pmutab_region_name(const struct pmutab_region *region)
{
	return region->name;
}

uint64_t pmutab_region_calls(const struct pmutab_region *region)
{
	return region->calls;
}

/* Leaves the region's results in the set too. */
static void work_out(struct pmutab_region *region)
{
	struct pmutab_counters *set = region->regions->set;

	pmutab__scale_counters(set, region->total, &region->times);
	pmutab__update_results(set);
	for (size_t i = 0; i < set->nr_items; i++) {
		struct kept_result *kept = &region->results[i];

		kept->result = set->items[i].result;
		kept->result.reason =
			memcpy(kept->reason, set->items[i].reason, sizeof(kept->reason));
	}
	region->has_results = true;
}

const struct pmutab_result *pmutab_region_result(struct pmutab_region *region, size_t index)
{
	if (!region->has_results)
		work_out(region);
	return index < region->regions->set->nr_listed ? &region->results[index].result : NULL;
}

const struct pmutab_result *pmutab_region_find(struct pmutab_region *region, const char *name)
{
	const struct pmutab_counters *set = region->regions->set;
	size_t index;

	work_out(region);
	index = pmutab__find_item(set, name);
	return index < set->nr_items ? &region->results[index].result : NULL;
}
