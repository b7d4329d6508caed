// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/read/marks.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#elif MARKS_BY_VECTOR
#include <arm_neon.h>
#endif

/* Non-ASCII is negative. */
void marks_find_scalar(const char *text, size_t size, unsigned char *marks)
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

void marks_find(const char *text, size_t size, unsigned char *marks)
{
#pragma GCC unroll 4
	for (size_t i = 0; i < size; i += 16) {
		__m128i bytes = _mm_loadu_si128((const __m128i *)(text + i));
		/* Flipping bit 1 puts '"' just above the control characters. */
		__m128i flipped = bytes ^ _mm_set1_epi8(2);
		uint16_t bits = _mm_movemask_epi8(_mm_cmpgt_epi8(_mm_set1_epi8(' ' + 1), flipped) |
						  _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));

		memcpy(marks + i / 8, &bits, sizeof(bits));
	}
}

#elif MARKS_BY_VECTOR

/* NEON has no instruction that gathers a bit from each byte: weigh the bytes, and add them up. */
void marks_find(const char *text, size_t size, unsigned char *marks)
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

#else

void marks_find(const char *text, size_t size, unsigned char *marks)
{
	marks_find_scalar(text, size, marks);
}

#endif
