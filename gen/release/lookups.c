// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/release/lookups.h"

#include <string.h>

#include "gen/base/store.h"

void lookup_append(struct lookup *lookup, const char *from, const char *to)
{
	/* The room is always the next power of two. */
	if (!(lookup->count & (lookup->count - 1))) {
		struct lookup_row *rows = store_alloc((2 * lookup->count + 1) * sizeof(*rows));

		for (size_t i = 0; i < lookup->count; i++)
			rows[i] = lookup->rows[i];
		lookup->rows = rows;
	}
	lookup->rows[lookup->count++] = (struct lookup_row){ from, to, strlen(from) };
}

const struct lookup_row *lookup_find(const struct lookup *lookup, const char *from, size_t size)
{
	for (size_t i = lookup->count; i--;) {
		const struct lookup_row *row = &lookup->rows[i];

		if (row->from_size == size && !memcmp(row->from, from, size))
			return row;
	}
	return NULL;
}

static size_t count_missing(const struct lookup *wanted, const struct lookup *lookup)
{
	size_t missing = 0;

	for (size_t i = 0; i < wanted->count; i++) {
		const struct lookup_row *row = &wanted->rows[i];
		const struct lookup_row *found = lookup_find(lookup, row->from, row->from_size);

		missing += !found || strcmp(found->to, row->to);
	}
	return missing;
}

size_t lookup_distance(const struct lookup *a, const struct lookup *b)
{
	return count_missing(a, b) + count_missing(b, a);
}
