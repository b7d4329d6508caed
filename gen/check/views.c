// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/check/views.h"

#include <stdarg.h>
#include <stdio.h>

#include "gen/read/escapes.h"

struct diag *complain_at(struct record_view *view, const struct member *member, const char *format,
			 ...)
{
	const char *subject = view->notes.spelling ? quoted(view->notes.spelling) : NULL;
	char complaint[1024];
	va_list arguments;
	struct diag *diag;

	va_start(arguments, format);
	vsnprintf(complaint, sizeof(complaint), format, arguments);
	va_end(arguments);
	diag = diag_error(view->converter->diags, place_at(view->file->path, member->key_offset),
			  view->rule, "%s%s%s", subject ? subject : "", subject ? ": " : "",
			  complaint);
	diag->subject = subject;
	diag->detail = diag_quote(member->key, member->key_size);
	return diag;
}

struct diag *readers_finding(const struct record_view *view, enum key key)
{
	for (struct diag *diag = view->first; diag; diag = diag->next) {
		if (diag->detail == keys[key].name && !strcmp(diag->rule, view->rule))
			return diag;
	}
	return NULL;
}

void diag_extend(struct diag *diag, const char *more)
{
	char *message = store_alloc(strlen(diag->message) + strlen(more) + 1);

	stpcpy(stpcpy(message, diag->message), more);
	diag->message = message;
}

void diag_repair(struct diag *diag, size_t offset, size_t size, const char *text)
{
	struct repair repair = { diag->repairs, offset, size, store_copy(text, strlen(text)) };

	diag->repairs = store_copy(&repair, sizeof(repair));
}

uint32_t written_offset(const struct written *written, size_t index)
{
	if (!written->quoted)
		return written->offset;
	return written->offset +
	       (*written->quoted ? escapes_source_index(written->quoted, index) : index + 1);
}

const struct entry_notes *notes_of(const struct tree *tree, const struct entry *entry)
{
	const struct file_content *content = tree->files.at[entry->file]->content;
	const struct file_notes *notes = content->notes;

	return &notes->entries[entry - content->entries];
}
