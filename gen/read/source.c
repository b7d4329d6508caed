// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/read/source.h"

#include <errno.h>

#include "gen/os/files.h"
#include "tools/common/memory.h"

static bool decode(struct source *source, struct diags *diags)
{
	struct buffer *memory = &source->memory;
	size_t start = 0;

	source->mark = pmutab__text_mark(buffer_string(memory), memory->size);
	if (source->mark->encoding) {
		size_t size;
		char *text = pmutab__text_decode(memory->data, memory->size, &size);

		if (!text && errno == EILSEQ) {
			diag_error(diags, place_at(source->path, 0), "json-syntax",
				   UNDECODABLE_TEXT);
			return false;
		}
		free(memory->data);
		*memory = (struct buffer){ must_have(text), size, size + 1 };
	} else {
		start = source->mark->size;
	}
	memset(buffer_room(memory, SOURCE_PADDING), 0, SOURCE_PADDING);
	source->text = memory->data + start;
	source->size = memory->size - start;
	return true;
}

bool source_read(struct source *source, const char *path, struct diags *diags)
{
	int error = file_read(path, SOURCE_LARGEST, &source->memory);

	source->path = path;
	if (error == EFBIG)
		diag_error(diags, place_at(path, 0), "json-syntax",
			   "the file is larger than the limit of %zu MiB", SOURCE_LARGEST >> 20);
	else if (error)
		diag_unreadable(diags, path, error);
	else if (source->takes_digest)
		source->digest = file_digest(&source->memory);
	return !error && decode(source, diags);
}

bool source_set(struct source *source, const char *path, const void *bytes, size_t size,
		struct diags *diags)
{
	source->path = path;
	source->memory.size = 0;
	buffer_add(&source->memory, bytes, size);
	return decode(source, diags);
}

void source_free(struct source *source)
{
	buffer_free(&source->memory);
}

const char *source_line_end(const struct source *source)
{
	const char *end = source->text + strcspn(source->text, "\r\n");

	if (*end != '\r')
		return "\n";
	return end[1] == '\n' ? "\r\n" : "\r";
}
