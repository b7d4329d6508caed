/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the web page's parts share. */
#ifndef PMUTAB_SWEEP_VIEW_MARKUP_H
#define PMUTAB_SWEEP_VIEW_MARKUP_H

#include "tools/sweep/view/words.h"

/* Escaped for text and for quoted attributes alike. */
void put_escaped(FILE *out, const char *text);
/* A figure along the history, as an inline SVG with its caption. Nothing if it has no values. */
void put_plot(FILE *out, const struct session *session, const struct task *task, uint32_t figure);

#endif
