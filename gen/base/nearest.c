// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/base/nearest.h"

#include "gen/base/store.h"
#include "tools/common/text.h"

struct nearest nearest_to(const char *typed, size_t size)
{
	struct nearest nearest = { .typed = typed, .size = size };

	/* A longer word may have more slips. */
	nearest.distance = (size >= 3) + (size >= 8) + (size >= 16);
	return nearest;
}

bool nearest_offer(struct nearest *nearest, const char *word)
{
	unsigned int found =
		pmutab__edit_distance(nearest->typed, nearest->size, word, nearest->distance);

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
	return word ? store_printf("; did you mean '%s'?", word) : "";
}
