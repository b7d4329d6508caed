// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Decoding is by hand, since iconv needs modules that static and minimal systems lack. */
#include "tools/lib/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct pmutab__encoding pmutab__text_encoding(const char *bytes, size_t size)
{
	static const struct {
		const char *mark;
		struct pmutab__encoding encoding;
	} marks[] = {
		{ "\xef\xbb\xbf", { 1, 3, false } }, { "\xff\xfe\0\0", { 4, 4, false } },
		{ "\0\0\xfe\xff", { 4, 4, true } },  { "\xff\xfe", { 2, 2, false } },
		{ "\xfe\xff", { 2, 2, true } },
	};

	for (size_t i = 0; i < sizeof(marks) / sizeof(marks[0]); i++) {
		size_t length = marks[i].encoding.mark;

		if (size >= length && !memcmp(bytes, marks[i].mark, length))
			return marks[i].encoding;
	}
	if (size >= 4 && !bytes[1] && !bytes[2] && !bytes[0] != !bytes[3])
		return (struct pmutab__encoding){ 4, 0, !bytes[0] };
	if (size >= 2 && !bytes[0] != !bytes[1])
		return (struct pmutab__encoding){ 2, 0, !bytes[0] };
	return (struct pmutab__encoding){ 1, 0, false };
}

char *pmutab__utf8_put(char *out, uint32_t code)
{
	static const unsigned char lead[] = { 0, 0xc0, 0xe0, 0xf0 };
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	*out++ = (char)(lead[more] | code >> 6 * more);
	while (more--)
		*out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
	return out;
}

static bool is_scalar_value(uint32_t code)
{
	return code < 0xd800 || (code >= 0xe000 && code < 0x110000);
}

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
	return code >= lowest[length] && is_scalar_value(code) ? length : 0;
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

static uint32_t unit_at(const char *bytes, struct pmutab__encoding encoding)
{
	uint32_t unit = 0;

	for (unsigned int i = 0; i < encoding.unit; i++)
		unit = unit << 8 |
		       (unsigned char)bytes[encoding.big_endian ? i : encoding.unit - 1 - i];
	return unit;
}

static char *narrow(char *out, const char *in, size_t size, struct pmutab__encoding encoding)
{
	if (size % encoding.unit)
		return NULL;
	for (size_t at = 0; at < size; at += encoding.unit) {
		uint32_t code = unit_at(in + at, encoding);

		if (encoding.unit == 2 && code >> 10 == 0x36 && at + 2 < size &&
		    unit_at(in + at + 2, encoding) >> 10 == 0x37) {
			at += 2;
			code = 0x10000 + ((code & 0x3ff) << 10) +
			       (unit_at(in + at, encoding) & 0x3ff);
		}
		if (!is_scalar_value(code))
			return NULL;
		out = pmutab__utf8_put(out, code);
	}
	return out;
}

char *pmutab__text_decode(const char *bytes, size_t size, size_t *decoded_size)
{
	struct pmutab__encoding encoding = pmutab__text_encoding(bytes, size);
	char *text = malloc(size + (encoding.unit == 2 ? size / 2 : 0) + 1);
	char *end;

	if (!text)
		return NULL;
	bytes += encoding.mark;
	size -= encoding.mark;
	end = encoding.unit == 1 ? mempcpy(text, bytes, size) : narrow(text, bytes, size, encoding);
	if (!end) {
		free(text);
		errno = EILSEQ;
		return NULL;
	}
	*end = '\0';
	*decoded_size = end - text;
	return text;
}
