/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Packed text, which is cut into blocks that unpack on their own. A string's offset, divided by
 * the block size, gives its block, and no string straddles two.
 *
 * A block is a series of steps: copy so many bytes from the input, then so many from earlier
 * output. A step's first byte holds both counts, the first in its high three bits and the second,
 * less PMUTAB_SHORTEST_MATCH, in its low five. A count with all bits set goes on in further bytes,
 * each added to it, until one is not 255. Next come the first count's further bytes and the bytes
 * to copy; then, unless the block is complete, the distance back in two bytes, low first, and the
 * second count's further bytes.
 */
#ifndef PMUTAB_TABLES_UNPACK_H
#define PMUTAB_TABLES_UNPACK_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define PMUTAB_BLOCK_SIZE 16384U
#define PMUTAB_SHORTEST_MATCH 4U

/* Copying goes by whole pieces, so this many bytes must follow both the input and the output. */
#define PMUTAB_UNPACK_SLACK 32U

static inline __attribute__((__always_inline__)) const unsigned char *
pmutab_unpack_count(const unsigned char *in, size_t *count)
{
	do
		*count += *in;
	while (*in++ == 255);
	return in;
}

/* The input is trusted: the generator wrote it. */
static inline void pmutab_unpack(const unsigned char *in, char *out, size_t size)
{
	const char *end = out + size;

	for (;;) {
		size_t fresh = *in >> 5, again = *in & 31, distance;

		in++;
		if (fresh == 7) {
			in = pmutab_unpack_count(in, &fresh);
			for (size_t i = 8; i < fresh; i += 16)
				memcpy(out + i, in + i, 16);
		}
		memcpy(out, in, 8);
		in += fresh;
		out += fresh;
		if (out == end)
			return;

		distance = in[0] | (size_t)in[1] << 8;
		in += 2;
		if (again == 31)
			in = pmutab_unpack_count(in, &again);
		again += PMUTAB_SHORTEST_MATCH;
		if (distance >= 16) {
			for (size_t i = 0; i < again; i += 16)
				memcpy(out + i, out - distance + i, 16);
		} else {
			for (size_t i = 0; i < again; i++)
				out[i] = (out - distance)[i];
		}
		out += again;
	}
}

/*
 * Returns the block's text, which *cache keeps for the life of the process, or NULL if memory is
 * short. Threads that race here each unpack it, and all take the first one's copy.
 */
static inline const char *pmutab_unpack_once(char **cache, const unsigned char *in, size_t size)
{
	char *text = __atomic_load_n(cache, __ATOMIC_ACQUIRE), *own;

	if (text)
		return text;
	own = malloc(size + PMUTAB_UNPACK_SLACK);
	if (!own)
		return NULL;
	pmutab_unpack(in, own, size);
	if (__atomic_compare_exchange_n(cache, &text, own, 0, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
		return own;
	free(own);
	return text;
}

#endif
