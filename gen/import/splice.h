/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Makes edits in the text of an event file. Other bytes stay, and new ones look like those around.
 */
#ifndef PMUTAB_GEN_IMPORT_SPLICE_H
#define PMUTAB_GEN_IMPORT_SPLICE_H

#include "gen/import/import.h"

/*
 * The edits are all of one file, and the source is the text that their entries were read from, or
 * an empty array. New events go in the order of their names, or else of their codes.
 */
void splice_edits(struct buffer *out, const struct source *source, const struct edit *edits,
		  size_t count, bool by_name);

#endif
