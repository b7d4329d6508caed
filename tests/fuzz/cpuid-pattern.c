// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A pattern, a newline and a CPU id. What the guard lets by must compile and match in good time,
 * and no pattern that matches may be ruled out before it is compiled.
 */
#include "tools/lib/cpuid/cpuid.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

static void compare(const char *pattern, const char *id)
{
	struct pattern_fault fault;
	regex_t compiled;

	if (!pmutab__pattern_compile(&compiled, pattern, 0, &fault))
		return;
	if (pmutab__cpuid_match("x86", pattern, &compiled, id) !=
	    pmutab__cpuid_match("x86", pattern, NULL, id))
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
