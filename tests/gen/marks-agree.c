// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Holds the vector version of the scanner's first pass to the scalar one, on seeded random text.
 * It prints TAP itself, so that it can be cross-compiled alone and run under emulation.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gen/read/marks.h"

#define MOST_BLOCKS 8
#define ROUNDS 20000

/* Any bytes, at any alignment. */
static bool agrees(unsigned int seed)
{
	unsigned char want[MOST_BLOCKS * MARKS_BLOCK / 8 + 1] = { 0 }, got[sizeof(want)] = { 0 };
	char memory[(MOST_BLOCKS + 1) * MARKS_BLOCK], *text = memory + seed % MARKS_BLOCK;
	size_t size = (size_t)rand_r(&seed) % (MOST_BLOCKS + 1) * MARKS_BLOCK;

	for (size_t i = 0; i < size; i++)
		text[i] = (char)(rand_r(&seed) >> 8);
	marks_find_scalar(text, size, want);
	marks_find(text, size, got);
	return !memcmp(got, want, sizeof(want));
}

int main(void)
{
	unsigned int seed = 0;

	if (!MARKS_BY_VECTOR) {
		puts("ok 1 - vectors # SKIP this architecture has only the scalar version");
		return 0;
	}
	while (seed < ROUNDS && agrees(seed))
		seed++;
	printf("%s 1 - vectors, to seed %u\n", seed < ROUNDS ? "not ok" : "ok", seed);
	return seed < ROUNDS;
}
