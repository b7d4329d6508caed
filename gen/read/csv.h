/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The lines of a mapfile, split into fields. */
#ifndef PMUTAB_GEN_READ_CSV_H
#define PMUTAB_GEN_READ_CSV_H

#include "gen/read/source.h"

#define CSV_KEPT_FIELDS 7

struct csv_field {
	const char *text; /* trimmed and unquoted, in the store */
	uint32_t offset;
};

struct csv_row {
	struct csv_field fields[CSV_KEPT_FIELDS];
	size_t field_count; /* may be more than are kept */
	uint32_t offset;
	bool first_line;
	char separator; /* a comma, or the semicolon or tab of a spreadsheet */
	const char *fault; /* why the line cannot be split, or NULL */
};

/* Finds the next line from *offset that is neither blank nor a comment. */
bool csv_next(const struct source *source, size_t *offset, struct csv_row *row);

#endif
