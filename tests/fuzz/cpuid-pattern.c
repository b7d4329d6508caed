// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A pattern, a newline and a CPU id: whatever the quick matcher answers, regexec() must too. */
#include "tools/lib/base/pattern.h"

#include <regex.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* Short, since regcomp() is slow on many counted repeats. */
	char *pattern = strndup((const char *)data, size < 100 ? size : 100);
	char *id = pattern ? strchr(pattern, '\n') : NULL;
	int length = PATTERN_DECLINED;
	regex_t compiled;
	regmatch_t match;

	if (id) {
		*id++ = '\0';
		length = pmutab__pattern_match_quickly(pattern, id);
	}
	if (length != PATTERN_DECLINED) {
		if (regcomp(&compiled, pattern, REG_EXTENDED))
			abort();
		if (regexec(&compiled, id, 1, &match, 0) ? length != PATTERN_NO_MATCH
							 : length != match.rm_eo - match.rm_so)
			abort();
		regfree(&compiled);
	}
	free(pattern);
	return 0;
}
