// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/common/memory.h"

#include <stdarg.h>

void *must_have(void *pointer)
{
	if (!pointer)
		fatal("out of memory");
	return pointer;
}

void *xcalloc(size_t count, size_t size)
{
	return must_have(calloc(count ? count : 1, size));
}

char *xstrdup(const char *text)
{
	return must_have(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
	return must_have(strndup(text, length));
}

char *xasprintf(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	va_end(arguments);
	return must_have(text);
}

void *array_grow(void *at, size_t *capacity, size_t needed, size_t item_size)
{
	if (at && needed <= *capacity)
		return at;
	/* One large request gets little more than it asks for, and many small ones double it. */
	*capacity = needed + *capacity + 16;
	return must_have(reallocarray(at, *capacity, item_size));
}

void sort(void *at, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(at, count, size, compare);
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

char *buffer_take(struct buffer *buffer)
{
	char *text = buffer_string(buffer);

	*buffer = (struct buffer){ 0 };
	return text;
}

void buffer_free(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){ 0 };
}

void strings_adopt(struct string_list *strings, char *text)
{
	strings->at =
		array_grow(strings->at, &strings->capacity, strings->count + 2, sizeof(char *));
	strings->at[strings->count++] = text;
	strings->at[strings->count] = NULL;
}

void strings_add(struct string_list *strings, const char *text)
{
	strings_adopt(strings, xstrdup(text));
}

void strings_split(struct string_list *strings, const char *text, const char *separators)
{
	while (*(text += strspn(text, separators))) {
		size_t length = strcspn(text, separators);

		strings_adopt(strings, xstrndup(text, length));
		text += length;
	}
}

int strings_find(const struct string_list *strings, const char *text)
{
	for (size_t i = 0; i < strings->count; i++)
		if (!strcmp(strings->at[i], text))
			return i;
	return -1;
}

int strings_intern(struct string_list *strings, const char *text)
{
	int position = strings_find(strings, text);

	if (position >= 0)
		return position;
	strings_add(strings, text);
	return strings->count - 1;
}

static int compare_strings(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void strings_sort(struct string_list *strings)
{
	array_sort(strings, compare_strings);
}

char *strings_join(const struct string_list *strings, const char *separator)
{
	struct buffer joined = { 0 };

	for (size_t i = 0; i < strings->count; i++) {
		buffer_add_string(&joined, i ? separator : "");
		buffer_add_string(&joined, strings->at[i]);
	}
	return buffer_take(&joined);
}

void strings_free(struct string_list *strings)
{
	for (size_t i = 0; i < strings->count; i++)
		free(strings->at[i]);
	free(strings->at);
	*strings = (struct string_list){ 0 };
}
