/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The scanner's first pass, and the only vector code. It lists the offsets of the "marks": every
 * quote that opens or closes a JSON string and, inside strings, every byte that needs a closer
 * look: backslashes, control characters and non-ASCII.
 */
#ifndef PMUTAB_GEN_READ_MARKS_H
#define PMUTAB_GEN_READ_MARKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The text is read, and the list written, up to this many items past their ends. */
#define MARKS_SLACK 64

struct marker {
	const char *name;
	bool (*usable)(void); /* NULL if it always is */
	/* Zero bytes follow the text. Returns the number of marks, at most size + MARKS_SLACK. */
	size_t (*find)(const char *text, size_t size, uint32_t *marks);
};

/* This machine's kinds, quickest first. The last is the scalar one. */
extern const struct marker markers[];
extern const size_t marker_count;

const struct marker *marker_best(void);

#endif
