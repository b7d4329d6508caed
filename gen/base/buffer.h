/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Growing text and growing arrays, private to one process. Zeroed, each is empty. */
#ifndef PMUTAB_GEN_BASE_BUFFER_H
#define PMUTAB_GEN_BASE_BUFFER_H

#include <stdlib.h>
#include <string.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))

struct buffer {
	char *data;
	size_t size, capacity;
};

void buffer_grow(struct buffer *buffer, size_t more);

/* Returns the end of the text, with room for that many more bytes and a NUL. */
static inline char *buffer_room(struct buffer *buffer, size_t more)
{
	if (!buffer->data || more >= buffer->capacity - buffer->size)
		buffer_grow(buffer, more);
	return buffer->data + buffer->size;
}

static inline void buffer_add(struct buffer *buffer, const void *bytes, size_t size)
{
	memcpy(buffer_room(buffer, size), bytes, size);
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

__attribute__((format(printf, 2, 3))) void buffer_printf(struct buffer *buffer, const char *format,
							 ...);

/* The text with a NUL after it, valid until the buffer changes. */
static inline char *buffer_string(struct buffer *buffer)
{
	*buffer_room(buffer, 0) = '\0';
	return buffer->data;
}

void buffer_free(struct buffer *buffer);

#define ARRAY(type)                     \
	struct {                        \
		type *at;               \
		size_t count, capacity; \
	}

__attribute__((returns_nonnull)) void *array_grow(void *at, size_t *capacity, size_t item_size);

/* Returns a new last item, not initialised. The caller frees array->at in the end. */
#define array_push(array)                                                                       \
	({                                                                                      \
		__typeof__(array) array_ = (array);                                             \
		if (!array_->at || array_->count == array_->capacity)                           \
			array_->at =                                                            \
				array_grow(array_->at, &array_->capacity, sizeof(*array_->at)); \
		&array_->at[array_->count++];                                                   \
	})

/* qsort() that takes the NULL of an empty array. */
#define array_sort(array, compare) \
	((array)->at ? qsort((array)->at, (array)->count, sizeof(*(array)->at), compare) : (void)0)

#endif
