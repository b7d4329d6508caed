// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/read/marks.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#include <arm_neon.h>
#define HAVE_NEON
#endif

/* The definition that the vector versions are tested against. Non-ASCII is negative. */
static void find_scalar(const char *text, size_t size, unsigned char *marks)
{
	for (size_t i = 0; i < size; i += 8) {
		unsigned int bits = 0;

		for (unsigned int j = 0; j < 8; j++) {
			signed char c = (signed char)text[i + j];

			bits |= (unsigned int)((c < ' ') | (c == '"') | (c == '\\')) << j;
		}
		marks[i / 8] = bits;
	}
}

#if defined(__x86_64__)

static void find_sse2(const char *text, size_t size, unsigned char *marks)
{
#pragma GCC unroll 4
	for (size_t i = 0; i < size; i += 16) {
		__m128i bytes = _mm_loadu_si128((const __m128i *)(text + i));
		uint16_t bits = _mm_movemask_epi8(_mm_cmpgt_epi8(_mm_set1_epi8(' '), bytes) |
						  _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')) |
						  _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));

		memcpy(marks + i / 8, &bits, sizeof(bits));
	}
}

__attribute__((target("avx2"))) static void find_avx2(const char *text, size_t size,
						      unsigned char *marks)
{
#pragma GCC unroll 2
	for (size_t i = 0; i < size; i += 32) {
		__m256i bytes = _mm256_loadu_si256((const __m256i *)(text + i));
		uint32_t bits =
			_mm256_movemask_epi8(_mm256_cmpgt_epi8(_mm256_set1_epi8(' '), bytes) |
					     _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('"')) |
					     _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\\')));

		memcpy(marks + i / 8, &bits, sizeof(bits));
	}
}

static bool has_avx2(void)
{
	return __builtin_cpu_supports("avx2");
}

#elif defined(HAVE_NEON)

/* NEON has no instruction that gathers a bit from each byte: weigh the bytes, and add them up. */
static void find_neon(const char *text, size_t size, unsigned char *marks)
{
	uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201ULL));

	for (size_t i = 0; i < size; i += 64) {
		uint8x16_t bits[4], sums;

#pragma GCC unroll 4
		for (size_t j = 0; j < 4; j++) {
			int8x16_t bytes = vld1q_s8((const int8_t *)text + i + 16 * j);

			bits[j] = weights & (vcltq_s8(bytes, vdupq_n_s8(' ')) |
					     vceqq_s8(bytes, vdupq_n_s8('"')) |
					     vceqq_s8(bytes, vdupq_n_s8('\\')));
		}
		sums = vpaddq_u8(vpaddq_u8(bits[0], bits[1]), vpaddq_u8(bits[2], bits[3]));
		vst1_u8(marks + i / 8, vget_low_u8(vpaddq_u8(sums, sums)));
	}
}

#endif

const struct marker markers[] = {
#if defined(__x86_64__)
	{ "avx2", has_avx2, find_avx2 },
	{ "sse2", NULL, find_sse2 },
#elif defined(HAVE_NEON)
	{ "neon", NULL, find_neon },
#endif
	{ "scalar", NULL, find_scalar },
};

const size_t marker_count = sizeof(markers) / sizeof(markers[0]);

const struct marker *marker_best(void)
{
	const struct marker *marker = markers;

	while (marker->usable && !marker->usable())
		marker++;
	return marker;
}
