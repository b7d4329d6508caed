// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A program from outside, which knows only the installed files. It allocates a CPU and encodes an
 * event; given CPUID and EVENT, it prints that event's terms instead.
 */
#include <linux/perf_event.h>
#include <pmutab/pmutab.h>
#include <stdio.h>

static struct pmutab_error error;

static int allocate(void)
{
	struct pmutab_request request = { .size = sizeof(request), .count = 1 };
	struct pmutab_topology *topology = pmutab_topology_discover(NULL, &error);
	struct pmutab_cpuset cpus = PMUTAB_CPUSET_INIT;
	int failed = !topology || pmutab_alloc(topology, &request, &cpus, &error);

	if (!failed)
		printf("cpu %d\n", pmutab_cpuset_last(&cpus));
	pmutab_cpuset_release(&cpus);
	pmutab_topology_free(topology);
	return failed;
}

static int encode(const struct pmutab_catalog *catalog)
{
	struct perf_event_attr attr;

	if (pmutab_event_encode(catalog, "context-switches", &attr, sizeof(attr), &error))
		return 1;
	printf("type %u config %llu\n", attr.type, (unsigned long long)attr.config);
	return 0;
}

static int print_terms(const struct pmutab_catalog *catalog, const char *name)
{
	struct pmutab_event event = { .size = sizeof(event) };

	if (pmutab_event_find(catalog, name, NULL, &event, &error))
		return 1;
	puts(event.terms);
	return 0;
}

int main(int argc, char **argv)
{
	struct pmutab_catalog_options options = { .size = sizeof(options),
						  .cpuid = argc > 2 ? argv[1] : NULL };
	struct pmutab_catalog *catalog =
		pmutab_catalog_new(pmutab_builtin_tables(), &options, &error);
	int failed = !catalog ||
		     (argc > 2 ? print_terms(catalog, argv[2]) : allocate() || encode(catalog));

	if (failed)
		fprintf(stderr, "%s\n", error.message);
	pmutab_catalog_free(catalog);
	return failed;
}
