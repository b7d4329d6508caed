/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Each distinct value once, in the store, for all workers together: equal bytes of one kind get
 * the same id. Ids differ from run to run, so they may be tested for equality but never ordered.
 */
#ifndef PMUTAB_GEN_BASE_INTERN_H
#define PMUTAB_GEN_BASE_INTERN_H

#include <stdint.h>
#include <string.h>

#include "gen/base/store.h"

/* An offset into the store. 0 is "none", and reads as empty text. */
typedef uint32_t intern_id;

/* The kind says what the bytes are, and who owns their note. */
enum intern_kind {
	INTERN_TEXT, /* note: the emitter's */
	INTERN_RECORD, /* note: the emitter's */
	INTERN_ROW, /* note: the emitter's */
	INTERN_STANDARD, /* note: the standard entry of that name */
	INTERN_SEEN, /* a member of a set, after an address that tells the sets apart; note: a count
		      */
	INTERN_FORMULA, /* plus the era; note: the printed form. Stays last. */
};

struct interned {
	intern_id next; /* in its bucket */
	uint32_t tag; /* the kind, under the hash's high bits */
	uint32_t size;
	uint32_t note; /* 0 at first */
	char bytes[]; /* with a NUL after them */
};

/* Sizes the index for that much more input. No worker may be running. */
void intern_expect(uint64_t input_bytes);

intern_id intern(unsigned int kind, const void *bytes, size_t size);

/* As intern(), but gives 0 for a value that is not there yet. */
intern_id intern_find(unsigned int kind, const void *bytes, size_t size);

static inline struct interned *interned(intern_id id)
{
	return (struct interned *)(store_base + id) - 1;
}

/* Empty text is "none". */
static inline intern_id intern_text(const char *text, size_t size)
{
	return size ? intern(INTERN_TEXT, text, size) : 0;
}

static inline intern_id intern_string(const char *string)
{
	return intern_text(string, strlen(string));
}

static inline const char *text_of(intern_id id)
{
	return store_base + id;
}

static inline size_t text_size(intern_id id)
{
	return interned(id)->size;
}

/* By unsigned byte, with none first. */
static inline int text_compare(intern_id a, intern_id b)
{
	return a == b ? 0 : strcmp(text_of(a), text_of(b));
}

#endif
