/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A nested JSON file that jansson has read. It keeps no positions, so a value remembers how it was
 * reached, and an error finds the place by going that way through the text.
 */
#ifndef PMUTAB_GEN_NATIVE_DOCUMENT_H
#define PMUTAB_GEN_NATIVE_DOCUMENT_H

#include <jansson.h>

#include "gen/read/source.h"

/* The rule of "check" for whatever is wrong in such a file, beyond its syntax. */
#define TOPOLOGY_RULE "topology-file"

struct document {
	const struct source *source;
	struct diags *diags;
	json_t *root;
	size_t errors;
};

/* It points to its parent, which must outlast it. */
struct spot {
	struct document *document;
	json_t *value; /* NULL if it is absent or null */
	const struct spot *parent;
	const char *key; /* NULL for an item of an array */
	size_t index;
};

/*
 * Reads an object whose member version_key is at most newest. Returns false after reporting why
 * not. Close the document in either case.
 */
bool document_open(struct document *document, const struct source *source, const char *version_key,
		   int newest, struct diags *diags);
void document_close(struct document *document);

struct spot spot_root(struct document *document);
struct spot spot_member(const struct spot *object, const char *key);
struct spot spot_item(const struct spot *array, size_t index);

/* The message follows the spot's name. After some dozens of errors, a document adds no more. */
__attribute__((format(printf, 2, 3))) void spot_error(const struct spot *spot, const char *format,
						      ...);

/* These report a value of another type, and treat it as absent: false, NULL or 0. */
bool spot_is_object(const struct spot *spot);
size_t spot_length(const struct spot *spot);
const char *spot_string(const struct spot *spot, size_t longest);
const char *spot_name(const struct spot *spot, size_t longest); /* not empty, and printable */
uint32_t spot_number(const struct spot *spot, uint32_t largest);

/* Reports a value that is absent. */
bool spot_require(const struct spot *spot);

/* Reports each member that is not among keys, which are separated by spaces. */
void spot_allow(const struct spot *object, const char *keys);

#endif
