/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The strings of a generated file, each once, at offsets that depend only on the order in which
 * they are placed. Offset 0 is empty text, and stands for NULL. A text's position holds its offset,
 * so a process can have only one of these.
 */
#ifndef PMUTAB_GEN_EMIT_STRINGS_H
#define PMUTAB_GEN_EMIT_STRINGS_H

#include "gen/base/intern.h"
#include "gen/emit/literal.h"

struct strings {
	bool packed; /* offsets then leave gaps, so that no string straddles two blocks */
	uint32_t size; /* the next offset */
	bool begun; /* to be written */
	ARRAY(intern_id) placed; /* and not written yet */

	/*
	 * Set by strings_pack(): the blocks one after another, and where each starts and unpacks.
	 */
	struct buffer blocks;
	ARRAY(uint32_t) block_starts, block_sizes;
};

void strings_init(struct strings *strings, bool packed);
void strings_release(struct strings *strings);

uint32_t strings_place_new(struct strings *strings, intern_id text);

/* The text's offset. Texts that are used together should be placed together. */
static inline uint32_t strings_place(struct strings *strings, intern_id text)
{
	return interned(text)->position || !text ? interned(text)->position
						 : strings_place_new(strings, text);
}

/* Starts a new block, if the strings are packed: what follows is used at other times. */
void strings_part(struct strings *strings);

/* Compresses the placed strings, on the pool. Slots that a long string covers have size 0. */
void strings_pack(struct strings *strings);

/*
 * Adds to the literal the text that was placed since the last call or, if the strings are packed,
 * the blocks that strings_pack() has made.
 */
void strings_write(struct strings *strings, struct literal *literal);

#endif
