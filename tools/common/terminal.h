/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Colour and width, where the output is a terminal. */
#ifndef PMUTAB_COMMON_TERMINAL_H
#define PMUTAB_COMMON_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

enum style {
	STYLE_PLAIN, /* ends any other */
	STYLE_BOLD,
	STYLE_DIM,
	STYLE_RED,
	STYLE_GREEN,
	STYLE_YELLOW,
	STYLE_BLUE,
	STYLE_MAGENTA,
	STYLE_CYAN,
};

/* Whether @out is a terminal, and TERM is not "dumb". */
bool terminal_can_redraw(FILE *out);

/* Whether it can, and NO_COLOR is unset or empty. */
bool terminal_has_colour(FILE *out);

/* The escape sequence that starts @style, or "" where @out has no colour. */
const char *styled(FILE *out, enum style style);

/* COLUMNS, else the terminal's width, else 100. */
unsigned int terminal_width(FILE *out);

#endif
