// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A pattern, a newline and a CPU id. What the guard lets by must compile and match in good time,
 * and whatever the quick matcher answers, regexec() must too.
 */
#include "tools/lib/cpuid/pattern.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

static void compare(const char *pattern, const char *id)
{
	int quick = pmutab__pattern_match_quickly(pattern, id), slow;
	struct pattern_fault fault;
	regex_t compiled;
	regmatch_t match;

	if (!pmutab__pattern_compile(&compiled, pattern, 0, &fault)) {
		if (quick != PATTERN_DECLINED && pmutab__pattern_is_tame(pattern, NULL))
			abort();
		return;
	}
	slow = regexec(&compiled, id, 1, &match, 0) ? PATTERN_NO_MATCH : match.rm_eo - match.rm_so;
	if (quick != PATTERN_DECLINED && quick != slow)
		abort();
	regfree(&compiled);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *pattern = strndup((const char *)data, size);
	char *id = pattern ? strchr(pattern, '\n') : NULL;

	if (id) {
		*id++ = '\0';
		id[strnlen(id, 100)] = '\0';
		compare(pattern, id);
	}
	free(pattern);
	return 0;
}
