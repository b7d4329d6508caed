/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Building the records and text of tools/lib/tables/layout.h. Offsets depend only on the order
 * of the calls. The positions of interned rows hold them, so a process can have only one image.
 */
#ifndef PMUTAB_GEN_NATIVE_IMAGE_H
#define PMUTAB_GEN_NATIVE_IMAGE_H

#include "gen/emit/strings.h"
#include "tools/lib/tables/layout.h"

struct image {
	struct buffer records;
	struct strings text;
	struct buffer scratch;
};

/* A record and its name, on the way into an index. */
struct indexed {
	const char *name;
	uint32_t record;
	uint32_t order; /* decides among equal names */
};

void image_init(struct image *image, bool packed);
void image_free(struct image *image);

void number_add(struct buffer *bytes, uint64_t number);

/* Each returns what refers to the value, which is stored unless it is there already. */
uint32_t image_bytes(struct image *image, const void *bytes, size_t size);
uint32_t image_record(struct image *image, const uint64_t *fields, size_t count);
uint32_t image_list(struct image *image, const uint32_t *entries, size_t count);
uint32_t image_text(struct image *image, intern_id text);

/* A string that is never packed. */
uint32_t image_plain(struct image *image, const char *text, size_t size);

static inline uint32_t image_plain_string(struct image *image, const char *text)
{
	return text ? image_plain(image, text, strlen(text)) : 0;
}

/* Sorts the items. Their names must be the first fields of their records. */
uint32_t image_index(struct image *image, struct indexed *items, size_t count);

#endif
