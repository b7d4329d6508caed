// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Records, lists and hash tables. */
#include "gen/native/image.h"

#include "tools/common/memory.h"

/* References are 32 bits, and a string's has one of them for a flag. */
#define LARGEST_PART ((size_t)1 << 30)

void image_init(struct image *image, bool packed)
{
	static const char zeros[RECORD_MAX_FIELDS];

	*image = (struct image){ 0 };
	buffer_add(&image->records, zeros, sizeof(zeros));
	strings_init(&image->text, packed);
}

void image_free(struct image *image)
{
	buffer_free(&image->records);
	buffer_free(&image->scratch);
	strings_release(&image->text);
}

void number_add(struct buffer *bytes, uint64_t number)
{
	unsigned char *start = (unsigned char *)buffer_room(bytes, 10), *at = start;

	for (; number >= 0x80; number >>= 7)
		*at++ = 0x80 | (number & 0x7f);
	*at++ = number;
	bytes->size += at - start;
}

uint32_t image_bytes(struct image *image, const void *bytes, size_t size)
{
	struct interned *known = interned(intern(INTERN_ROW, bytes, size));

	if (!known->position) {
		if (image->records.size + size > LARGEST_PART)
			fatal("the tables would hold more than 1 GiB of records");
		known->position = image->records.size;
		buffer_add(&image->records, bytes, size);
	}
	return known->position;
}

static uint32_t take_scratch(struct image *image)
{
	size_t size = image->scratch.size;

	image->scratch.size = 0;
	return image_bytes(image, image->scratch.data, size);
}

uint32_t image_record(struct image *image, const uint64_t *fields, size_t count)
{
	for (size_t i = 0; i < count; i++)
		number_add(&image->scratch, fields[i]);
	return take_scratch(image);
}

uint32_t image_list(struct image *image, const uint32_t *entries, size_t count)
{
	unsigned int width = 1;
	uint32_t bits = 0;
	char *at;

	if (!count)
		return 0;
	for (size_t i = 0; i < count; i++)
		bits |= entries[i];
	while (bits >>= 8)
		width++;
	number_add(&image->scratch, count);
	number_add(&image->scratch, width);
	at = buffer_room(&image->scratch, count * width);
	for (size_t i = 0; i < count; i++) {
		for (unsigned int byte = 0; byte < width; byte++)
			*at++ = (char)(entries[i] >> 8 * byte);
	}
	image->scratch.size += count * width;
	return take_scratch(image);
}

uint32_t image_text(struct image *image, intern_id text)
{
	uint32_t offset = strings_place(&image->text, text);

	if (offset > LARGEST_PART)
		fatal("the tables would hold more than 1 GiB of text");
	return offset ? offset << 1 | 1 : 0;
}

uint32_t image_plain(struct image *image, const char *text, size_t size)
{
	if (!size)
		return 0;
	buffer_add(&image->scratch, text, size);
	buffer_add_char(&image->scratch, '\0');
	return take_scratch(image) << 1;
}

static int by_folded_name(const void *left, const void *right)
{
	const struct indexed *a = left, *b = right;

	return compare_folded(a->name, b->name) ?: (a->order > b->order) - (a->order < b->order);
}

uint32_t image_index(struct image *image, struct indexed *items, size_t count)
{
	/* At most two thirds full, so that a miss takes five probes on average. */
	uint32_t slot_count = count + count / 2 + 1, *entries, *slots;
	uint64_t fields[INDEX_FIELDS];

	if (!count)
		return 0;
	qsort(items, count, sizeof(*items), by_folded_name);
	entries = xcalloc(count, sizeof(*entries));
	slots = xcalloc(slot_count, sizeof(*slots));
	for (size_t i = 0; i < count; i++) {
		uint32_t hash = name_hash(items[i].name), slot = hash % slot_count;

		entries[i] = items[i].record;
		if (i && !compare_folded(items[i].name, items[i - 1].name))
			continue;
		while (slots[slot])
			slot = (slot + 1) % slot_count;
		slots[slot] = slot_value(hash, i);
	}
	fields[INDEX_ENTRIES] = image_list(image, entries, count);
	fields[INDEX_SLOTS] = image_list(image, slots, slot_count);
	free(entries);
	free(slots);
	return image_record(image, fields, INDEX_FIELDS);
}
