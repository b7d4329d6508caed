/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Users' text, made safe to show. */
#ifndef PMUTAB_SWEEP_BASE_TEXT_H
#define PMUTAB_SWEEP_BASE_TEXT_H

#include <stdio.h>

/* A new copy in valid UTF-8, with U+FFFD for stray bytes. */
char *valid_text(const char *text);
/* Writes text so that it cannot steer a terminal. Returns its length in characters. */
int put_text(FILE *out, const char *text);
/* The same, cut or padded to exactly "width" characters. */
void put_column(FILE *out, const char *text, int width);
int text_width(const char *text);

#endif
