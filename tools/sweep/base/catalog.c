// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* An open-addressed hash table of keys that are hashes themselves. */
#include "tools/sweep/base/catalog.h"

#include <string.h>

#include "tools/common/memory.h"

static uint32_t *slot_of(const struct catalog *catalog, const void *key)
{
	uint32_t position;

	memcpy(&position, key, sizeof(position));
	for (;; position++) {
		uint32_t *slot = &catalog->slots[position & (catalog->slot_count - 1)];

		if (!*slot || !memcmp(catalog_key(catalog, *slot - 1), key, catalog->key_size))
			return slot;
	}
}

static void spread_out(struct catalog *catalog)
{
	free(catalog->slots);
	catalog->slot_count = catalog->slot_count ? catalog->slot_count * 4 : 16;
	catalog->slots = xcalloc(catalog->slot_count, sizeof(*catalog->slots));
	for (uint32_t number = 0; number < catalog->count; number++)
		*slot_of(catalog, catalog_key(catalog, number)) = number + 1;
}

uint32_t catalog_add(struct catalog *catalog, const void *key)
{
	uint32_t *slot;

	if (catalog->count >= catalog->slot_count / 2)
		spread_out(catalog);
	slot = slot_of(catalog, key);
	if (!*slot) {
		catalog->keys = array_grow(catalog->keys, &catalog->capacity, catalog->count + 1,
					   catalog->key_size);
		memcpy(catalog->keys + catalog->count * catalog->key_size, key, catalog->key_size);
		*slot = ++catalog->count;
	}
	return *slot - 1;
}

uint32_t catalog_find(const struct catalog *catalog, const void *key)
{
	return catalog->count ? *slot_of(catalog, key) - 1 : NONE;
}

void catalog_free(struct catalog *catalog)
{
	free(catalog->keys);
	free(catalog->slots);
	*catalog = (struct catalog){ .key_size = catalog->key_size };
}
