// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The lists that -e and -M take, from the text to planned counters. Links to the built-in tables.
 */
#include "tools/lib/events/syntax.h"

#include <pmutab/counters.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* A folder without sys/, so that the machine that this runs on makes no difference. */
	static const struct pmutab_catalog_options machine = { .size = sizeof(machine),
							       .cpuid = "GenuineIntel-6-97-2",
							       .sysroot = "/dev" };
	static struct pmutab_catalog *catalog;
	char *text = strndup((const char *)data, size);
	struct pmutab_counters_options events = { .size = sizeof(events), .events = text };
	struct pmutab_counters_options metrics = { .size = sizeof(metrics), .metrics = text };
	struct pmutab__event_list list = { .next = text };
	struct pmutab__event_text event;
	struct pmutab_error error;

	while (pmutab__next_in_list(&list, &error) > 0)
		pmutab__parse_event(&event, list.event, &error);

	catalog = catalog ?: pmutab_catalog_new(pmutab_builtin_tables(), &machine, NULL);
	pmutab_counters_free(pmutab_counters_new(catalog, &events, &error));
	pmutab_counters_free(pmutab_counters_new(catalog, &metrics, &error));
	free(text);
	return 0;
}
