// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * An open hash table. A value is written whole, then published by one compare-and-swap. No table
 * can grow while workers use it, so a crowded one overflows into a larger one.
 */
#include "gen/base/intern.h"

#include "gen/base/bytes.h"

/* Real trees have one distinct value for every 320 bytes. */
#define INPUT_PER_SLOT 192
#define FEWEST_SLOTS 2048
#define MOST_SLOTS (1U << (32 - KIND_BITS))
#define MOST_PROBES 128
#define KIND_BITS 6

/* A slot is 0, or a tag and then an id. A tag is a kind under a hash's high bits. */
struct index {
	struct index *overflow;
	size_t size;
	uint64_t slots[] __attribute__((aligned(8))); /* MOST_PROBES more, so that none wraps */
};

static struct index *top;
static uint64_t expected;

static uint64_t mix(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
	unsigned __int128 product = (unsigned __int128)a * b;

	return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
	a = (a ^ a >> 32) * 0xd6e8feb86659fd93ULL + b;
	return (a ^ a >> 32) * 0xd6e8feb86659fd93ULL;
#endif
}

static inline uint32_t tag_of(unsigned int kind, const char *bytes, size_t size)
{
	const uint64_t a = 0x9e3779b97f4a7c15ULL, b = 0xc2b2ae3d27d4eb4fULL;
	const char *end = bytes + size;
	uint64_t left = size * a + b, right = b, first = 0, last = 0;

	for (; end - bytes > 32; bytes += 32) {
		left = mix(load64(bytes) ^ a, load64(bytes + 8) ^ left);
		right = mix(load64(bytes + 16) ^ a, load64(bytes + 24) ^ right);
	}
	if (end - bytes > 16)
		left = mix(load64(bytes) ^ a, load64(bytes + 8) ^ left);
	if (size >= 8) {
		first = load64(size >= 16 ? end - 16 : bytes);
		last = load64(end - 8);
	} else {
		while (bytes < end)
			first = first << 8 | (unsigned char)*bytes++;
	}
	left = mix(first ^ a, last ^ left);
	return (uint32_t)(mix(left ^ right, a) >> 32) >> KIND_BITS << KIND_BITS | kind;
}

static struct index *new_index(uint64_t size)
{
	struct index *index;

	size = size < MOST_SLOTS ? size : MOST_SLOTS;
	index = store_alloc(sizeof(*index) + (size + MOST_PROBES) * sizeof(*index->slots));
	index->size = size;
	return index;
}

static inline uint64_t *first_slot(struct index *index, uint32_t tag)
{
	return &index->slots[(uint64_t)tag * index->size >> 32];
}

__attribute__((cold)) static struct index *overflow_of(struct index *index)
{
	struct index *overflow = __atomic_load_n(&index->overflow, __ATOMIC_ACQUIRE), *made;

	if (overflow)
		return overflow;
	made = new_index(2 * (uint64_t)index->size);
	return __atomic_compare_exchange_n(&index->overflow, &overflow, made, false,
					   __ATOMIC_RELEASE, __ATOMIC_ACQUIRE)
		       ? made
		       : overflow;
}

static inline intern_id new_value(const void *bytes, size_t size)
{
	struct interned *value = store_alloc(sizeof(*value) + size + 1);

	value->size = size;
	return (char *)memcpy(value->bytes, bytes, size) - store_base;
}

/* A slot never changes once it is filled, so all who look for a value pass the same ones. */
static inline intern_id look_up(uint32_t tag, const void *bytes, size_t size, bool add,
				intern_id made)
{
	for (struct index *index = top;; index = overflow_of(index)) {
		uint64_t *slot = first_slot(index, tag), *end = slot + MOST_PROBES;

		for (; slot < end; slot++) {
			uint64_t held = __atomic_load_n(slot, __ATOMIC_ACQUIRE);

			if (!held) {
				if (!add)
					return 0;
				made = made ? made : new_value(bytes, size);
				if (__atomic_compare_exchange_n(slot, &held,
								(uint64_t)tag << 32 | made, false,
								__ATOMIC_RELEASE, __ATOMIC_ACQUIRE))
					return made;
			}
			if (held >> 32 == tag && text_size(held) == size &&
			    !memcmp(text_of(held), bytes, size))
				return held;
		}
	}
}

void intern_expect(uint64_t input_bytes)
{
	const struct index *old = top;

	expected += input_bytes;
	if (top && expected / INPUT_PER_SLOT <= top->size)
		return;
	top = new_index(FEWEST_SLOTS + expected / INPUT_PER_SLOT);
	for (; old; old = old->overflow) {
		for (size_t i = 0; i < old->size + MOST_PROBES; i++) {
			intern_id id = old->slots[i];

			if (id)
				look_up(old->slots[i] >> 32, text_of(id), text_size(id), true, id);
		}
	}
}

void intern_reset(void)
{
	top = NULL;
	expected = 0;
	store_reset();
}

intern_id intern_find(unsigned int kind, const void *bytes, size_t size)
{
	return top ? look_up(tag_of(kind, bytes, size), bytes, size, false, 0) : 0;
}

intern_id intern(unsigned int kind, const void *bytes, size_t size)
{
	if (!top)
		intern_expect(0);
	return look_up(tag_of(kind, bytes, size), bytes, size, true, 0);
}

/* Each pass asks for the memory that the next one reads. */
void intern_flush(struct intern_queue *queue)
{
	struct intern_request *first = queue->requests, *end = first + queue->count, *at;

	if (!top)
		intern_expect(0);
	for (at = first; at < end; at++) {
		at->tag = tag_of(at->tag, at->bytes, at->size);
		__builtin_prefetch(first_slot(top, at->tag), 1);
	}
	for (at = first; at < end; at++) {
		const uint64_t *slot = first_slot(top, at->tag);
		uint64_t held = __atomic_load_n(slot, __ATOMIC_RELAXED);
		uint64_t next = __atomic_load_n(slot + 1, __ATOMIC_RELAXED);
		intern_id likely = (held & -(uint64_t)(held >> 32 == at->tag)) |
				   (next & -(uint64_t)(next >> 32 == at->tag));

		__builtin_prefetch(interned(likely));
		__builtin_prefetch(text_of(likely) + at->size / 2);
		__builtin_prefetch(text_of(likely) + at->size);
	}
	for (at = first; at < end; at++)
		*at->id = look_up(at->tag, at->bytes, at->size, true, 0);
	queue->count = queue->copied = 0;
}
