// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/analysis/terms.h"

#include "gen/model/encoding.h"

static void add_number(struct buffer *out, uint64_t number)
{
	char digits[16], *end = digits + sizeof(digits), *at = end;

	if (number > 9)
		buffer_add_string(out, "0x");
	do
		*--at = "0123456789abcdef"[number & 15];
	while (number >>= 4);
	buffer_add(out, at, end - at);
}

intern_id terms_by_value(intern_id encoding, bool with_period)
{
	static struct buffer out;

	out.size = 0;
	for (const char *at = text_of(encoding), *end; *at; at = end + !!*end) {
		const char *value;
		uint64_t number;

		end = strchrnul(at, ',');
		if (!with_period && !strncmp(at, "period=", strlen("period=")))
			continue;
		if (out.size)
			buffer_add_char(&out, ',');
		value = memchr(at, '=', end - at);
		if (value &&
		    encoding_parse_number((struct value){ value + 1, end - value - 1 }, &number)) {
			buffer_add(&out, at, value + 1 - at);
			add_number(&out, number);
		} else {
			buffer_add(&out, at, end - at);
		}
	}
	return intern_text(out.data, out.size);
}

bool terms_contain(const char *terms, const char *term, size_t size)
{
	for (const char *at = terms, *end; *at; at = end + !!*end) {
		end = strchrnul(at, ',');
		if ((size_t)(end - at) == size && !memcmp(at, term, size))
			return true;
	}
	return false;
}
