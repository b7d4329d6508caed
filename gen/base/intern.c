// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A chained hash table. A value is written whole, then published by one compare-and-swap. */
#include "gen/base/intern.h"

#include "gen/base/bytes.h"

/* Real trees have one distinct value for every 350 bytes. */
#define INPUT_PER_BUCKET 256
#define FEWEST_BUCKETS_LOG2 12
#define KIND_BITS 6

static intern_id *buckets;
static unsigned int buckets_log2;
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

static intern_id *bucket_of(uint32_t tag)
{
	return &buckets[tag >> (32 - buckets_log2)];
}

void intern_expect(uint64_t input_bytes)
{
	size_t old_count = buckets ? (size_t)1 << buckets_log2 : 0;
	unsigned int wanted = FEWEST_BUCKETS_LOG2;
	intern_id *old = buckets;

	expected += input_bytes;
	while (wanted < 32 - KIND_BITS && expected / INPUT_PER_BUCKET >> wanted)
		wanted++;
	if (buckets && wanted == buckets_log2)
		return;
	buckets_log2 = wanted;
	buckets = store_alloc(sizeof(*buckets) << wanted);
	for (size_t i = 0; i < old_count; i++) {
		for (intern_id id = old[i], next; id; id = next) {
			intern_id *bucket = bucket_of(interned(id)->tag);

			next = interned(id)->next;
			interned(id)->next = *bucket;
			*bucket = id;
		}
	}
}

void intern_reset(void)
{
	buckets = NULL;
	expected = 0;
	store_reset();
}

static inline intern_id search(intern_id id, uint32_t tag, const void *bytes, size_t size)
{
	for (; id; id = interned(id)->next) {
		const struct interned *value = interned(id);

		if (value->tag == tag && value->size == size && !memcmp(value->bytes, bytes, size))
			break;
	}
	return id;
}

intern_id intern_find(unsigned int kind, const void *bytes, size_t size)
{
	uint32_t tag = tag_of(kind, bytes, size);

	if (!buckets)
		return 0;
	return search(__atomic_load_n(bucket_of(tag), __ATOMIC_ACQUIRE), tag, bytes, size);
}

static inline intern_id find_or_add(uint32_t tag, const void *bytes, size_t size)
{
	intern_id *bucket = bucket_of(tag), head, id;
	struct interned *value = NULL;

	head = __atomic_load_n(bucket, __ATOMIC_ACQUIRE);
	do {
		id = search(head, tag, bytes, size);
		if (id)
			break;
		if (!value) {
			value = store_alloc(sizeof(*value) + size + 1);
			value->tag = tag;
			value->size = size;
			memcpy(value->bytes, bytes, size);
		}
		value->next = head;
		id = value->bytes - store_base;
	} while (!__atomic_compare_exchange_n(bucket, &head, id, false, __ATOMIC_RELEASE,
					      __ATOMIC_ACQUIRE));
	return id;
}

intern_id intern(unsigned int kind, const void *bytes, size_t size)
{
	if (!buckets)
		intern_expect(0);
	return find_or_add(tag_of(kind, bytes, size), bytes, size);
}

/* Each pass asks for the memory that the next one reads. */
void intern_flush(struct intern_queue *queue)
{
	struct intern_request *first = queue->requests, *end = first + queue->count, *at;

	if (!buckets)
		intern_expect(0);
	for (at = first; at < end; at++) {
		at->tag = tag_of(at->tag, at->bytes, at->size);
		__builtin_prefetch(bucket_of(at->tag));
	}
	for (at = first; at < end; at++) {
		at->candidate = __atomic_load_n(bucket_of(at->tag), __ATOMIC_ACQUIRE);
		__builtin_prefetch(interned(at->candidate));
	}
	for (at = first; at < end; at++) {
		const struct interned *value = interned(at->candidate);
		const char *likely = text_of(value->tag == at->tag ? at->candidate : value->next);

		__builtin_prefetch(likely - sizeof(*value));
		__builtin_prefetch(likely + at->size / 2);
		__builtin_prefetch(likely + at->size);
	}
	for (at = first; at < end; at++)
		*at->id = find_or_add(at->tag, at->bytes, at->size);
	queue->count = queue->copied = 0;
}
