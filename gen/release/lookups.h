/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The tables by which jevents.py translates JSON values. They are data, and any tree may edit them.
 */
#ifndef PMUTAB_GEN_RELEASE_LOOKUPS_H
#define PMUTAB_GEN_RELEASE_LOOKUPS_H

#include <stddef.h>

enum lookup_kind {
	LOOKUP_TERMS, /* "UMask" to "umask=", in the order of the event string */
	LOOKUP_UNITS, /* "CBO" to "uncore_cbox" */
	LOOKUP_MSRS, /* "0x3f6", in lower-case hex, to "ldlat=" */
	LOOKUP_FIXED, /* an event's name to its whole event string */
	LOOKUP_AGGREGATIONS, /* "PerChip" to the digit of its constant */
	LOOKUP_CONSTRAINTS, /* "NO_GROUP_EVENTS" likewise */
	LOOKUP_COUNT
};

struct lookup_row {
	const char *from, *to;
	size_t from_size;
};

/* Zeroed, it is empty. The rows are in the store. */
struct lookup {
	struct lookup_row *rows;
	size_t count;
};

/* The texts must last. */
void lookup_append(struct lookup *lookup, const char *from, const char *to);

/* The last row for that text, as in a Python dictionary, or NULL. */
const struct lookup_row *lookup_find(const struct lookup *lookup, const char *from, size_t size);

/* How many rows of either are missing from the other. */
size_t lookup_distance(const struct lookup *a, const struct lookup *b);

#endif
