// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Finds the longest match at every position, then the cheapest way through them from the end. */
#include "gen/pack/compress.h"

#include "gen/base/bytes.h"
#include "tools/lib/tables/layout.h"

#define HASH_BITS 14
#define FARTHEST 65535
#define MOST_TRIES 16
/* Inside a match this long, the rest of it is good enough. */
#define LONG_MATCH 32

/*
 * In quarters of a byte. A step costs a little more than its bytes, since it takes time to unpack.
 */
#define BYTE_COST 4
#define STEP_COST 14

struct position {
	uint32_t previous; /* 1 + the last position with the same hash, or 0 */
	uint32_t length, distance; /* of the longest match, and later of the one chosen */
	uint32_t cost; /* from here to the end */
};

static uint32_t hash_at(const char *text)
{
	const unsigned char *c = (const unsigned char *)text;

	return (c[0] | c[1] << 8 | c[2] << 16 | (uint32_t)c[3] << 24) * 2654435761U >>
	       (32 - HASH_BITS);
}

static size_t common_length(const char *a, const char *b, size_t limit)
{
	size_t length = 0;

	while (length + 8 <= limit && load64(a + length) == load64(b + length))
		length += 8;
	while (length < limit && a[length] == b[length])
		length++;
	return length;
}

static void find_matches(const char *text, size_t size, uint32_t *heads, struct position *at)
{
	for (size_t i = 0; i + PMUTAB_SHORTEST_MATCH <= size; i++) {
		uint32_t *head = &heads[hash_at(text + i)], other = *head;
		struct position *here = &at[i];

		here->previous = other;
		*head = i + 1;
		if (i && at[i - 1].length) {
			here->length = at[i - 1].length - 1;
			here->distance = at[i - 1].distance;
		}
		for (int tries = here->length < LONG_MATCH ? MOST_TRIES : 0;
		     tries && other && i + 1 - other <= FARTHEST && i + here->length < size;
		     tries--, other = at[other - 1].previous) {
			const char *start = text + other - 1;
			size_t length;

			if (start[here->length] != text[i + here->length])
				continue;
			length = common_length(start, text + i, size - i);
			if (length > here->length) {
				here->length = length;
				here->distance = text + i - start;
			}
		}
	}
}

/* A match may be cut short, by a little, where a better one starts. */
static void choose_matches(size_t size, struct position *at)
{
	for (size_t i = size; i--;) {
		uint32_t longest = at[i].length;

		at[i].cost = at[i + 1].cost + BYTE_COST;
		at[i].length = 0;
		for (uint32_t length = longest;
		     length >= PMUTAB_SHORTEST_MATCH && longest - length < 4; length--) {
			uint32_t cost = at[i + length].cost + STEP_COST +
					(length >= PMUTAB_SHORTEST_MATCH + 31 ? BYTE_COST : 0);

			if (cost < at[i].cost) {
				at[i].cost = cost;
				at[i].length = length;
			}
		}
	}
}

static void put_further_bytes(struct buffer *out, size_t count, size_t all_bits)
{
	if (count < all_bits)
		return;
	for (count -= all_bits; count >= 255; count -= 255)
		buffer_add_char(out, (char)255);
	buffer_add_char(out, (char)count);
}

/* The last step has no match. */
static void put_step(struct buffer *out, const char *fresh, size_t count,
		     const struct position *match)
{
	size_t again = match->length ? match->length - PMUTAB_SHORTEST_MATCH : 0;

	buffer_add_char(out, (char)((count < 7 ? count : 7) << 5 | (again < 31 ? again : 31)));
	put_further_bytes(out, count, 7);
	buffer_add(out, fresh, count);
	if (!match->length)
		return;
	buffer_add_char(out, (char)match->distance);
	buffer_add_char(out, (char)(match->distance >> 8));
	put_further_bytes(out, again, 31);
}

static void *zeroed(struct buffer *memory, size_t size)
{
	return memset(buffer_room(memory, size), 0, size);
}

void compress_block(struct compressor *compressor, const char *text, size_t size,
		    struct buffer *out)
{
	struct position *at = zeroed(&compressor->positions, (size + 1) * sizeof(*at));
	size_t fresh = 0;

	if (!size)
		return;
	find_matches(text, size, zeroed(&compressor->heads, sizeof(uint32_t) << HASH_BITS), at);
	choose_matches(size, at);
	for (size_t i = 0; i < size;) {
		if (!at[i].length) {
			i++;
			continue;
		}
		put_step(out, text + fresh, i - fresh, &at[i]);
		fresh = i += at[i].length;
	}
	put_step(out, text + fresh, size - fresh, &at[size]);
}

void compressor_free(struct compressor *compressor)
{
	buffer_free(&compressor->heads);
	buffer_free(&compressor->positions);
}
