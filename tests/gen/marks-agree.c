// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Holds each vector version of the scanner's first pass to the scalar one, on seeded random text.
 * It prints TAP itself, so that it can be cross-compiled alone and run under emulation.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gen/read/marks.h"

#define MOST_BLOCKS 8
#define ROUNDS 20000

/* Any bytes, at any alignment. */
static bool agrees(const struct marker *marker, unsigned int seed)
{
	unsigned char want[MOST_BLOCKS * MARKS_BLOCK / 8 + 1] = { 0 }, got[sizeof(want)] = { 0 };
	char memory[(MOST_BLOCKS + 1) * MARKS_BLOCK], *text = memory + seed % MARKS_BLOCK;
	size_t size = (size_t)rand_r(&seed) % (MOST_BLOCKS + 1) * MARKS_BLOCK;

	for (size_t i = 0; i < size; i++)
		text[i] = (char)(rand_r(&seed) >> 8);
	markers[marker_count - 1].find(text, size, want);
	marker->find(text, size, got);
	return !memcmp(got, want, sizeof(want));
}

int main(void)
{
	int status = 0;

	if (marker_count == 1)
		puts("ok 1 - vectors # SKIP this architecture has only the scalar version");
	for (size_t i = 0; i + 1 < marker_count; i++) {
		unsigned int seed = 0;

		if (markers[i].usable && !markers[i].usable()) {
			printf("ok %zu - %s # SKIP this CPU lacks it\n", i + 1, markers[i].name);
			continue;
		}
		while (seed < ROUNDS && agrees(&markers[i], seed))
			seed++;
		printf("%s %zu - %s, to seed %u\n", seed < ROUNDS ? "not ok" : "ok", i + 1,
		       markers[i].name, seed);
		status |= seed < ROUNDS;
	}
	return status;
}
