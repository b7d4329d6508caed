// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/read/escapes.h"

#include "gen/base/bytes.h"

/* The value of \uXXXX, or 0. */
static uint32_t code_unit(const char *at)
{
	uint32_t unit = 0;

	if (at[0] != '\\' || at[1] != 'u')
		return 0;
	for (int i = 2; i < 6; i++) {
		if (hex_value(at[i]) < 0)
			return 0;
		unit = unit << 4 | hex_value(at[i]);
	}
	return unit;
}

static char *put_utf8(char *out, uint32_t code)
{
	static const unsigned char lead[] = { 0, 0xc0, 0xe0, 0xf0 };
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);

	*out++ = (char)(lead[more] | code >> 6 * more);
	while (more--)
		*out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
	return out;
}

const char *escape_decode(const char *backslash, char **out)
{
	static const char meanings[128] = {
		['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
		['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t',
	};
	unsigned char letter = backslash[1];
	const char *end = backslash + 6;
	uint32_t code;

	if (letter < sizeof(meanings) && meanings[letter]) {
		*(*out)++ = meanings[letter];
		return backslash + 2;
	}
	code = code_unit(backslash);
	if (code >> 10 == 0x36 && code_unit(end) >> 10 == 0x37) {
		code = 0x10000 + ((code & 0x3ff) << 10) + (code_unit(end) & 0x3ff);
		end += 6;
	}
	if (!code || code >> 11 == 0x1b)
		return NULL;
	*out = put_utf8(*out, code);
	return end;
}

size_t escapes_source_index(const char *quote, size_t index)
{
	const char *at = quote + 1;

	for (size_t done = 0; done < index && *at != '"';) {
		char bytes[4], *out = bytes;

		if (*at == '\\') {
			at = escape_decode(at, &out);
			done += out - bytes;
		} else {
			at++;
			done++;
		}
	}
	return at - quote;
}
