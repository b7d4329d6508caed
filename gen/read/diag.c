// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/read/diag.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "gen/base/store.h"
#include "gen/os/paths.h"
#include "gen/os/rewrite.h"
#include "tools/common/text.h"

#define LONGEST_QUOTE 120

struct diag *diag_error(struct diags *diags, struct place place, const char *rule,
			const char *format, ...)
{
	struct diag *diag = store_alloc(sizeof(*diag));
	va_list arguments;

	va_start(arguments, format);
	*diag = (struct diag){ .place = place,
			       .rule = rule,
			       .message = store_vprintf(format, arguments) };
	va_end(arguments);
	diags_append(diags, &(struct diags){ diag, diag, 1 });
	return diag;
}

void diag_unreadable(struct diags *diags, const char *path, int error)
{
	const char *reason = strerror(error);
	struct diag *diag;

	if (error == ESPIPE)
		reason = "not a regular file";
	else if (error == ENOENT && path_is_dead_link(path))
		reason = "this link leads to no file";
	diag = diag_error(diags, place_at(path, NO_OFFSET), NULL, "cannot read: %s", reason);
	diag->trouble = error != ENOENT && error != ENOTDIR && error != EISDIR && error != ELOOP &&
			error != ESPIPE && error != ENAMETOOLONG;
}

void diag_unwritten(struct diags *diags, const struct rewrite_failure *failure)
{
	diag_error(diags, place_at(failure->name, NO_OFFSET), NULL, "not written: %s",
		   failure->reason)
		->trouble = failure->trouble;
}

const char *diag_quote(const char *text, size_t size)
{
	size_t shown = size < LONGEST_QUOTE ? size : LONGEST_QUOTE;
	struct buffer quote = { 0 };
	const char *copy;

	/* Cut between characters where there are any. */
	while (shown < size && shown < LONGEST_QUOTE + 3 && (text[shown] & 0xc0) == 0x80)
		shown++;
	add_visibly(&quote, text, shown);
	buffer_add_string(&quote, shown < size ? "..." : "");
	copy = store_copy(quote.data, quote.size);
	buffer_free(&quote);
	return copy;
}

void diags_append(struct diags *diags, const struct diags *more)
{
	if (!more->first)
		return;
	*(diags->last ? &diags->last->next : &diags->first) = more->first;
	diags->last = more->last;
	diags->count += more->count;
}

bool diags_have_trouble(const struct diags *diags)
{
	for (const struct diag *diag = diags->first; diag; diag = diag->next) {
		if (diag->trouble)
			return true;
	}
	return false;
}

void diags_add_copy(struct diags *diags, const struct diag *diag)
{
	struct diag *copy = store_copy(diag, sizeof(*diag));

	copy->next = NULL;
	diags_append(diags, &(struct diags){ copy, copy, 1 });
}
