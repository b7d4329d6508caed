/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reading compiled tables: records, lists, strings, and names in an index. */
#ifndef PMUTAB_TABLES_IMAGE_H
#define PMUTAB_TABLES_IMAGE_H

#include "tools/lib/base/error.h"
#include "tools/lib/tables/layout.h"

#include <stdbool.h>

struct pmutab__unpacked;

/* { tables } alone reads everything but packed strings. */
struct pmutab__image {
	const struct pmutab_tables *tables;
	struct pmutab__unpacked *unpacked; /* lasts as long as the process */
};

struct pmutab__record {
	uint64_t field[RECORD_MAX_FIELDS];
};

struct pmutab__list {
	const unsigned char *entries;
	uint32_t count, width;
};

/* Checks @tables, and makes sure that no string can fail to be read. There is nothing to close. */
int pmutab__image_open(struct pmutab__image *image, const struct pmutab_tables *tables,
		       struct pmutab_error *error);

/* The only way to a string. */
const char *pmutab__string(const struct pmutab__image *image, uint32_t reference);

/* For records of no fixed length: where one starts, and the next number of it. */
const unsigned char *pmutab__numbers(const struct pmutab__image *image, uint32_t offset);
uint64_t pmutab__next_number(const unsigned char **cursor);

struct pmutab__record pmutab__record(const struct pmutab__image *image, uint32_t offset,
				     unsigned int fields);
struct pmutab__list pmutab__list(const struct pmutab__image *image, uint32_t offset);
uint32_t pmutab__list_get(const struct pmutab__list *list, uint32_t index);

/* The entries of an index that are called @name in any case, or all if @name is NULL. */
struct pmutab__list pmutab__index_find(const struct pmutab__image *image, uint32_t index,
				       const char *name);

#endif
