// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Holds each vector version of the scanner's first pass to the scalar one, on seeded random text.
 * It prints TAP itself, so that it can be cross-compiled alone and run under emulation.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gen/read/marks.h"

#define LONGEST 700
#define ROUNDS 20000

static bool agrees(const struct marker *marker, unsigned int seed)
{
	/* Each text has its own mix, so that long runs of backslashes and long strings both occur.
	 */
	static const char kinds[] = "\\\"a \n\x1f\x7f\x80\xff!#[]\0";
	static uint32_t want[LONGEST + 2 * MARKS_SLACK], got[LONGEST + 2 * MARKS_SLACK];
	char memory[16 + LONGEST + MARKS_SLACK] = { 0 }, *text = memory + seed % 16;
	size_t size = rand_r(&seed) % LONGEST, count;
	size_t variety = 1 + rand_r(&seed) % (sizeof(kinds) - 1), plain = rand_r(&seed) % 4 * 5;

	for (size_t i = 0; i < size; i++)
		text[i] = rand_r(&seed) % (plain + 1) ? 'x' : kinds[rand_r(&seed) % variety];
	count = markers[marker_count - 1].find(text, size, want);
	return marker->find(text, size, got) == count && !memcmp(got, want, count * sizeof(*got));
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
