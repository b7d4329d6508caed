/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The scanner's first pass, and its only vector code. It sets a bit for each "mark", a byte that
 * a JSON string cannot simply run over: a quote, a backslash, a control character, or non-ASCII.
 */
#ifndef PMUTAB_GEN_READ_MARKS_H
#define PMUTAB_GEN_READ_MARKS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define MARKS_BLOCK 64

#if defined(__x86_64__) || (defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
#define MARKS_BY_VECTOR 1 /* SSE2 or NEON */
#else
#define MARKS_BY_VECTOR 0
#endif

/* The size is a multiple of MARKS_BLOCK. Byte n's bit is 1 << n % 8 of marks[n / 8]. */
void marks_find(const char *text, size_t size, unsigned char *marks);

/* The definition, which the vector versions are tested against. */
void marks_find_scalar(const char *text, size_t size, unsigned char *marks);

/* The first mark at or after the offset. There must be one, with eight bytes of marks after it. */
static inline size_t marks_next(const unsigned char *marks, size_t offset)
{
	for (;; offset += 56) {
		uint64_t bits;

		memcpy(&bits, marks + offset / 8, sizeof(bits));
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
		bits = __builtin_bswap64(bits);
#endif
		bits >>= offset % 8;
		if (bits)
			return offset + __builtin_ctzll(bits);
	}
}

#endif
