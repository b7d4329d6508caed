// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Prints the nanoseconds that four look-ups take in the tables that it is linked with. */
#include <stdio.h>
#include <time.h>

#include "mock.h"

static const char *cpuid;
static const struct pmu_events_table *table;
static char *names[65536], *misses[65536];
static const char *pmus[65536];
static size_t count;

static int keep_name(const struct pmu_event *event, const struct pmu_events_table *in, void *data)
{
	pmus[count] = event->pmu;
	names[count] = strdup(event->name);
	return asprintf(&misses[count++], "%s_", event->name) < 0 || count == ARRAY_SIZE(names);
}

static int accept_event(const struct pmu_event *event, const struct pmu_events_table *in,
			void *data)
{
	return 0;
}

static void find_table(void)
{
	for (size_t i = 0; i < count; i++)
		table = find_core_events_table("x86", cpuid);
}

static void search(char **wanted, int result)
{
	for (size_t i = 0; i < count; i++) {
		struct perf_pmu pmu = { .name = pmus[i] };

		if (pmu_events_table__find_event(table, &pmu, wanted[i], accept_event, NULL) !=
		    result)
			abort();
	}
}

static void find_events(void)
{
	search(names, 0);
}

static void miss_events(void)
{
	search(misses, PMU_EVENTS__NOT_FOUND);
}

static void iterate(void)
{
	pmu_events_table__for_each_event(table, NULL, accept_event, NULL);
}

static void print_best_time(const char *name, void (*work)(void))
{
	double best = 1e18;

	for (int round = 0; round < 30; round++) {
		struct timespec start, end;
		double took;

		clock_gettime(CLOCK_MONOTONIC, &start);
		work();
		clock_gettime(CLOCK_MONOTONIC, &end);
		took = (double)(end.tv_sec - start.tv_sec) * 1e9 +
		       (double)(end.tv_nsec - start.tv_nsec);
		best = took < best ? took : best;
	}
	printf("%s %.1f\n", name, best / (double)count);
}

/* The argument is the pattern of an x86 row. */
int main(int argc, char **argv)
{
	cpuid = argv[argc - 1];
	table = find_core_events_table("x86", cpuid);
	if (!table || pmu_events_table__for_each_event(table, NULL, keep_name, NULL))
		return 1;
	print_best_time("table", find_table);
	print_best_time("hit", find_events);
	print_best_time("miss", miss_events);
	print_best_time("iterate", iterate);
	return 0;
}
