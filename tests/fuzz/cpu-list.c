// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A CPU list or mask. What is read must be written as a list that reads the same. */
#include <string.h>

#include "tests/fuzz/fuzz.h"
#include "tools/lib/cpuset/cpuset.h"

static void require_round_trip(const struct pmutab_cpuset *set)
{
	struct pmutab_cpuset again = PMUTAB_CPUSET_INIT;
	char *list, brief[16];

	require(pmutab_cpuset_last(set) < (int)PMUTAB_CPU_LIMIT);
	/* Larger ones only take longer. */
	if (pmutab_cpuset_last(set) > 20000)
		return;
	list = pmutab_cpuset_string(set);
	require(list && !pmutab_cpuset_parse(&again, list, NULL));
	require(pmutab_cpuset_equal(set, &again));
	require(pmutab_cpuset_format(set, brief, sizeof(brief)) == strlen(list));
	require(strlen(pmutab__cpuset_brief(set, brief, sizeof(brief))) < sizeof(brief));
	pmutab_cpuset_release(&again);
	free(list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	unsigned long words[PMUTAB_CPUSET_WORDS(128)] = { 0 };
	struct pmutab_cpuset set = PMUTAB_CPUSET_INIT, small = PMUTAB_CPUSET_ON(words);
	char *text = strndup((const char *)data, size);
	struct pmutab_error error;

	require(text && !pmutab_cpuset_add(&set, 7));
	if (pmutab_cpuset_parse(&set, text, &error)) {
		require(pmutab_cpuset_count(&set) == 1 && pmutab_cpuset_has(&set, 7));
	} else {
		require_round_trip(&set);
		require(pmutab_cpuset_parse(&small, text, NULL) ||
			pmutab_cpuset_equal(&set, &small));
	}
	if (!pmutab__cpuset_parse_mask(&set, text))
		require_round_trip(&set);
	pmutab_cpuset_release(&small);
	pmutab_cpuset_release(&set);
	free(text);
	return 0;
}
