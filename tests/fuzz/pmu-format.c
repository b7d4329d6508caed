// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * What a PMU's files in sysfs hold: a term's format, an event's terms, or its name for a pattern.
 */
#include "tools/lib/events/target.h"

#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = strndup((const char *)data, size);
	union pmutab__attr attr = { 0 };
	struct pmutab__terms terms;
	struct pmutab_error error;

	if (!text)
		return 0;
	pmutab__attr_pack(&attr, text, "term", size, &error);
	pmutab__parse_terms(&terms, text, strlen(text), &error);
	pmutab__pmu_matches(text, "hisi_sccl1_ddrc2", false);
	pmutab__pmu_matches("hisi_sccl,ddrc", text, false);
	pmutab__pmu_matches("imc", text, false);
	free(text);
	return 0;
}
