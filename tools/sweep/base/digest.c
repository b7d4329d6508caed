// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* SipHash-2-4 with 128 bits of output (Aumasson and Bernstein, 2012). */
#include "tools/sweep/base/digest.h"

#include <endian.h>
#include <string.h>

static uint64_t rotate(uint64_t word, int bits)
{
	return word << bits | word >> (64 - bits);
}

static inline void stir(uint64_t v[4], int rounds)
{
	while (rounds--) {
		v[0] += v[1];
		v[2] += v[3];
		v[1] = rotate(v[1], 13) ^ v[0];
		v[3] = rotate(v[3], 16) ^ v[2];
		v[0] = rotate(v[0], 32) + v[3];
		v[2] += v[1];
		v[1] = rotate(v[1], 17) ^ v[2];
		v[3] = rotate(v[3], 21) ^ v[0];
		v[2] = rotate(v[2], 32);
	}
}

static inline void absorb(uint64_t v[4], uint64_t word)
{
	v[3] ^= word;
	stir(v, 2);
	v[0] ^= word;
}

static inline uint64_t load(const unsigned char *bytes, size_t length)
{
	uint64_t word = 0;

	memcpy(&word, bytes, length);
	return le64toh(word);
}

static inline void squeeze(uint64_t v[4], unsigned char *bytes)
{
	uint64_t word;

	stir(v, 4);
	word = htole64(v[0] ^ v[1] ^ v[2] ^ v[3]);
	memcpy(bytes, &word, sizeof(word));
}

struct digest digest_of(const void *data, size_t length)
{
	const uint64_t k0 = 0x0706050403020100, k1 = 0x0f0e0d0c0b0a0908;
	uint64_t v[4] = { k0 ^ 0x736f6d6570736575, k1 ^ 0x646f72616e646f6d ^ 0xee,
			  k0 ^ 0x6c7967656e657261, k1 ^ 0x7465646279746573 };
	const unsigned char *bytes = data;
	struct digest digest;
	size_t left;

	for (left = length; left >= 8; left -= 8, bytes += 8)
		absorb(v, load(bytes, 8));
	absorb(v, load(bytes, left) | (uint64_t)length << 56);
	v[2] ^= 0xee;
	squeeze(v, digest.bytes);
	v[1] ^= 0xdd;
	squeeze(v, digest.bytes + 8);
	return digest;
}

uint64_t digest_number(struct digest digest)
{
	return load(digest.bytes, 8);
}
