// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* perf's generic cache events are CACHE[-OPERATION][-RESULT], with several words for each part. */
#include "tools/lib/events/syntax.h"
#include "tools/lib/tables/layout.h"

#include <string.h>

#define WORDS_SIZE 56

/* Each is in the order of its enum in <linux/perf_event.h>, and has longer words first. */
static const char caches[][WORDS_SIZE] = {
	"l1-dcache l1-data l1-d l1d",
	"l1-instruction l1-icache l1-i l1i",
	"llc l2",
	"data-tlb d-tlb dtlb",
	"instruction-tlb i-tlb itlb",
	"branches branch bpu btb bpc",
	"node",
	"",
};
static const char operations[][WORDS_SIZE] = {
	"loads load read",
	"stores store write",
	"prefetches prefetch speculative-read speculative-load",
	"",
};
static const char results[][WORDS_SIZE] = { "refs reference ops access", "misses miss", "" };

/* Moves @name past a word of @rows, and returns its row; or -1. */
static int take_word(const char **name, const char (*rows)[WORDS_SIZE])
{
	for (int row = 0; *rows[row]; row++) {
		for (const char *word = rows[row]; *word; word += strspn(word, " ")) {
			size_t length = strcspn(word, " "), same = 0;

			while (same < length &&
			       fold_case((*name)[same]) == (unsigned char)word[same])
				same++;
			if (same == length && strchr("-", (*name)[length])) {
				*name += length;
				return row;
			}
			word += length;
		}
	}
	return -1;
}

int pmutab__parse_cache_event(const char *name)
{
	int cache = take_word(&name, caches), operation = -1, result = -1;

	while (cache >= 0 && *name++) {
		if (operation < 0 && (operation = take_word(&name, operations)) >= 0)
			continue;
		if (result >= 0 || (result = take_word(&name, results)) < 0)
			return -1;
	}
	if (cache < 0)
		return -1;
	return cache | (operation < 0 ? 0 : operation) << 8 | (result < 0 ? 0 : result) << 16;
}
