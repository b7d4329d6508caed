/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Allocation that ends the program rather than fail, growing arrays, and lists of strings. */
#ifndef PMUTAB_SWEEP_BASE_MEMORY_H
#define PMUTAB_SWEEP_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#include "tools/sweep/base/message.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))

__attribute__((returns_nonnull)) void *xcalloc(size_t count, size_t size);
__attribute__((returns_nonnull)) char *xstrdup(const char *text);
__attribute__((returns_nonnull)) char *xstrndup(const char *text, size_t length);
__attribute__((returns_nonnull)) printf_like(1, 2) char *xasprintf(const char *format, ...);

/* A growing array. All zero is empty; free(vector.at) releases it. */
#define VECTOR(type)          \
	struct {              \
		type *at;     \
		size_t count; \
		size_t room;  \
	}

/* Appends one zeroed element and gives its address, good until the next append. */
#define vector_add(vector)                                                          \
	((vector)->at = vector_grow((vector)->at, &(vector)->room, (vector)->count, \
				    sizeof(*(vector)->at)),                         \
	 &(vector)->at[(vector)->count++])

/* Declares "item" as a pointer to each element in turn. */
#define vector_for_each(item, vector)                          \
	for (__typeof__(*(vector)->at) *(item) = (vector)->at; \
	     (item) && (item) < (vector)->at + (vector)->count; (item)++)

#define vector_sort(vector, compare) \
	sort((vector)->at, (vector)->count, sizeof(*(vector)->at), compare)

__attribute__((returns_nonnull)) void *vector_grow(void *at, size_t *room, size_t count,
						   size_t size);
/* qsort() that takes NULL for an empty array. */
void sort(void *at, size_t count, size_t size, int (*compare)(const void *, const void *));

/* Bytes that always end in a NUL, once anything was added. */
struct buffer {
	char *data;
	size_t length, room;
};

void buffer_add(struct buffer *buffer, const void *data, size_t length);
void buffer_add_text(struct buffer *buffer, const char *text);
/* Hands over the text, never NULL, and leaves the buffer empty. */
char *buffer_take(struct buffer *buffer);

/* Owned strings. A NULL follows the last, so that "at" can serve as an argv. */
struct strings {
	char **at;
	size_t count, room;
};

void strings_add(struct strings *strings, const char *text);
/* Takes over a string from malloc(). */
void strings_adopt(struct strings *strings, char *text);
/* Adds each non-empty piece of text between any of the separators. */
void strings_split(struct strings *strings, const char *text, const char *separators);
/* The position of text, or -1. */
int strings_find(const struct strings *strings, const char *text);
/* The position of text, which is added if it is new. */
int strings_intern(struct strings *strings, const char *text);
void strings_sort(struct strings *strings);
char *strings_join(const struct strings *strings, const char *separator);
void strings_free(struct strings *strings);

#endif
