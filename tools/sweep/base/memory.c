// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Allocation that ends the program rather than fail, growing arrays, and lists of strings. */
#include "tools/sweep/base/memory.h"

#include <stdarg.h>
#include <stdint.h>
#include <string.h>

static void *checked(void *memory)
{
	if (!memory)
		die(EXIT_TROUBLE, "out of memory");
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
	return checked(strndup(text, length));
}

char *xasprintf(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	va_end(arguments);
	return checked(text);
}

static void *reserve(void *at, size_t *room, size_t needed, size_t size)
{
	if (needed <= *room)
		return at;
	*room = needed + needed / 2;
	return checked(needed > SIZE_MAX / 2 / size ? NULL : realloc(at, *room * size));
}

void *vector_grow(void *at, size_t *room, size_t count, size_t size)
{
	at = reserve(at, room, count + 1, size);
	memset((char *)at + count * size, 0, size);
	return at;
}

void sort(void *at, size_t count, size_t size, int (*compare)(const void *, const void *))
{
	if (count > 1)
		qsort(at, count, size, compare);
}

void buffer_add(struct buffer *buffer, const void *data, size_t length)
{
	buffer->data = reserve(buffer->data, &buffer->room, buffer->length + length + 1, 1);
	memcpy(buffer->data + buffer->length, data, length);
	buffer->length += length;
	buffer->data[buffer->length] = '\0';
}

void buffer_add_text(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, text, strlen(text));
}

char *buffer_take(struct buffer *buffer)
{
	char *text = buffer->data ? buffer->data : xstrdup("");

	*buffer = (struct buffer){ 0 };
	return text;
}

void strings_adopt(struct strings *strings, char *text)
{
	strings->at = reserve(strings->at, &strings->room, strings->count + 2, sizeof(char *));
	strings->at[strings->count++] = text;
	strings->at[strings->count] = NULL;
}

void strings_add(struct strings *strings, const char *text)
{
	strings_adopt(strings, xstrdup(text));
}

void strings_split(struct strings *strings, const char *text, const char *separators)
{
	while (*(text += strspn(text, separators))) {
		size_t length = strcspn(text, separators);

		strings_adopt(strings, xstrndup(text, length));
		text += length;
	}
}

int strings_find(const struct strings *strings, const char *text)
{
	for (size_t i = 0; i < strings->count; i++)
		if (!strcmp(strings->at[i], text))
			return i;
	return -1;
}

int strings_intern(struct strings *strings, const char *text)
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

void strings_sort(struct strings *strings)
{
	vector_sort(strings, compare_strings);
}

char *strings_join(const struct strings *strings, const char *separator)
{
	struct buffer joined = { 0 };

	for (size_t i = 0; i < strings->count; i++) {
		buffer_add_text(&joined, i ? separator : "");
		buffer_add_text(&joined, strings->at[i]);
	}
	return buffer_take(&joined);
}

void strings_free(struct strings *strings)
{
	for (size_t i = 0; i < strings->count; i++)
		free(strings->at[i]);
	free(strings->at);
	*strings = (struct strings){ 0 };
}
