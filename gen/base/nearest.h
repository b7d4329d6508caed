/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* For "did you mean": of the words that are offered, the nearest to a mistyped one. */
#ifndef PMUTAB_GEN_BASE_NEAREST_H
#define PMUTAB_GEN_BASE_NEAREST_H

#include <stdbool.h>
#include <stddef.h>

struct nearest {
	const char *word; /* the first of the nearest, or NULL if none is near */
	unsigned int distance; /* letters added, lost, changed or swapped; case does not count */
	bool tied; /* another word is as near */

	const char *typed;
	size_t size;
};

struct nearest nearest_to(const char *typed, size_t size);

/* Returns whether the word is now the nearest. It must outlast the search. */
bool nearest_offer(struct nearest *nearest, const char *word);

/* "; did you mean 'WORD'?" in the store, or "" for NULL. */
const char *did_you_mean(const char *word);

#endif
