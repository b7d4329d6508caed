/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Bytes as C string literals, which compilers read many times faster than arrays of numbers. */
#ifndef PMUTAB_GEN_EMIT_LITERAL_H
#define PMUTAB_GEN_EMIT_LITERAL_H

#include "gen/os/output.h"

/* One literal, wrapped in pieces that the compiler joins. Its text is printable ASCII. */
struct literal {
	struct output *output;
	size_t column; /* bytes of C in the piece being written */
};

void literal_begin(struct literal *literal, struct output *output);

/* Adds text that holds no NUL, and a NUL after it. */
void literal_add_string(struct literal *literal, const char *text, size_t size);

void literal_add_bytes(struct literal *literal, const void *bytes, size_t size);
void literal_end(struct literal *literal);

/* A whole literal of these bytes. */
void literal_write(struct output *output, const void *bytes, size_t size);

#endif
