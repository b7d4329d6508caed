// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * An open hash table. A value is written whole, then published by one compare-and-swap. No table
 * can grow while workers use it, so a crowded one overflows into a larger one.
 */
#include "gen/base/intern.h"

#include <sys/random.h>

#include "gen/base/bytes.h"
#include "tools/common/memory.h"

/* Real trees have one distinct value for every 320 bytes. */
#define INPUT_PER_SLOT 192
#define FEWEST_SLOTS 2048
#define MOST_SLOTS (1U << 26)
#define MOST_PROBES 128

/* Only the id is swapped in, since some machines have no wider atomics. */
struct slot {
	intern_id id;
	uint32_t tag; /* the value's hash, or 0 until its writer gets to that */
};

struct index {
	struct index *overflow;
	size_t size;
	struct slot slots[]; /* MOST_PROBES more, so that none wraps */
};

static struct index *top;
static uint64_t expected;
static uint64_t seed; /* so that no input can aim at one slot */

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
	const uint64_t a = 0x9e3779b97f4a7c15ULL ^ seed, b = 0xc2b2ae3d27d4eb4fULL;
	const char *end = bytes + size;
	uint64_t left = size * a + b, right = b + kind, first = 0, last = 0;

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
	return mix(left ^ right, b) >> 32;
}

static struct index *new_index(uint64_t size)
{
	struct index *index;

	size = size < MOST_SLOTS ? size : MOST_SLOTS;
	index = store_alloc(sizeof(*index) + (size + MOST_PROBES) * sizeof(*index->slots));
	index->size = size;
	return index;
}

static inline struct slot *first_slot(struct index *index, uint32_t tag)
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

/* The kind follows the NUL. A key has room for a dictionary's value before it. */
static inline intern_id new_value(const struct intern_request *wanted)
{
	size_t cell = wanted->kind == INTERN_KEY ? 8 : 0;
	char *room = store_alloc(cell + sizeof(struct interned) + wanted->size + 2);
	struct interned *value = (struct interned *)(room + cell);

	value->size = wanted->size;
	memcpy(value->bytes, wanted->bytes, wanted->size);
	value->bytes[wanted->size + 1] = (char)wanted->kind;
	return value->bytes - store_base;
}

static inline unsigned int kind_of(intern_id id)
{
	return text_of(id)[text_size(id) + 1];
}

static inline bool holds(const struct slot *slot, intern_id id, const struct intern_request *wanted)
{
	uint32_t tag = __atomic_load_n(&slot->tag, __ATOMIC_RELAXED);

	return (tag == wanted->tag || !tag) && text_size(id) == wanted->size &&
	       kind_of(id) == wanted->kind && !memcmp(text_of(id), wanted->bytes, wanted->size);
}

/* A slot's id never changes once it is set, so all who look for a value pass the same ones. */
static inline intern_id look_up(const struct intern_request *wanted, bool add)
{
	intern_id made = 0;

	for (struct index *index = top;; index = overflow_of(index)) {
		struct slot *slot = first_slot(index, wanted->tag), *end = slot + MOST_PROBES;

		for (; slot < end; slot++) {
			intern_id id = __atomic_load_n(&slot->id, __ATOMIC_ACQUIRE);

			if (!id && !add)
				return 0;
			if (!id && !made)
				made = new_value(wanted);
			if (!id &&
			    __atomic_compare_exchange_n(&slot->id, &id, made, false,
							__ATOMIC_RELEASE, __ATOMIC_ACQUIRE)) {
				__atomic_store_n(&slot->tag, wanted->tag, __ATOMIC_RELAXED);
				return made;
			}
			if (holds(slot, id, wanted))
				return id;
		}
	}
}

static intern_id look_up_now(unsigned int kind, const void *bytes, size_t size, bool add)
{
	struct intern_request wanted = { bytes, NULL, size, kind, tag_of(kind, bytes, size) };

	return look_up(&wanted, add);
}

/* The tag alone says where a value goes, so the value, which is far away in memory, is not read. */
static void move_to_top(struct slot moved)
{
	if (!moved.tag)
		moved.tag = tag_of(kind_of(moved.id), text_of(moved.id), text_size(moved.id));
	for (struct index *index = top;; index = overflow_of(index)) {
		struct slot *slot = first_slot(index, moved.tag), *end = slot + MOST_PROBES;

		while (slot < end && slot->id)
			slot++;
		if (slot < end) {
			*slot = moved;
			return;
		}
	}
}

void intern_expect(uint64_t input_bytes)
{
	const struct index *old = top;

	expected += input_bytes;
	if (top && expected / INPUT_PER_SLOT <= top->size)
		return;
	if (!top && getrandom(&seed, sizeof(seed), GRND_NONBLOCK) < 0)
		seed = (uintptr_t)store_base;
	top = new_index(FEWEST_SLOTS + expected / INPUT_PER_SLOT);
	for (; old; old = old->overflow) {
		for (size_t i = 0; i < old->size + MOST_PROBES; i++) {
			if (old->slots[i].id)
				move_to_top(old->slots[i]);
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
	return top ? look_up_now(kind, bytes, size, false) : 0;
}

intern_id intern(unsigned int kind, const void *bytes, size_t size)
{
	if (!top)
		intern_expect(0);
	return look_up_now(kind, bytes, size, true);
}

intern_id intern_lower(const char *text, size_t size)
{
	static struct buffer lower;

	copy_lower(buffer_room(&lower, size), text, size);
	return intern_text(lower.data, size);
}

/* The slot's id if it has that tag, else 0, without a branch. */
static inline intern_id id_if_tagged(const struct slot *slot, uint32_t tag)
{
	return __atomic_load_n(&slot->id, __ATOMIC_RELAXED) &
	       -(intern_id)(__atomic_load_n(&slot->tag, __ATOMIC_RELAXED) == tag);
}

/* Each pass asks for the memory that the next one reads. */
void intern_flush(struct intern_queue *queue)
{
	struct intern_request *first = queue->requests, *end = first + queue->count, *at;

	if (!top)
		intern_expect(0);
	for (at = first; at < end; at++) {
		at->tag = tag_of(at->kind, at->bytes, at->size);
		__builtin_prefetch(first_slot(top, at->tag), 1);
	}
	for (at = first; at < end; at++) {
		const struct slot *slot = first_slot(top, at->tag);
		intern_id likely = id_if_tagged(slot, at->tag) | id_if_tagged(slot + 1, at->tag);

		__builtin_prefetch(interned(likely));
		__builtin_prefetch(text_of(likely) + at->size / 2);
		__builtin_prefetch(text_of(likely) + at->size);
	}
	for (at = first; at < end; at++)
		*at->id = look_up(at, true);
	queue->count = queue->copied = 0;
}
