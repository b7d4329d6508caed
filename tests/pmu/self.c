// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Counts loops of known length in its own thread, and prints a line for each result.
 *
 *   self attach EVENTS METRICS TURNS		with a set of counters
 *   self region EVENTS METRICS TURNS [CPU...]	with a region, moving to each CPU for a further loop
 *   self cost					the instructions of a start and a stop
 */
#include <pmutab/pmutab.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PAIRS 1000

static struct pmutab_catalog *catalog;
static struct pmutab_error error;

static void must(bool succeeded)
{
	if (succeeded)
		return;
	puts(error.message);
	exit(1);
}

/* Two instructions a turn. */
static void loop(unsigned long turns)
{
#ifdef __aarch64__
	__asm__ volatile("1: subs %0, %0, #1; b.ne 1b" : "+r"(turns) : : "cc");
#else
	while (--turns)
		__asm__ volatile("");
#endif
}

static void print(const struct pmutab_result *result)
{
	printf("  %s  %.4f %s\n", result->label, result->value, result->reason);
}

static void attach(struct pmutab_counters_options *options, unsigned long turns)
{
	struct pmutab_counters *counters;

	options->start_at_once = true;
	must((counters = pmutab_counters_new(catalog, options, &error)));
	must(!pmutab_counters_attach(counters, 0, &error));
	loop(turns);
	must(!pmutab_counters_read(counters, NULL, &error));
	for (size_t i = 0; i < pmutab_counters_result_count(counters); i++)
		print(pmutab_counters_result(counters, i));
	pmutab_counters_free(counters);
}

static void move_to(const char *cpu)
{
	cpu_set_t one;

	CPU_ZERO(&one);
	CPU_SET(strtol(cpu, NULL, 10), &one);
	must(!sched_setaffinity(0, sizeof(one), &one));
}

static void region(const struct pmutab_counters_options *options, unsigned long turns, char **cpus)
{
	struct pmutab_regions *regions = pmutab_regions_new(catalog, options, &error);
	struct pmutab_region *region = regions ? pmutab_regions_get(regions, "loop", &error) : NULL;
	const struct pmutab_result *result;

	must(region);
	for (bool more = true; more; cpus++) {
		pmutab_region_start(region, NULL);
		loop(turns);
		pmutab_region_stop(region, NULL);
		more = *cpus;
		if (more)
			move_to(*cpus);
	}
	for (size_t i = 0; (result = pmutab_region_result(region, i)); i++)
		print(result);
	result = pmutab_region_find(region, "instructions:u");
	printf("  found  %.0f\n  direct  %d\n", result ? result->value : 0,
	       pmutab_regions_read_directly(regions));
	pmutab_regions_free(regions);
}

static void cost(const char *name, unsigned long flags)
{
	const struct pmutab_counters_options options = { sizeof(options), "{instructions,cycles}",
							 .flags = flags };
	struct pmutab_regions *regions = pmutab_regions_new(catalog, &options, &error);
	struct pmutab_region *outer, *inner;

	must(regions && (outer = pmutab_regions_get(regions, "outer", &error)) &&
	     (inner = pmutab_regions_get(regions, "inner", &error)));
	pmutab_region_start(outer, NULL);
	for (int i = 0; i < PAIRS; i++) {
		pmutab_region_start(inner, NULL);
		pmutab_region_stop(inner, NULL);
	}
	pmutab_region_stop(outer, NULL);
	printf("  %s  %.0f\n", name, pmutab_region_find(outer, "instructions")->value / PAIRS);
	pmutab_regions_free(regions);
}

int main(int argc, char **argv)
{
	struct pmutab_counters_options options = { .size = sizeof(options) };

	must((catalog = pmutab_catalog_new(pmutab_builtin_tables(), NULL, &error)));
	if (argc < 5) {
		cost("direct", 0);
		cost("system-calls", PMUTAB_COUNTERS_SYSTEM_CALLS);
	} else {
		options.events = argv[2];
		options.metrics = argv[3];
		if (!strcmp(argv[1], "attach"))
			attach(&options, strtoul(argv[4], NULL, 10));
		else
			region(&options, strtoul(argv[4], NULL, 10), argv + 5);
	}
	pmutab_catalog_free(catalog);
	return 0;
}
