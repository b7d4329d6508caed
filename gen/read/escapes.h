/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The backslash escapes of JSON strings. */
#ifndef PMUTAB_GEN_READ_ESCAPES_H
#define PMUTAB_GEN_READ_ESCAPES_H

#include <stddef.h>

/*
 * Decodes the escape at the backslash, moves *out past its one to four bytes, and returns its
 * end. Returns NULL for a malformed escape, half a surrogate pair, and \u0000.
 */
const char *escape_decode(const char *backslash, char **out);

/* Where byte index of a valid string's decoded text stands, counted from its opening quote. */
size_t escapes_source_index(const char *quote, size_t index);

#endif
