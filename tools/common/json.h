/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Helpers for jansson. They are inline, since pmutab itself is built where there is no jansson. */
#ifndef PMUTAB_COMMON_JSON_H
#define PMUTAB_COMMON_JSON_H

#include <jansson.h>

#include "tools/common/text.h"

/* Any text as a value: null for NULL, and U+FFFD for bytes that are not UTF-8. */
static inline json_t *json_text(const char *text)
{
	char *valid = text ? valid_text(text) : NULL;
	json_t *string = valid ? json_string_nocheck(valid) : json_null();

	free(valid);
	return must_have(string);
}

#endif
