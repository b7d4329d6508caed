/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* JSON with each item of its lists on one line, so that grep and diff work on it. */
#ifndef PMUTAB_GEN_BASE_JSON_LINES_H
#define PMUTAB_GEN_BASE_JSON_LINES_H

#include "tools/common/json.h"

/* Adds the document and frees it. What lies inside that many brackets stays on one line. */
void json_add_lines(struct buffer *out, json_t *document, int depth);

/* The same, to standard output. */
void json_print_lines(json_t *document, int depth);

#endif
