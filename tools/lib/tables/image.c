// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The layout's numbers, lists and hash tables. */
#include "tools/lib/tables/image.h"

int pmutab_tables_check(const struct pmutab_tables *tables, struct pmutab_error *error)
{
	if (!tables || tables->magic != TABLES_MAGIC)
		return pmutab__fail(error, -EINVAL, "these are not pmutab's tables");
	if (tables->layout != PMUTAB_TABLES_LAYOUT)
		return pmutab__fail(
			error, -EPROTO,
			"the tables have layout %u, and libpmutab %s reads layout %u: generate them again with its pmutab-gen",
			tables->layout, PMUTAB_VERSION, PMUTAB_TABLES_LAYOUT);
	return 0;
}

const unsigned char *pmutab__numbers(const struct pmutab__image *image, uint32_t offset)
{
	return (const unsigned char *)image->tables + image->tables->records + offset;
}

uint64_t pmutab__next_number(const unsigned char **cursor)
{
	uint64_t number = 0;

	for (unsigned int shift = 0;; shift += 7) {
		unsigned char byte = *(*cursor)++;

		number |= (uint64_t)(byte & 0x7f) << shift;
		if (byte < 0x80)
			return number;
	}
}

struct pmutab__record pmutab__record(const struct pmutab__image *image, uint32_t offset,
				     unsigned int fields)
{
	const unsigned char *cursor = pmutab__numbers(image, offset);
	struct pmutab__record record = { 0 };

	for (unsigned int i = 0; i < fields; i++)
		record.field[i] = pmutab__next_number(&cursor);
	return record;
}

struct pmutab__list pmutab__list(const struct pmutab__image *image, uint32_t offset)
{
	struct pmutab__list list = { .entries = pmutab__numbers(image, offset) };

	list.count = pmutab__next_number(&list.entries);
	list.width = pmutab__next_number(&list.entries);
	return list;
}

uint32_t pmutab__list_get(const struct pmutab__list *list, uint32_t index)
{
	const unsigned char *bytes = list->entries + (size_t)index * list->width;
	uint32_t entry = 0;

	for (uint32_t i = list->width; i--;)
		entry = entry << 8 | bytes[i];
	return entry;
}

static bool is_called(const struct pmutab__image *image, const struct pmutab__list *entries,
		      uint32_t index, const char *name)
{
	const unsigned char *entry = pmutab__numbers(image, pmutab__list_get(entries, index));

	return !compare_folded(pmutab__string(image, pmutab__next_number(&entry)), name);
}

struct pmutab__list pmutab__index_find(const struct pmutab__image *image, uint32_t index,
				       const char *name)
{
	struct pmutab__record lists = pmutab__record(image, index, INDEX_FIELDS);
	struct pmutab__list entries = pmutab__list(image, lists.field[INDEX_ENTRIES]);
	struct pmutab__list slots = pmutab__list(image, lists.field[INDEX_SLOTS]);
	uint32_t hash, first, end;

	if (!name || !slots.count)
		return entries;
	hash = name_hash(name);
	for (uint32_t slot = hash % slots.count;; slot = (slot + 1) % slots.count) {
		uint32_t value = pmutab__list_get(&slots, slot);

		if (!value)
			return (struct pmutab__list){ 0 };
		end = value >> SLOT_TAG_BITS;
		first = end - 1;
		if (value == slot_value(hash, first) && is_called(image, &entries, first, name))
			break;
	}
	while (end < entries.count && is_called(image, &entries, end, name))
		end++;
	entries.entries += (size_t)first * entries.width;
	entries.count = end - first;
	return entries;
}
