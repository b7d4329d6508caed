// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/read/marks.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#include <arm_neon.h>
#define HAVE_NEON
#endif

/* The definition that the vector versions are tested against. */
static size_t find_scalar(const char *text, size_t size, uint32_t *marks)
{
	bool inside = false, escaped = false;
	size_t count = 0;

	for (size_t i = 0; i < size; i++) {
		signed char c = (signed char)text[i];
		bool quote = c == '"' && !escaped;

		inside ^= quote;
		if (quote || (inside && (c < ' ' || c == '\\')))
			marks[count++] = i;
		escaped = c == '\\' && !escaped;
	}
	return count;
}

#if defined(__x86_64__) || defined(HAVE_NEON)

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* One bit for each of 64 bytes. */
struct classes {
	uint64_t quotes, backslashes;
	uint64_t unusual; /* below ' ' as a signed byte: control characters and non-ASCII */
};

/* The bytes that a backslash protects. carry is set when the next block's first byte is one. */
ALWAYS_INLINE uint64_t escaped_bytes(uint64_t backslashes, uint64_t *carry)
{
	uint64_t escaped = *carry;

	*carry = 0;
	for (backslashes &= ~escaped; backslashes;) {
		uint64_t first = backslashes & -backslashes;

		escaped |= first << 1;
		*carry = first >> 63;
		backslashes &= ~(first | first << 1);
	}
	return escaped;
}

/* Bit n of the result is set if an odd number of bits 0 to n are. */
ALWAYS_INLINE uint64_t running_parity(uint64_t bits)
{
#pragma GCC unroll 6
	for (int shift = 1; shift < 64; shift *= 2)
		bits ^= bits << shift;
	return bits;
}

ALWAYS_INLINE size_t find_by_blocks(const char *text, size_t size, uint32_t *marks,
				    struct classes (*classify)(const char *block))
{
	uint64_t inside = 0, carry = 0;
	size_t count = 0;

	for (size_t start = 0; start < size; start += 64) {
		struct classes bits = classify(text + start);
		uint32_t *out = marks + count;
		uint64_t found;

		if (bits.backslashes | carry)
			bits.quotes &= ~escaped_bytes(bits.backslashes, &carry);
		inside = running_parity(bits.quotes) ^ -(inside >> 63);
		found = bits.quotes | (inside & (bits.backslashes | bits.unusual));
		count += __builtin_popcountll(found);

		/* Writing a few too many is cheaper than a branch that depends on the count. */
		do {
#pragma GCC unroll 10
			for (int i = 0; i < 10; i++) {
				*out++ = start + __builtin_ctzll(found | 1ULL << 63);
				found &= found - 1;
			}
		} while (found);
	}
	/* An unclosed string marks the padding. */
	while (count && marks[count - 1] >= size)
		count--;
	return count;
}

#endif
#if defined(__x86_64__)

ALWAYS_INLINE struct classes classify_sse2(const char *block)
{
	struct classes bits = { 0 };

#pragma GCC unroll 4
	for (int i = 0; i < 64; i += 16) {
		__m128i bytes = _mm_loadu_si128((const __m128i *)(block + i));

#define BITS(test) ((uint64_t)_mm_movemask_epi8(test) << i)
		bits.quotes |= BITS(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')));
		bits.backslashes |= BITS(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
		bits.unusual |= BITS(_mm_cmpgt_epi8(_mm_set1_epi8(' '), bytes));
#undef BITS
	}
	return bits;
}

static size_t find_sse2(const char *text, size_t size, uint32_t *marks)
{
	return find_by_blocks(text, size, marks, classify_sse2);
}

#define AVX2 __attribute__((target("avx2,bmi,popcnt")))

AVX2 ALWAYS_INLINE struct classes classify_avx2(const char *block)
{
	struct classes bits = { 0 };

#pragma GCC unroll 2
	for (int i = 0; i < 64; i += 32) {
		__m256i bytes = _mm256_loadu_si256((const __m256i *)(block + i));

#define BITS(test) ((uint64_t)(uint32_t)_mm256_movemask_epi8(test) << i)
		bits.quotes |= BITS(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('"')));
		bits.backslashes |= BITS(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\\')));
		bits.unusual |= BITS(_mm256_cmpgt_epi8(_mm256_set1_epi8(' '), bytes));
#undef BITS
	}
	return bits;
}

AVX2 static size_t find_avx2(const char *text, size_t size, uint32_t *marks)
{
	return find_by_blocks(text, size, marks, classify_avx2);
}

static bool has_avx2(void)
{
	return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
	       __builtin_cpu_supports("popcnt");
}

#elif defined(HAVE_NEON)

/* NEON has no instruction that gathers a bit from each byte: weigh the bytes, and add them up. */
ALWAYS_INLINE uint64_t gather_bits(const uint8x16_t tests[4])
{
	uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201ULL));
	uint8x16_t low = vpaddq_u8(vandq_u8(tests[0], weights), vandq_u8(tests[1], weights));
	uint8x16_t high = vpaddq_u8(vandq_u8(tests[2], weights), vandq_u8(tests[3], weights));
	uint8x16_t sums = vpaddq_u8(low, high);

	return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

ALWAYS_INLINE struct classes classify_neon(const char *block)
{
	uint8x16_t quotes[4], backslashes[4], unusual[4];

#pragma GCC unroll 4
	for (int i = 0; i < 4; i++) {
		int8x16_t bytes = vld1q_s8((const int8_t *)block + 16 * i);

		quotes[i] = vceqq_s8(bytes, vdupq_n_s8('"'));
		backslashes[i] = vceqq_s8(bytes, vdupq_n_s8('\\'));
		unusual[i] = vcltq_s8(bytes, vdupq_n_s8(' '));
	}
	return (struct classes){ gather_bits(quotes), gather_bits(backslashes),
				 gather_bits(unusual) };
}

static size_t find_neon(const char *text, size_t size, uint32_t *marks)
{
	return find_by_blocks(text, size, marks, classify_neon);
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
