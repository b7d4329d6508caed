// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

#include "gen/base/fatal.h"

void buffer_grow(struct buffer *buffer, size_t more)
{
	buffer->capacity = buffer->size * 2 + more + 256;
	buffer->data = must_realloc(buffer->data, buffer->capacity);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	for (size_t room = 128;;) {
		va_list arguments;
		size_t size;

		va_start(arguments, format);
		size = vsnprintf(buffer_room(buffer, room), room + 1, format, arguments);
		va_end(arguments);
		if (size <= room) {
			buffer->size += size;
			return;
		}
		room = size;
	}
}

void buffer_free(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){ 0 };
}

void *array_grow(void *at, size_t *capacity, size_t item_size)
{
	*capacity = *capacity * 2 + 16;
	return must_realloc(at, *capacity * item_size);
}
