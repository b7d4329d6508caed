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
	intern_id record;
	uint32_t name_offset; /* from its opening brace */
	const void *memo; /* what inspect() returned */
};

/* Text from a '{' to the first '}' after it. It is an object, unless a brace was in a string. */
struct stretch {
	uint32_t start, end;
	intern_id digest;
};

/* Zeroed at first. One process reuses it from file to file. */
struct repeats {
	ARRAY(struct stretch) stretches;
	size_t next;
};

/* Draws the key, before the workers fork. Without one, nothing is recognised. */
void repeats_prepare(void);

/* Digests a file's stretches. Only files of the same topic and era share outcomes. */
void repeats_survey(struct repeats *repeats, const struct source *source, intern_id topic,
		    enum era era, struct intern_queue *queue);

/* The stretch that starts there, or NULL. Offsets must rise from call to call. */
const struct stretch *repeats_find(struct repeats *repeats, size_t offset);

/* NULL if these bytes have not been read yet. */
const struct outcome *stretch_outcome(const struct stretch *stretch);

/* Only for a whole object that was read without error, and whose record depends on nothing else. */
void stretch_remember(const struct stretch *stretch, const struct entry *entry, const void *memo);

#endif
