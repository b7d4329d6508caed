// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/lib/base/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_WORD 127

size_t pmutab__utf8_length(const char *text)
{
	static const uint32_t lowest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	uint32_t code = (unsigned char)text[0];
	size_t length = 2 + (code >= 0xe0) + (code >= 0xf0);

	if (code < 0x80)
		return 1;
	if (code < 0xc0 || code >= 0xf8)
		return 0;
	code &= 0x7f >> length;
	for (size_t i = 1; i < length; i++) {
		if ((text[i] & 0xc0) != 0x80)
			return 0;
		code = code << 6 | (text[i] & 0x3f);
	}
	if (code < lowest[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
		return 0;
	return length;
}

size_t pmutab__utf8_span(const char *text, size_t size)
{
	size_t span = 0, length;

	while (span < size && text[span] && (length = pmutab__utf8_length(text + span)))
		span += length;
	return span;
}

bool pmutab__is_control(const char *text)
{
	const unsigned char *bytes = (const unsigned char *)text;

	return *bytes < ' ' || *bytes == 0x7f || (*bytes == 0xc2 && bytes[1] < 0xa0);
}

void pmutab__copy_printable(char *out, size_t size, const char *text)
{
	while (*text) {
		size_t length = pmutab__utf8_length(text);
		bool is_control = pmutab__is_control(text);
		size_t kept = length && !is_control ? length : 1;

		if (kept >= size)
			break;
		out = mempcpy(out, length && !is_control ? text : "?", kept);
		size -= kept;
		text += length ?: 1;
	}
	*out = '\0';
}

char *pmutab__trim(char *text)
{
	char *end;

	text += strspn(text, " \t\r\n");
	for (end = text + strlen(text); end > text && strchr(" \t\r\n", end[-1]); end--)
		end[-1] = '\0';
	return text;
}

const struct pmutab__mark *pmutab__text_mark(const char *bytes, size_t size)
{
	/* UTF-32's little-endian mark starts with UTF-16's, so it comes first. */
	static const struct pmutab__mark marks[] = {
		{ "\xef\xbb\xbf", 3, NULL },	   { "\xff\xfe\0\0", 4, "UTF-32LE" },
		{ "\0\0\xfe\xff", 4, "UTF-32BE" }, { "\xff\xfe", 2, "UTF-16LE" },
		{ "\xfe\xff", 2, "UTF-16BE" },	   { "", 0, NULL },
	};
	const struct pmutab__mark *mark = marks;

	while (size < mark->size || memcmp(bytes, mark->bytes, mark->size))
		mark++;
	return mark;
}

char *pmutab__text_decode(const char *bytes, size_t size, size_t *decoded_size)
{
	const struct pmutab__mark *mark = pmutab__text_mark(bytes, size);
	size_t left = size - mark->size, room = left + left / 2;
	char *text = malloc(room + 1), *in = (char *)bytes + mark->size, *out = text;

	if (!text)
		return NULL;
	if (mark->encoding) {
		iconv_t converter = iconv_open("UTF-8", mark->encoding);

		if (converter != (iconv_t)-1) {
			iconv(converter, &in, &left, &out, &room);
			iconv_close(converter);
		}
		if (left) {
			free(text);
			errno = EILSEQ;
			return NULL;
		}
	} else {
		out = mempcpy(text, in, left);
	}
	*out = '\0';
	*decoded_size = out - text;
	return text;
}

static unsigned int least(unsigned int a, unsigned int b)
{
	return a < b ? a : b;
}

static bool same(char a, char b)
{
	return a == b || ((a ^ b) == 0x20 && (a | b) >= 'a' && (a | b) <= 'z');
}

unsigned int pmutab__edit_distance(const char *a, size_t a_size, const char *b, unsigned int limit)
{
	unsigned char rows[3][LONGEST_WORD + 1] = { { 0 } };
	size_t b_size = strlen(b);

	if (a_size > LONGEST_WORD || b_size > LONGEST_WORD || a_size > b_size + limit ||
	    b_size > a_size + limit)
		return limit + 1;
	/* Events' names have long beginnings in common, which add nothing. */
	for (; a_size && b_size && same(*a, *b); a++, b++) {
		a_size--;
		b_size--;
	}
	for (size_t j = 0; j <= b_size; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= a_size; i++) {
		const unsigned char *last = rows[(i + 2) % 3], *before = rows[(i + 1) % 3];
		unsigned char *row = rows[i % 3];
		unsigned int best = row[0] = i;

		for (size_t j = 1; j <= b_size; j++) {
			unsigned int cost = least(last[j], row[j - 1]) + 1;

			cost = least(cost, last[j - 1] + !same(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
				cost = least(cost, before[j - 2] + 1);
			row[j] = cost;
			best = least(best, cost);
		}
		if (best > limit)
			return best;
	}
	return rows[a_size % 3][b_size];
}
