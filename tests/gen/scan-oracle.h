/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Holds the scanner to jansson on any bytes, for the property test and the fuzzer. */
#ifndef PMUTAB_TESTS_GEN_SCAN_ORACLE_H
#define PMUTAB_TESTS_GEN_SCAN_ORACLE_H

#include <jansson.h>

#include "gen/read/scan.h"

#define ORACLE_FLAGS (JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL)

static inline json_t *scanned_value(const struct member *member)
{
	if (member->type == VALUE_STRING)
		return json_stringn(member->value, member->value_size);
	return json_loadb(member->value, member->value_size, ORACLE_FLAGS, NULL);
}

/* What the scanner reads, as jansson would hold it, or NULL if it refuses. */
static inline json_t *scanned_array(const struct source *source, struct diags *diags)
{
	struct scanner scanner = { 0 };
	json_t *array = json_array();

	scan_start(&scanner, source, SCAN_ARRAY_OF_OBJECTS, diags);
	while (scan_next(&scanner)) {
		json_t *object = json_object();

		for (size_t i = 0; i < scanner.members.count; i++) {
			const struct member *member = &scanner.members.at[i];
			char *key = strndup(member->key, member->key_size);

			json_object_set_new(object, key, scanned_value(member));
			free(key);
		}
		json_array_append_new(array, object);
	}
	if (scanner.failed) {
		json_decref(array);
		array = NULL;
	}
	scan_free(&scanner);
	return array;
}

/* Returns NULL, or how the two disagree. Counts the texts that were accepted. */
static inline const char *scan_disagreement(const void *bytes, size_t size, size_t *accepted)
{
	struct source source = { 0 };
	struct diags diags = { 0 };
	const char *verdict = NULL;
	json_t *theirs, *ours, *item;
	bool valid;
	size_t i;

	if (!source_set(&source, "text", bytes, size, &diags)) {
		source_free(&source);
		return NULL;
	}
	theirs = json_loadb(source.text, source.size, ORACLE_FLAGS, NULL);
	/* jansson passes over a NUL that follows a number or a word. */
	valid = json_is_array(theirs) && !memchr(source.text, 0, source.size);
	json_array_foreach(theirs, i, item)
		valid &= json_is_object(item);
	ours = scanned_array(&source, &diags);

	if (valid != !!ours)
		verdict = valid ? "refused valid JSON" : "accepted invalid JSON";
	else if (ours && !json_equal(ours, theirs))
		verdict = "read other values";
	else if (diags.count != !ours || (diags.first && diags.first->place.offset > source.size))
		verdict = "did not report exactly one error, within the text";
	*accepted += !!ours;
	json_decref(theirs);
	json_decref(ours);
	source_free(&source);
	return verdict;
}

#endif
