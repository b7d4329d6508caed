/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Writing JSON from a pattern. Reports can be large, and building them in jansson is slow. */
#ifndef PMUTAB_GEN_BASE_JSON_FORMAT_H
#define PMUTAB_GEN_BASE_JSON_FORMAT_H

#include "tools/common/memory.h"

/*
 * As printf() with %s, %u and %zu alone, and with ' standing for ". A %s is written as a JSON
 * string, quotes included: NULL as null, and bytes that are not UTF-8 as U+FFFD.
 */
__attribute__((format(printf, 2, 3))) void json_format(struct buffer *out, const char *format, ...);

#endif
