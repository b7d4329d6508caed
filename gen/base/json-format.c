// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/base/json-format.h"

#include <stdarg.h>

#include "tools/lib/base/text.h"

static void add_string(struct buffer *out, const char *text)
{
	buffer_add_char(out, '"');
	for (;;) {
		const char *plain = text;
		size_t length;

		while (*text >= ' ' && *text < 0x7f && *text != '"' && *text != '\\')
			text++;
		buffer_add(out, plain, text - plain);
		if (!*text)
			break;
		length = pmutab__utf8_length(text);
		if (length > 1)
			buffer_add(out, text, length);
		else if (*text == '"' || *text == '\\')
			buffer_add(out, (char[]){ '\\', *text }, 2);
		else
			buffer_printf(out, "\\u%04x", length ? *text : 0xfffd);
		text += length ? length : 1;
	}
	buffer_add_char(out, '"');
}

void json_format(struct buffer *out, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	for (const char *at = format; *at; at++) {
		if (*at != '%') {
			buffer_add_char(out, *at == '\'' ? '"' : *at);
		} else if (*++at == 's') {
			const char *text = va_arg(arguments, const char *);

			if (text)
				add_string(out, text);
			else
				buffer_add_string(out, "null");
		} else if (*at == 'z') {
			buffer_printf(out, "%zu", va_arg(arguments, size_t));
			at++;
		} else {
			buffer_printf(out, "%u", va_arg(arguments, unsigned int));
		}
	}
	va_end(arguments);
}
