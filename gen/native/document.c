// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Typed access to a JSON document, with located errors. */
#include "gen/native/document.h"

#include <stdarg.h>
#include <stdio.h>

#include "gen/base/bytes.h"
#include "gen/read/syntax.h"

#define MOST_ERRORS 50

/* The text is valid JSON by now, so finding things in it takes no checks. */
static const char *skip_space(const char *at)
{
	while (is_space(*at))
		at++;
	return at;
}

static const char *skip_string(const char *at)
{
	for (at++; *at != '"'; at++)
		at += *at == '\\';
	return at + 1;
}

/* From the start of a member or item to the start of the next, or to the closing bracket. */
static const char *skip_element(const char *at)
{
	for (int depth = 0; depth || !strchr(",]}", *at);) {
		depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
		at = *at == '"' ? skip_string(at) : at + 1;
	}
	return skip_space(at + (*at == ','));
}

static bool key_is(const char *at, const char *key)
{
	json_t *name = json_loadb(at, skip_string(at) - at, JSON_DECODE_ANY, NULL);
	bool equal = name && !strcmp(json_string_value(name), key);

	json_decref(name);
	return equal;
}

/* Where a member's key or an item starts, else where the object that lacks it does. */
static const char *locate(const struct element *element)
{
	const char *parent, *at;

	if (!element->parent)
		return skip_space(element->document->source->text);
	parent = at = locate(element->parent);
	if (!element->parent->value)
		return parent;
	if (element->parent->key)
		at = skip_space(skip_space(skip_string(at)) + 1);
	at = skip_space(at + 1);
	for (size_t i = 0; *at != '}' && *at != ']'; i++, at = skip_element(at)) {
		if (element->key ? key_is(at, element->key) : i == element->index)
			return at;
	}
	return parent;
}

void element_error(const struct element *element, const char *format, ...)
{
	struct document *document = element->document;
	const struct element *named = element->key || !element->parent ? element : element->parent;
	const char *key = named->key ?: "the file";
	/* A key that is a node's number says little without its object's. */
	const char *map = is_digit(*key) && named->parent->key ? named->parent->key : "";
	char message[512];
	va_list arguments;

	if (document->errors++ >= MOST_ERRORS)
		return;
	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	diag_error(document->diags,
		   source_place(document->source, locate(element) - document->source->text),
		   TOPOLOGY_RULE, "%s%s%s%s %s", named == element ? "" : "an item of ", map,
		   *map ? "." : "", diag_quote(key, strlen(key)), message);
}

static json_t *unless_null(json_t *value)
{
	return json_is_null(value) ? NULL : value;
}

struct element element_root(struct document *document)
{
	return (struct element){ .document = document, .value = document->root };
}

struct element element_member(const struct element *object, const char *key)
{
	return (struct element){ object->document, unless_null(json_object_get(object->value, key)),
				 object, key, 0 };
}

struct element element_item(const struct element *array, size_t index)
{
	return (struct element){ array->document, unless_null(json_array_get(array->value, index)),
				 array, NULL, index };
}

static bool has_type(const struct element *element, json_type type, const char *what)
{
	if (element->value && json_typeof(element->value) != type)
		element_error(element, "must be %s", what);
	return element->value && json_typeof(element->value) == type;
}

bool element_is_object(const struct element *element)
{
	return has_type(element, JSON_OBJECT, "an object");
}

size_t element_length(const struct element *element)
{
	return has_type(element, JSON_ARRAY, "an array") ? json_array_size(element->value) : 0;
}

const char *element_string(const struct element *element, size_t longest)
{
	if (!has_type(element, JSON_STRING, "a string"))
		return NULL;
	if (json_string_length(element->value) <= longest)
		return json_string_value(element->value);
	element_error(element, "is longer than %zu bytes", longest);
	return NULL;
}

const char *element_name(const struct element *element, size_t longest)
{
	const char *name = element_string(element, longest), *at = name;

	while (at && (unsigned char)*at >= ' ' && *at != 0x7f)
		at++;
	if (!name)
		return NULL;
	if (!*name || *at)
		element_error(element, *at ? "has a control character in it" : "is empty");
	else if (*name == ' ' || at[-1] == ' ')
		element_error(element, "starts or ends with a space");
	else
		return name;
	return NULL;
}

uint32_t element_number(const struct element *element, uint32_t largest)
{
	double number = json_number_value(element->value);

	if (!element->value)
		return 0;
	if (json_is_number(element->value) && number >= 0 && number <= largest &&
	    number == (uint32_t)number)
		return (uint32_t)number;
	element_error(element, "must be a whole number from 0 to %u, without quotes", largest);
	return 0;
}

bool element_require(const struct element *element)
{
	if (!element->value)
		element_error(element, "is missing");
	return element->value;
}

void element_allow(const struct element *object, const char *keys)
{
	const char *key;
	json_t *value;

	json_object_foreach(object->value, key, value) {
		const char *known = keys;
		struct element member;

		while (*known && !bytes_are(known, strcspn(known, " "), key)) {
			known += strcspn(known, " ");
			known += *known == ' ';
		}
		member = element_member(object, key);
		if (!*known)
			element_error(&member, "is not a known key; here there are: %s", keys);
	}
}

bool document_open(struct document *document, const struct source *source, const char *version_key,
		   int newest, struct diags *diags)
{
	const char *at = source->text, *message;
	struct element root, version;
	json_error_t error;
	uint32_t number;

	*document = (struct document){ .source = source, .diags = diags };
	document->root = json_loadb(source->text, source->size, JSON_REJECT_DUPLICATES, &error);
	message = document->root ? syntax_find_nul(&at, source->size)
				 : syntax_explain(source, &error, &at);
	if (message) {
		diag_error(diags, source_place(source, at - source->text), "json-syntax", "%s",
			   message);
		return false;
	}
	root = element_root(document);
	if (!element_is_object(&root))
		return false;
	version = element_member(&root, version_key);
	number = element_require(&version) ? element_number(&version, UINT32_MAX) : 0;
	if (!document->errors && (!number || number > (uint32_t)newest))
		element_error(&version, "is %u, and this release reads up to version %d", number,
			      newest);
	return !document->errors;
}

void document_close(struct document *document)
{
	json_decref(document->root);
}
