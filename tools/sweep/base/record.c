// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Writing and reading records. */
#include "tools/sweep/base/record.h"

#include <stdarg.h>
#include <string.h>

void record_add(struct buffer *record, const char *key, const char *value)
{
	buffer_add(record, key, strlen(key) + 1);
	buffer_add(record, value, strlen(value) + 1);
}

void record_addf(struct buffer *record, const char *key, const char *format, ...)
{
	va_list arguments;
	char value[512];

	va_start(arguments, format);
	vsnprintf(value, sizeof(value), format, arguments);
	va_end(arguments);
	record_add(record, key, value);
}

bool record_next(const struct buffer *record, const char **key, const char **value)
{
	const char *end;

	if (!record->size)
		return false;
	end = record->data + record->size;
	*key = *key ? *value + strlen(*value) + 1 : record->data;
	if (*key >= end)
		return false;
	*value = *key + strlen(*key) + 1;
	return *value < end;
}

const char *record_get(const struct buffer *record, const char *wanted)
{
	for (const char *key = NULL, *value = NULL; record_next(record, &key, &value);)
		if (!strcmp(key, wanted))
			return value;
	return "";
}
