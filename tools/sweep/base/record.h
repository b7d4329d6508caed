/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Records: keys and values that each end in a NUL, so that no text needs quoting. */
#ifndef PMUTAB_SWEEP_BASE_RECORD_H
#define PMUTAB_SWEEP_BASE_RECORD_H

#include "tools/common/memory.h"

void record_add(struct buffer *record, const char *key, const char *value);
PRINTF_LIKE(3, 4) void record_addf(struct buffer *record, const char *key, const char *format, ...);
/* Steps "key" and "value" to the next pair. Start with a NULL key. */
bool record_next(const struct buffer *record, const char **key, const char **value);
/* The first value of the key, or "". */
const char *record_get(const struct buffer *record, const char *key);

#endif
