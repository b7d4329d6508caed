/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Counting events and metrics for named parts of the caller's own code.
 *
 *	regions = pmutab_regions_new(catalog, &options, &error);
 *	region = pmutab_regions_get(regions, "sort", &error);
 *	pmutab_region_start(region, &error);
 *	...
 *	pmutab_region_stop(region, &error);
 *	ipc = pmutab_region_find(region, "ipc")->value;
 *
 * A region adds up all that lay between its starts and stops. Regions may nest and overlap. A set
 * counts the thread that made it, and not that thread's children: each thread needs its own. One
 * thread at a time may use a set. The conventions are those of <pmutab/events.h>.
 */
#ifndef PMUTAB_REGIONS_H
#define PMUTAB_REGIONS_H

#include <pmutab/counters.h>

#ifdef __cplusplus
extern "C" {
#endif

struct pmutab_region;
struct pmutab_regions;

/*
 * Opens the counters, and fails as pmutab_counters_new() does. @options->cpus is by default the
 * thread's affinity, and @options->start_at_once is not looked at.
 */
struct pmutab_regions *pmutab_regions_new(const struct pmutab_catalog *catalog,
					  const struct pmutab_counters_options *options,
					  struct pmutab_error *error);
/* Frees the set's regions too. */
void pmutab_regions_free(struct pmutab_regions *regions);

/* Whether there are hardware counters, and all are read without a system call. */
bool pmutab_regions_read_directly(const struct pmutab_regions *regions);

#define PMUTAB_REGION_LIMIT 4096

/*
 * The region called @name, which is added if it is new. The set owns it. Returns NULL and sets
 * errno: E2BIG past the limit.
 */
struct pmutab_region *pmutab_regions_get(struct pmutab_regions *regions, const char *name,
					 struct pmutab_error *error);
/* In the order in which they were added; NULL past the last. */
struct pmutab_region *pmutab_regions_at(const struct pmutab_regions *regions, size_t index);

/*
 * Neither allocates. They fail with -EINVAL if the region is started or stopped already, and with
 * -EPERM in any other thread than the set's, or in a child after fork().
 */
int pmutab_region_start(struct pmutab_region *region, struct pmutab_error *error);
int pmutab_region_stop(struct pmutab_region *region, struct pmutab_error *error);
/* Forgets all that the region has counted, and leaves it stopped. */
void pmutab_region_reset(struct pmutab_region *region);

const char *pmutab_region_name(const struct pmutab_region *region);
/* How often it was stopped. */
uint64_t pmutab_region_calls(const struct pmutab_region *region);

/*
 * As pmutab_counters_result() and pmutab_counters_find(), up to the last stop. duration_time,
 * user_time and system_time are the region's own. The region owns the results, and the first of
 * these calls after a stop or a reset overwrites them.
 */
const struct pmutab_result *pmutab_region_result(struct pmutab_region *region, size_t index);
const struct pmutab_result *pmutab_region_find(struct pmutab_region *region, const char *name);

#ifdef __cplusplus
}
#endif

#endif
