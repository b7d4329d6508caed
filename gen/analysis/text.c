// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/analysis/text.h"

const char *join_list(const char *const *strings)
{
	size_t size = 1;
	char *text, *end;

	for (size_t i = 0; strings[i]; i++)
		size += strlen(strings[i]);
	text = end = store_alloc(size);
	for (size_t i = 0; strings[i]; i++)
		end = stpcpy(end, strings[i]);
	return text;
}

int ids_by_text(const void *a, const void *b)
{
	return text_compare(*(const intern_id *)a, *(const intern_id *)b);
}
