// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Text is taken one character of UTF-8 at a time. */
#include "tools/sweep/base/text.h"

#include <limits.h>

#include "tools/lib/base/text.h"
#include "tools/sweep/base/memory.h"

char *valid_text(const char *text)
{
	struct buffer valid = { 0 };

	while (*text) {
		size_t length = pmutab__utf8_length(text);

		if (length)
			buffer_add(&valid, text, length);
		else
			buffer_add_text(&valid, "\xef\xbf\xbd");
		text += length ? length : 1;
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
