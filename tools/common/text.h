/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Users' text, made safe to show. */
#ifndef PMUTAB_COMMON_TEXT_H
#define PMUTAB_COMMON_TEXT_H

#include "tools/common/memory.h"
#include "tools/lib/base/text.h"

/* A new copy in valid UTF-8, with U+FFFD for stray bytes. */
char *valid_text(const char *text);
/* Writes text so that it cannot steer a terminal. Returns its length in characters. */
int put_text(FILE *out, const char *text);
/* The same, cut or padded to exactly "width" characters. */
void put_column(FILE *out, const char *text, int width);
int text_width(const char *text);
/* Writes one line, and its end, in one piece. Nothing in it can steer a terminal. */
PRINTF_LIKE(2, 3) void put_text_line(FILE *out, const char *format, ...);
/* Adds text with each byte that a terminal would act on written as \xNN, where it has to be seen.
 */
void add_visibly(struct buffer *out, const char *text, size_t size);
/* Adds JSON in valid UTF-8, escaping the controls that JSON itself lets stand: DEL and C1. */
void add_json_visibly(struct buffer *out, const char *json, size_t size);
/* For the text and the quoted attributes of SVG and HTML alike, on one line. */
void put_escaped(FILE *out, const char *text);

#endif
