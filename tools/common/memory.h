/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Allocation that ends the program rather than fail; growing arrays, text and lists of strings. */
#ifndef PMUTAB_COMMON_MEMORY_H
#define PMUTAB_COMMON_MEMORY_H

#include <stdlib.h>
#include <string.h>

#include "tools/common/message.h"

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define NEVER_NULL __attribute__((returns_nonnull))

/* For the result of a call that can only fail for want of memory. */
NEVER_NULL void *must_have(void *pointer);

NEVER_NULL void *xcalloc(size_t count, size_t size);
NEVER_NULL char *xstrdup(const char *text);
NEVER_NULL char *xstrndup(const char *text, size_t length);
NEVER_NULL PRINTF_LIKE(1, 2) char *xasprintf(const char *format, ...);

/* A growing array. Zeroed, it is empty; free(array.at) releases it. */
#define ARRAY(type)                     \
	struct {                        \
		type *at;               \
		size_t count, capacity; \
	}

/* Returns the array, moved to where it has room for at least that many items. */
NEVER_NULL void *array_grow(void *at, size_t *capacity, size_t needed, size_t item_size);

/* Appends one zeroed item and gives its address, which is good until the next append. */
#define array_push(array)                                                                         \
	({                                                                                        \
		__typeof__(array) array_ = (array);                                               \
		if (!array_->at || array_->count == array_->capacity)                             \
			array_->at = array_grow(array_->at, &array_->capacity, array_->count + 1, \
						sizeof(*array_->at));                             \
		(__typeof__(array_->at))memset(&array_->at[array_->count++], 0,                   \
					       sizeof(*array_->at));                              \
	})

/* Declares "item" as a pointer to each one in turn. */
#define array_for_each(item, array)                          \
	for (__typeof__(*(array)->at) *(item) = (array)->at; \
	     (item) && (item) < (array)->at + (array)->count; (item)++)

/* What a comparison function returns for two numbers or pointers. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* qsort() that takes the NULL of an empty array. */
void sort(void *at, size_t count, size_t size, int (*compare)(const void *, const void *));
#define array_sort(array, compare) sort((array)->at, (array)->count, sizeof(*(array)->at), compare)

/* Growing text. Zeroed, it is empty. A NUL follows whatever was last added. */
struct buffer {
	char *data;
	size_t size, capacity;
};

/* Returns the end of the text, with room for that many more bytes and a NUL. */
static inline char *buffer_room(struct buffer *buffer, size_t more)
{
	if (!buffer->data || more >= buffer->capacity - buffer->size)
		buffer->data =
			array_grow(buffer->data, &buffer->capacity, buffer->size + more + 1, 1);
	return buffer->data + buffer->size;
}

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
	*(char *)mempcpy(buffer_room(buffer, size), bytes, size) = '\0';
	buffer->size += size;
}

static inline void buffer_add_string(struct buffer *buffer, const char *string)
{
	buffer_add(buffer, string, strlen(string));
}

static inline void buffer_add_char(struct buffer *buffer, char c)
{
	buffer_add(buffer, &c, 1);
}

static inline bool buffers_equal(const struct buffer *a, const struct buffer *b)
{
	return a->size == b->size && (!a->size || !memcmp(a->data, b->data, a->size));
}

PRINTF_LIKE(2, 3) void buffer_printf(struct buffer *buffer, const char *format, ...);

/* The text with a NUL after it, even if it is empty or was cut. Valid until the buffer changes. */
static inline char *buffer_string(struct buffer *buffer)
{
	*buffer_room(buffer, 0) = '\0';
	return buffer->data;
}

/* Hands over the text, and leaves the buffer empty. */
NEVER_NULL char *buffer_take(struct buffer *buffer);
void buffer_free(struct buffer *buffer);

/* Owned strings. A NULL follows the last, so that "at" can serve as an argv. */
struct string_list {
	char **at;
	size_t count, capacity;
};

void strings_add(struct string_list *strings, const char *text);
/* Takes over a string from malloc(). */
void strings_adopt(struct string_list *strings, char *text);
/* Adds each non-empty piece of text between any of the separators. */
void strings_split(struct string_list *strings, const char *text, const char *separators);
/* The position of text, or -1. */
int strings_find(const struct string_list *strings, const char *text);
/* The position of text, which is added if it is new. */
int strings_intern(struct string_list *strings, const char *text);
void strings_sort(struct string_list *strings);
char *strings_join(const struct string_list *strings, const char *separator);
void strings_free(struct string_list *strings);

#endif
