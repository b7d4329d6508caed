/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Half of the objects in Linux's x86 tree repeat an earlier model's, byte for byte. This
 * recognises them, so that they are neither parsed nor converted again.
 *
 * Objects are told apart by a 128-bit NH digest (Black et al., "UMAC", 1999) under a key that is
 * drawn anew for each run. Whatever two objects hold, the chance that they collide is at most
 * 2^-64. Keeping their bytes to compare would cost as much time as it saves.
 */
#ifndef PMUTAB_GEN_MODEL_REPEATS_H
#define PMUTAB_GEN_MODEL_REPEATS_H

#include "gen/model/tree.h"

/* What an object gave when it was first read. */
struct outcome {
	uint64_t digest[2];
	intern_id record; /* set last */
	uint16_t name_offset; /* from its opening brace */
	bool claimed;
	const void *notes; /* what inspect() returned */
};

/* Text from a '{' to the first '}' after it. It is an object, unless a brace was in a string. */
struct span {
	uint32_t start, end;
	uint64_t digest[2];
};

/* Zeroed at first. Each process has a copy, and all share the outcomes. */
struct repeats {
	struct outcome *outcomes;
	size_t slots;

	/* The next few spans of a source, and where the search for more goes on. */
	const struct source *source;
	uint64_t context;
	struct span ahead[32];
	size_t next, count, searched;
};

/* For one tree, before the workers fork. If no key can be drawn, nothing is recognised. */
void repeats_prepare(struct repeats *repeats, uint64_t input_bytes);

/* Only files with the same context share outcomes. */
void repeats_start(struct repeats *repeats, const struct source *source, uint64_t context);

/* The span that starts there, or NULL. It lasts until the next call, at a later offset. */
const struct span *repeats_find(struct repeats *repeats, size_t offset);

/* NULL if these bytes have not been read yet, or there was no room to remember them. */
const struct outcome *repeats_recall(const struct repeats *repeats, const struct span *span);

/* Only for a whole object that was read without error, and whose record depends on nothing else. */
void repeats_remember(struct repeats *repeats, const struct span *span, const struct entry *entry,
		      const void *notes);

#endif
