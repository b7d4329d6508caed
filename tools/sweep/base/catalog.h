/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Numbers keys of one size from 0, in order of arrival. Keys must begin with 4 random bytes. */
#ifndef PMUTAB_SWEEP_BASE_CATALOG_H
#define PMUTAB_SWEEP_BASE_CATALOG_H

#include <stddef.h>
#include <stdint.h>

#define NONE UINT32_MAX

/* Set key_size and leave the rest zero. */
struct catalog {
	size_t key_size;
	uint32_t count;
	char *keys;
	size_t capacity;
	uint32_t *slots; /* a key's number plus one, or 0 */
	uint32_t slot_count;
};

uint32_t catalog_add(struct catalog *catalog, const void *key);
/* The key's number, or NONE. */
uint32_t catalog_find(const struct catalog *catalog, const void *key);
void catalog_free(struct catalog *catalog);

/* Good until the next catalog_add(). */
static inline const void *catalog_key(const struct catalog *catalog, uint32_t number)
{
	return catalog->keys + number * catalog->key_size;
}

#endif
