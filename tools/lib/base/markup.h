/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Users' text in the programs' SVG and HTML. The library itself never prints. */
#ifndef PMUTAB_BASE_MARKUP_H
#define PMUTAB_BASE_MARKUP_H

#include <stdio.h>
#include <string.h>

#include "tools/lib/base/text.h"

/* For text and for quoted attributes alike, on one line. */
static inline void put_escaped(FILE *out, const char *text)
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

#endif
