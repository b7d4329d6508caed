// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Prints how this machine opens an event: events-encode branch-misses:u */
#include <linux/perf_event.h>
#include <pmutab/pmutab.h>
#include <stdio.h>

static int print(const struct pmutab_encoding *encoding, void *event)
{
	printf("%s: type %u, config %#llx on %s\n", (const char *)event, encoding->attr->type,
	       (unsigned long long)encoding->attr->config, encoding->pmu);
	return 0;
}

int main(int argc, char **argv)
{
	struct pmutab_error error;
	struct pmutab_catalog *catalog = pmutab_catalog_new(pmutab_builtin_tables(), NULL, &error);
	int failed = !catalog;

	for (int i = 1; !failed && i < argc; i++)
		failed = pmutab_event_for_each_encoding(catalog, argv[i], print, argv[i], &error);
	if (failed)
		fprintf(stderr, "%s\n", error.message);
	pmutab_catalog_free(catalog);
	return !!failed;
}
