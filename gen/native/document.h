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
struct element {
	struct document *document;
	json_t *value; /* NULL if it is absent or null */
	const struct element *parent;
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

struct element element_root(struct document *document);
struct element element_member(const struct element *object, const char *key);
struct element element_item(const struct element *array, size_t index);

/* The message follows the element's name. After some dozens of errors, a document adds no more. */
__attribute__((format(printf, 2, 3))) void element_error(const struct element *element,
							 const char *format, ...);

/* These report a value of another type, and treat it as absent: false, NULL or 0. */
bool element_is_object(const struct element *element);
size_t element_length(const struct element *element);
const char *element_string(const struct element *element, size_t longest);
const char *element_name(const struct element *element,
			 size_t longest); /* not empty, and printable */
uint32_t element_number(const struct element *element, uint32_t largest);

/* Reports a value that is absent. */
bool element_require(const struct element *element);

/* Reports each member that is not among keys, which are separated by spaces. */
void element_allow(const struct element *object, const char *keys);

#endif
