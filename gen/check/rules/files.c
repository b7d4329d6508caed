// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rules on a file's bytes: its syntax and its encoding. */
#include "gen/base/bytes.h"
#include "gen/check/rules.h"

/* The reader stops at the first, so mend all of the file's at once. */
void check_json_syntax(struct file_view *view)
{
	struct diag *diag = view->diags->last;
	const char *text = view->source->text, *end = text + view->source->size;
	char before = '\0';

	if (!diag || !diag->rule || strcmp(diag->rule, view->rule) ||
	    diag->place.offset == NO_OFFSET || text[diag->place.offset] != ',')
		return;
	for (const char *at = text; at < end; at++) {
		if (*at == '"') {
			for (at++; at < end && *at != '"'; at++)
				at += *at == '\\';
		} else if (*at == ',' && !strchr("[{,:", before)) {
			const char *next = at + 1 + strspn(at + 1, " \t\r\n");

			if (*next == ']' || *next == '}')
				diag_repair(diag, at - text, 1, "");
		}
		before = is_space(*at) ? before : *at;
	}
}

void check_file_encoding(struct file_view *view)
{
	const struct source *source = view->source;
	struct diag *diag;

	if (!source->mark->size)
		return;
	diag = diag_error(
		view->diags, source_place(source, 0), view->rule,
		"the file %s, which jevents.py cannot read; 'pmutab-gen fmt' saves it as plain UTF-8",
		source->mark->encoding ? store_printf("is in %s", source->mark->encoding)
				       : "starts with a byte order mark");
	diag->subject = strrchr(source->path, '/') + 1;
}

/* A byte order mark does no harm here, since it is in the line that jevents.py skips. */
void check_mapfile_encoding(struct arch_view *view)
{
	if (view->arch->mapfile.text && view->arch->mapfile.mark->encoding)
		diag_error(view->diags, source_place(&view->arch->mapfile, 0), view->rule,
			   "the file is in %s, which jevents.py cannot read; save it as UTF-8",
			   view->arch->mapfile.mark->encoding)
			->subject = "mapfile.csv";
}
