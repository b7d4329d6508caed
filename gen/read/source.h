/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* An input file's text: UTF-8 without a byte order mark, however it was saved. */
#ifndef PMUTAB_GEN_READ_SOURCE_H
#define PMUTAB_GEN_READ_SOURCE_H

#include <stdbool.h>

#include "gen/read/diag.h"
#include "tools/common/memory.h"
#include "tools/lib/base/text.h"

#define SOURCE_LARGEST ((size_t)64 << 20)

/* This many zero bytes follow the text, so that it can be read by whole vectors. */
#define SOURCE_PADDING 128

/* Zeroed at first. One source can read file after file, and then reuses its memory. */
struct source {
	const char *path;
	const char *text;
	size_t size;
	const struct pmutab__mark *mark; /* that it was saved with */
	bool takes_digest; /* set this before reading a file that may be rewritten */
	uint64_t digest; /* of its bytes as they are on the disk */
	struct buffer memory;
};

/* Returns false after reporting why. Offsets in places count from text. */
bool source_read(struct source *source, const char *path, struct diags *diags);

/* The same, for bytes that did not come from a file. */
bool source_set(struct source *source, const char *path, const void *bytes, size_t size,
		struct diags *diags);

void source_free(struct source *source);

/* As its first line ends: "\r\n", "\r" or "\n". */
const char *source_line_end(const struct source *source);

static inline struct place source_place(const struct source *source, size_t offset)
{
	return place_at(source->path, offset);
}

#endif
