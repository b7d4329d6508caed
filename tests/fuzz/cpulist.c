// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* CPU lists and masks: what is accepted must be written as a list that reads back the same. */
#include "tools/lib/base/cpuset.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pmutab_cpuset set = PMUTAB_CPUSET_INIT, again = PMUTAB_CPUSET_INIT;
	char *text = strndup((const char *)data, size), *list = NULL;
	struct pmutab_error error;

	if (text &&
	    (!pmutab_cpuset_parse(&set, text, &error) || !pmutab__cpuset_parse_mask(&set, text)))
		list = pmutab_cpuset_string(&set);
	if (list &&
	    (pmutab_cpuset_parse(&again, list, &error) || !pmutab_cpuset_equal(&set, &again)))
		abort();
	pmutab_cpuset_release(&set);
	pmutab_cpuset_release(&again);
	free(list);
	free(text);
	return 0;
}
