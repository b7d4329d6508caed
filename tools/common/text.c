// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Text is taken one character of UTF-8 at a time. */
#include "tools/common/text.h"

#include <limits.h>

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

void add_visibly(struct buffer *out, const char *text, size_t size)
{
	for (const char *at = text; at < text + size; at++) {
		if (pmutab__is_control(at) ||
		    (at > text && at[-1] & 0x80 && pmutab__is_control(at - 1)))
			buffer_printf(out, "\\x%02x", (unsigned char)*at);
		else
			buffer_add_char(out, *at);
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
