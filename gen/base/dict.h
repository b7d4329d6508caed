/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Dictionaries from one or two numbers, mostly ids, to pointers into the store. All workers share
 * them. Any address stands for a dictionary, which is empty at first.
 */
#ifndef PMUTAB_GEN_BASE_DICT_H
#define PMUTAB_GEN_BASE_DICT_H

#include "gen/base/intern.h"

/* An entry is an interned key, with the value's offset in the store before it. */
static inline uint32_t *dict_cell(intern_id key)
{
	return (uint32_t *)interned(key) - 1;
}

/* NULL if nothing is set. */
static inline const void *dict_get(const void *dict, uint32_t a, uint32_t b)
{
	uintptr_t words[] = { (uintptr_t)dict, a, b };
	intern_id key = intern_find(INTERN_KEY, words, sizeof(words));
	uint32_t offset = key ? __atomic_load_n(dict_cell(key), __ATOMIC_ACQUIRE) : 0;

	return offset ? store_base + offset : NULL;
}

/* Returns the value. Of workers that race here, the last wins. */
static inline const void *dict_set(const void *dict, uint32_t a, uint32_t b, const void *value)
{
	uintptr_t words[] = { (uintptr_t)dict, a, b };
	intern_id key = intern(INTERN_KEY, words, sizeof(words));

	__atomic_store_n(dict_cell(key), (const char *)value - store_base, __ATOMIC_RELEASE);
	return value;
}

#endif
