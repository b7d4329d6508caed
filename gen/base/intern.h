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

/* What the bytes are. */
enum intern_kind {
	INTERN_TEXT,
	INTERN_RECORD, /* a struct of ids */
	INTERN_ROW, /* bytes as a generated file holds them */
	INTERN_KEY, /* of a dictionary; see dict.h */
};

struct interned {
	uint32_t size;
	uint32_t position; /* where the value is in the tables that are being written; 0 at first */
	char bytes[]; /* with a NUL after them */
};

/* Sizes the index for that much more input. No worker may be running. */
void intern_expect(uint64_t input_bytes);

/* Forgets every value, and empties the store. */
void intern_reset(void);

intern_id intern(unsigned int kind, const void *bytes, size_t size);

/* As intern(), but gives 0 for a value that is not there yet. */
intern_id intern_find(unsigned int kind, const void *bytes, size_t size);

/*
 * A look-up mostly waits for memory, twice. Values that are queued and then interned together do
 * their waiting at the same time. Zeroed, a queue is empty.
 */
struct intern_queue {
	struct intern_request {
		const char *bytes;
		intern_id *id;
		uint32_t size, kind, tag;
	} requests[128];
	size_t count, copied;
	char copies[8192];
};

/* Sets every id that is due. */
void intern_flush(struct intern_queue *queue);

/* Sets *id now or by the next flush. The bytes must last until then. */
static inline void intern_later(struct intern_queue *queue, unsigned int kind, const void *bytes,
				size_t size, intern_id *id)
{
	queue->requests[queue->count++] = (struct intern_request){ bytes, id, size, kind, 0 };
	if (queue->count == sizeof(queue->requests) / sizeof(queue->requests[0]))
		intern_flush(queue);
}

/* The same for text, of which a copy is kept if it is not lasting. */
static inline void intern_text_later(struct intern_queue *queue, const char *text, size_t size,
				     bool lasting, intern_id *id)
{
	*id = 0;
	if (!size)
		return;
	if (!lasting && size > sizeof(queue->copies) - queue->copied) {
		*id = intern(INTERN_TEXT, text, size);
		return;
	}
	if (!lasting) {
		text = memcpy(queue->copies + queue->copied, text, size);
		queue->copied += size;
	}
	intern_later(queue, INTERN_TEXT, text, size, id);
}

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

intern_id intern_lower(const char *text, size_t size);

static inline const char *text_of(intern_id id)
{
	return store_base + id;
}

/* The reverse of text_of(). */
static inline intern_id id_of(const char *text)
{
	return text - store_base;
}

static inline size_t text_size(intern_id id)
{
	return interned(id)->size;
}

static inline intern_id lower_of(intern_id text)
{
	return intern_lower(text_of(text), text_size(text));
}

/* By unsigned byte, with none first. */
static inline int text_compare(intern_id a, intern_id b)
{
	return a == b ? 0 : strcmp(text_of(a), text_of(b));
}

/* For sorting and searching an array of ids. */
static inline int ids_by_text(const void *a, const void *b)
{
	return text_compare(*(const intern_id *)a, *(const intern_id *)b);
}

#endif
