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
static const char *locate(const struct spot *spot)
{
	const char *parent, *at;

	if (!spot->parent)
		return skip_space(spot->document->source->text);
	parent = at = locate(spot->parent);
	if (!spot->parent->value)
		return parent;
	if (spot->parent->key)
		at = skip_space(skip_space(skip_string(at)) + 1);
	at = skip_space(at + 1);
	for (size_t i = 0; *at != '}' && *at != ']'; i++, at = skip_element(at)) {
		if (spot->key ? key_is(at, spot->key) : i == spot->index)
			return at;
	}
	return parent;
}

void spot_error(const struct spot *spot, const char *format, ...)
{
	struct document *document = spot->document;
	const struct spot *named = spot->key || !spot->parent ? spot : spot->parent;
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
		   source_place(document->source, locate(spot) - document->source->text),
		   TOPOLOGY_RULE, "%s%s%s%s %s", named == spot ? "" : "an item of ", map,
		   *map ? "." : "", diag_quote(key, strlen(key)), message);
}

static json_t *unless_null(json_t *value)
{
	return json_is_null(value) ? NULL : value;
}

struct spot spot_root(struct document *document)
{
	return (struct spot){ .document = document, .value = document->root };
}

struct spot spot_member(const struct spot *object, const char *key)
{
	return (struct spot){ object->document, unless_null(json_object_get(object->value, key)),
			      object, key, 0 };
}

struct spot spot_item(const struct spot *array, size_t index)
{
	return (struct spot){ array->document, unless_null(json_array_get(array->value, index)),
			      array, NULL, index };
}

static bool has_type(const struct spot *spot, json_type type, const char *what)
{
	if (spot->value && json_typeof(spot->value) != type)
		spot_error(spot, "must be %s", what);
	return spot->value && json_typeof(spot->value) == type;
}

bool spot_is_object(const struct spot *spot)
{
	return has_type(spot, JSON_OBJECT, "an object");
}

size_t spot_length(const struct spot *spot)
{
	return has_type(spot, JSON_ARRAY, "an array") ? json_array_size(spot->value) : 0;
}

const char *spot_string(const struct spot *spot, size_t longest)
{
	if (!has_type(spot, JSON_STRING, "a string"))
		return NULL;
	if (json_string_length(spot->value) <= longest)
		return json_string_value(spot->value);
	spot_error(spot, "is longer than %zu bytes", longest);
	return NULL;
}

const char *spot_name(const struct spot *spot, size_t longest)
{
	const char *name = spot_string(spot, longest), *at = name;

	while (at && (unsigned char)*at >= ' ' && *at != 0x7f)
		at++;
	if (!name)
		return NULL;
	if (!*name || *at)
		spot_error(spot, *at ? "has a control character in it" : "is empty");
	else if (*name == ' ' || at[-1] == ' ')
		spot_error(spot, "starts or ends with a space");
	else
		return name;
	return NULL;
}

uint32_t spot_number(const struct spot *spot, uint32_t largest)
{
	double number = json_number_value(spot->value);

	if (!spot->value)
		return 0;
	if (json_is_number(spot->value) && number >= 0 && number <= largest &&
	    number == (uint32_t)number)
		return (uint32_t)number;
	spot_error(spot, "must be a whole number from 0 to %u, without quotes", largest);
	return 0;
}

bool spot_require(const struct spot *spot)
{
	if (!spot->value)
		spot_error(spot, "is missing");
	return spot->value;
}

void spot_allow(const struct spot *object, const char *keys)
{
	const char *key;
	json_t *value;

	json_object_foreach(object->value, key, value) {
		const char *known = keys;
		struct spot member;

		while (*known && !bytes_are(known, strcspn(known, " "), key)) {
			known += strcspn(known, " ");
			known += *known == ' ';
		}
		member = spot_member(object, key);
		if (!*known)
			spot_error(&member, "is not a known key; here there are: %s", keys);
	}
}

bool document_open(struct document *document, const struct source *source, const char *version_key,
		   int newest, struct diags *diags)
{
	const char *at = source->text, *message;
	struct spot root, version;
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
	root = spot_root(document);
	if (!spot_is_object(&root))
		return false;
	version = spot_member(&root, version_key);
	number = spot_require(&version) ? spot_number(&version, UINT32_MAX) : 0;
	if (!document->errors && (!number || number > (uint32_t)newest))
		spot_error(&version, "is %u, and this release reads up to version %d", number,
			   newest);
	return !document->errors;
}

void document_close(struct document *document)
{
	json_decref(document->root);
}
