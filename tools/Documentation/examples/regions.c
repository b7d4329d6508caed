// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Counts two parts of this program: filling an array, and sorting it. */
#include <pmutab/pmutab.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT 200000

static unsigned int numbers[COUNT];

static int ascending(const void *left, const void *right)
{
	const unsigned int *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

static void work(struct pmutab_region *fill, struct pmutab_region *sort)
{
	for (unsigned int round = 0; round < 5; round++) {
		pmutab_region_start(fill, NULL);
		for (unsigned int i = 0; i < COUNT; i++)
			numbers[i] = (i + round) * 2654435761U;
		pmutab_region_stop(fill, NULL);

		pmutab_region_start(sort, NULL);
		qsort(numbers, COUNT, sizeof(*numbers), ascending);
		pmutab_region_stop(sort, NULL);
	}
}

static void print(struct pmutab_region *region)
{
	const struct pmutab_result *ipc = pmutab_region_find(region, "ipc");

	printf("%s: %.3f ms in %d calls; ", pmutab_region_name(region),
	       pmutab_region_find(region, "duration_time")->value / 1e6,
	       (int)pmutab_region_calls(region));
	if (ipc->status == PMUTAB_RESULT_OK)
		printf("%.2f instructions a cycle\n", ipc->value);
	else
		printf("no ipc (%s)\n", ipc->reason);
}

int main(void)
{
	const struct pmutab_counters_options options = { .size = sizeof(options),
							 .events = "duration_time",
							 .metrics = "ipc" };
	struct pmutab_error error;
	struct pmutab_catalog *catalog = pmutab_catalog_new(pmutab_builtin_tables(), NULL, &error);
	struct pmutab_regions *regions =
		catalog ? pmutab_regions_new(catalog, &options, &error) : NULL;
	struct pmutab_region *fill = regions ? pmutab_regions_get(regions, "fill", &error) : NULL;
	struct pmutab_region *sort = fill ? pmutab_regions_get(regions, "sort", &error) : NULL;

	if (sort) {
		work(fill, sort);
		print(fill);
		print(sort);
	} else {
		fprintf(stderr, "%s\n", error.message);
	}
	pmutab_regions_free(regions);
	pmutab_catalog_free(catalog);
	return !sort;
}
