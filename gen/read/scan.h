/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The JSON reader for event files: an array of objects, or one object. It keeps positions, and
 * copies only the strings that hold an escape. jansson checks nested values and words syntax
 * errors.
 */
#ifndef PMUTAB_GEN_READ_SCAN_H
#define PMUTAB_GEN_READ_SCAN_H

#include "gen/read/source.h"

enum value_type {
	VALUE_STRING,
	VALUE_NUMBER,
	VALUE_TRUE,
	VALUE_FALSE,
	VALUE_NULL,
	VALUE_NESTED
};

/*
 * Keys and strings are decoded, and other values are as written. No NUL follows them, but 32
 * bytes can be read from the start of each. They last until the scanner starts on another source.
 */
struct member {
	const char *key, *value;
	uint32_t key_size, value_size;
	uint32_t key_offset, value_offset; /* of the first character, a quote included */
	enum value_type type;
};

enum scan_shape {
	SCAN_ARRAY_OF_OBJECTS,
	SCAN_ONE_OBJECT
};

/* Zeroed at first. One scanner can read source after source, and then reuses its memory. */
struct scanner {
	/* The object that scan_next() found, repeated keys included. */
	ARRAY(struct member) members;
	uint32_t object_offset;

	bool failed;

	const struct source *source;
	struct diags *diags;
	enum scan_shape shape;
	const char *at;
	bool begun;
	enum {
		WITHIN_NOTHING,
		WITHIN_OBJECT, /* whose other members are still to be read */
		WITHIN_SOUND_TEXT
	} within;
	struct buffer marks;
	struct buffer decoded;
};

void scan_start(struct scanner *scanner, const struct source *source, enum scan_shape shape,
		struct diags *diags);

/* Returns false at the end, or with failed set after reporting a syntax error. */
bool scan_next(struct scanner *scanner);

/*
 * scan_next() in two steps. The first finds the object's brace and sets object_offset. Then either
 * read its members, or skip to its end, if these very bytes are known to be an object.
 */
bool scan_find(struct scanner *scanner);
bool scan_read(struct scanner *scanner);
void scan_skip(struct scanner *scanner, size_t end);

/*
 * For a file that is one object with a long array in it, just after scan_start(): goes on to the
 * array under that key, whose objects scan_next() then finds. Returns false after reporting why
 * not.
 */
bool scan_into_member(struct scanner *scanner, const char *key);

/*
 * These start afresh at a value of a source that is known to be JSON. The first leaves it to
 * scan_next(), and the second reads it.
 */
void scan_array_at(struct scanner *scanner, size_t offset);
bool scan_object_at(struct scanner *scanner, size_t offset);

/* The object's last member of that key, or NULL. */
const struct member *scan_member(const struct scanner *scanner, const char *key);

/* The end of the object that was read last. */
static inline size_t scan_offset(const struct scanner *scanner)
{
	return scanner->at - scanner->source->text;
}

/* Where a member's value ends in the source. */
size_t member_end(const struct source *source, const struct member *member);

void scan_free(struct scanner *scanner);

#endif
