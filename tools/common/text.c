// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Text is taken one character of UTF-8 at a time. */
#include "tools/common/text.h"

#include <limits.h>
#include <stdarg.h>

char *valid_text(const char *text)
{
	struct buffer valid = { 0 };

	for (;; text++) {
		size_t length = pmutab__utf8_span(text, SIZE_MAX);

		buffer_add(&valid, text, length);
		text += length;
		if (!*text)
			break;
		buffer_add_string(&valid, "\xef\xbf\xbd");
	}
	return buffer_take(&valid);
}

static int put_characters(FILE *out, const char *text, int most)
{
	int count = 0;

	for (; *text && count < most; count++) {
		size_t length = pmutab__utf8_length(text);

		if (out && length && !pmutab__is_control(text))
			fwrite(text, 1, length, out);
		else if (out)
			fputc(*text == '\t' || *text == '\n' ? ' ' : '?', out);
		text += length ? length : 1;
	}
	return count;
}

int put_text(FILE *out, const char *text)
{
	return put_characters(out, text, INT_MAX);
}

int text_width(const char *text)
{
	return put_characters(NULL, text, INT_MAX);
}

void put_column(FILE *out, const char *text, int width)
{
	fprintf(out, "%*s", width - put_characters(out, text, width), "");
}

void put_text_line(FILE *out, const char *format, ...)
{
	va_list arguments;
	char *text, *line;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		fatal("out of memory");
	va_end(arguments);
	line = xstrdup(text);
	pmutab__copy_printable(line, strlen(text) + 1, text);
	fprintf(out, "%s\n", line);
	free(line);
	free(text);
}

void add_visibly(struct buffer *out, const char *text, size_t size)
{
	for (const char *at = text, *end = text + size; at < end;) {
		size_t length = pmutab__utf8_length(at);
		bool is_stray = !length || length > (size_t)(end - at);

		if (is_stray) {
			/* To a terminal of 8 bits, the bytes 0x80 to 0x9f are controls. */
			buffer_add(out, (unsigned char)*at < 0xa0 ? "?" : at, 1);
			length = 1;
		} else if (pmutab__is_control(at)) {
			for (size_t i = 0; i < length; i++)
				buffer_printf(out, "\\x%02x", (unsigned char)at[i]);
		} else {
			buffer_add(out, at, length);
		}
		at += length;
	}
}

void add_json_visibly(struct buffer *out, const char *json, size_t size)
{
	for (const char *at = json; at < json + size; at++) {
		if ((unsigned char)*at < 0x7f || !pmutab__is_control(at)) {
			buffer_add_char(out, *at);
			continue;
		}
		/* The second byte of a C1 character is its code. */
		if (*at != 0x7f)
			at++;
		buffer_printf(out, "\\u%04X", (unsigned char)*at);
	}
}

void put_escaped(FILE *out, const char *text)
{
	while (*text) {
		size_t length = pmutab__utf8_length(text);

		/* XML has no way to write most control characters, U+FFFE or U+FFFF. */
		if (*text == '\t' || *text == '\n')
			fputc(' ', out);
		else if (!length || pmutab__is_control(text) ||
			 (!strncmp(text, "\xef\xbf", 2) && (unsigned char)text[2] >= 0xbe))
			fputs("&#xfffd;", out);
		else if (strchr("<>&\"'", *text))
			fprintf(out, "&#%d;", *text);
		else
			fwrite(text, 1, length, out);
		text += length ?: 1;
	}
}
