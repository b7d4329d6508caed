/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Bytes and ASCII, whatever the locale and the byte order. */
#ifndef PMUTAB_GEN_BASE_BYTES_H
#define PMUTAB_GEN_BASE_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define EVERY_BYTE(byte) (0x0101010101010101ULL * (byte))

static inline uint64_t load64(const void *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

static inline uint32_t load32(const void *bytes)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

static inline bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline char to_lower(char c)
{
	return c >= 'A' && c <= 'Z' ? (char)(c | 0x20) : c;
}

/* 0 to 15, or -1. */
static inline int hex_value(char c)
{
	if (is_digit(c))
		return c - '0';
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

/* Copies text in lower case, a word at a time. */
static inline void copy_lower(char *out, const char *text, size_t size)
{
	if (size < 8) {
		for (size_t i = 0; i < size; i++)
			out[i] = to_lower(text[i]);
		return;
	}
	for (size_t i = 0; i < size; i += 8) {
		size_t at = i + 8 <= size ? i : size - 8;
		uint64_t word = load64(text + at), low = word & EVERY_BYTE(0x7f);
		uint64_t upper = (low + EVERY_BYTE(0x80 - 'A')) & ~(low + EVERY_BYTE(0x7f - 'Z'));

		word |= (upper & ~word & EVERY_BYTE(0x80)) >> 2;
		memcpy(out + at, &word, 8);
	}
}

static inline bool bytes_are(const char *bytes, size_t size, const char *string)
{
	return size == strlen(string) && !memcmp(bytes, string, size);
}

static inline bool bytes_end_with(const char *bytes, size_t size, const char *end)
{
	return size >= strlen(end) && !memcmp(bytes + size - strlen(end), end, strlen(end));
}

static inline bool starts_with(const char *string, const char *start)
{
	return !strncmp(string, start, strlen(start));
}

static inline bool ends_with(const char *string, const char *end)
{
	return bytes_end_with(string, strlen(string), end);
}

#endif
