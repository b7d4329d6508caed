// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Edit distance with swaps, given up as soon as it passes the best so far. */
#include "gen/base/nearest.h"

#include <stdio.h>

#include "gen/base/bytes.h"
#include "gen/base/store.h"

#define LONGEST_WORD 127

static unsigned int least(unsigned int a, unsigned int b)
{
	return a < b ? a : b;
}

static bool same(char a, char b)
{
	return to_lower(a) == to_lower(b);
}

/* Any result over the limit means "too far". */
static unsigned int distance(const char *a, size_t a_size, const char *b, size_t b_size,
			     unsigned int limit)
{
	unsigned char rows[3][LONGEST_WORD + 1] = { { 0 } };

	for (size_t j = 0; j <= b_size; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= a_size; i++) {
		const unsigned char *last = rows[(i + 2) % 3], *before = rows[(i + 1) % 3];
		unsigned char *row = rows[i % 3];
		unsigned int best = row[0] = i;

		for (size_t j = 1; j <= b_size; j++) {
			unsigned int cost = least(last[j], row[j - 1]) + 1;

			cost = least(cost, last[j - 1] + !same(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
				cost = least(cost, before[j - 2] + 1);
			row[j] = cost;
			best = least(best, cost);
		}
		if (best > limit)
			return best;
	}
	return rows[a_size % 3][b_size];
}

struct nearest nearest_to(const char *typed, size_t size)
{
	return (struct nearest){ .distance = size < 3	 ? 0
					     : size < 8	 ? 1
					     : size < 16 ? 2
							 : 3,
				 .typed = typed,
				 .size = size };
}

bool nearest_offer(struct nearest *nearest, const char *word)
{
	size_t size = strlen(word);
	unsigned int found;

	if (size > LONGEST_WORD || nearest->size > LONGEST_WORD ||
	    size > nearest->size + nearest->distance || nearest->size > size + nearest->distance)
		return false;
	found = distance(nearest->typed, nearest->size, word, size, nearest->distance);
	if (found > nearest->distance)
		return false;
	if (nearest->word && found == nearest->distance) {
		nearest->tied |= strcmp(word, nearest->word) != 0;
		return false;
	}
	nearest->word = word;
	nearest->distance = found;
	nearest->tied = false;
	return true;
}

const char *did_you_mean(const char *word)
{
	char text[LONGEST_WORD + sizeof("; did you mean ''?")];

	if (!word)
		return "";
	snprintf(text, sizeof(text), "; did you mean '%s'?", word);
	return store_copy(text, strlen(text));
}
