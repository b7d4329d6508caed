// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/read/scan.h"

#include <jansson.h>
#include <math.h>

#include "gen/base/bytes.h"
#include "gen/base/store.h"
#include "gen/read/escapes.h"
#include "gen/read/marks.h"
#include "gen/read/syntax.h"
#include "tools/lib/base/text.h"

/* Codes take all 64 bits, which jansson's integers do not have. */
#define JANSSON_FLAGS (JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL)

void scan_start(struct scanner *scanner, const struct source *source, enum scan_shape shape,
		struct diags *diags)
{
	/* The padding's zeros are marks, and end an unclosed string. */
	size_t size = (source->size / MARKS_BLOCK + 2) * MARKS_BLOCK;

	marks_find(source->text, size, (unsigned char *)buffer_room(&scanner->marks, size / 8));

	/* Decoding never lengthens a string, so this buffer does not move. */
	scanner->decoded.size = 0;
	buffer_room(&scanner->decoded, source->size + SOURCE_PADDING);

	scanner->source = source;
	scanner->diags = diags;
	scanner->shape = shape;
	scanner->at = source->text;
	scanner->begun = scanner->failed = false;
	scanner->within = WITHIN_NOTHING;
}

void scan_free(struct scanner *scanner)
{
	free(scanner->members.at);
	buffer_free(&scanner->marks);
	buffer_free(&scanner->decoded);
}

/* The functions that read something return its end, or the NULL of a failure. */
__attribute__((cold)) static const char *fail(struct scanner *scanner, const char *at,
					      const char *message)
{
	diag_error(scanner->diags, source_place(scanner->source, at - scanner->source->text),
		   "json-syntax", "%s", message);
	scanner->failed = true;
	return NULL;
}

__attribute__((cold)) static const char *fail_syntax(struct scanner *scanner, const char *at)
{
	const struct source *source = scanner->source;
	const char *message = syntax_mistake(source, &at), *stopped = source->text;
	json_error_t error;
	json_t *json;

	if (message)
		return fail(scanner, at, message);
	json = json_loadb(source->text, source->size, JANSSON_FLAGS, &error);
	message = json ? "invalid JSON" : syntax_explain(source, &error, &stopped);
	json_decref(json);
	return fail(scanner, at, message);
}

/* A value of the wrong kind gets the message, and what is no value at all a syntax error. */
__attribute__((cold)) static const char *fail_shape(struct scanner *scanner, const char *at,
						    const char *message)
{
	if (*at && strchr("[{\"-0123456789tfn", *at))
		return fail(scanner, at, message);
	return fail_syntax(scanner, at);
}

static inline const char *skip_space(const char *at)
{
	/* The usual gap is a new line and an indent of four or eight. */
	if (!memcmp(at, "\n    ", 5))
		at += memcmp(at + 5, "    ", 4) ? 5 : 9;
	while ((unsigned char)*at <= ' ' &&
	       (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
		at++;
	return at;
}

static inline const char *next_mark(const struct scanner *scanner, const char *text, const char *at)
{
	return text + marks_next((const unsigned char *)scanner->marks.data, at - text);
}

/* A string with marks inside. Between them the text is plain. */
static const char *decode_string(struct scanner *scanner, const char *at, const char **string,
				 uint32_t *size)
{
	char *start = scanner->decoded.data + scanner->decoded.size, *out = start;

	for (at++;;) {
		const char *mark = next_mark(scanner, scanner->source->text, at), *next = NULL;

		out = mempcpy(out, at, mark - at);
		if (*mark == '"') {
			*string = start;
			*size = out - start;
			scanner->decoded.size += *size;
			return mark + 1;
		}
		if (*mark == '\\') {
			next = escape_decode(mark, &out);
		} else if (*mark & 0x80 && pmutab__utf8_length(mark)) {
			next = mark + pmutab__utf8_length(mark);
			out = mempcpy(out, mark, next - mark);
		}
		if (!next)
			return fail_syntax(scanner, mark);
		at = next;
	}
}

/* at is the opening quote. */
static inline const char *read_string(struct scanner *scanner, const char *text, const char *at,
				      const char **string, uint32_t *size)
{
	const char *end = next_mark(scanner, text, at + 1);

	if (__builtin_expect(*end != '"', 0))
		return decode_string(scanner, at, string, size);
	*string = at + 1;
	*size = end - at - 1;
	return end + 1;
}

static const char *skip_digits(const char *at)
{
	if (!at || !is_digit(*at))
		return NULL;
	while (is_digit(*at))
		at++;
	return at;
}

static const char *number_end(const char *start)
{
	const char *at = start + (*start == '-');

	at = *at == '0' ? at + 1 : skip_digits(at);
	if (at && *at == '.')
		at = skip_digits(at + 1);
	if (at && (*at | 0x20) == 'e')
		at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
	return at && isfinite(strtod(start, NULL)) ? at : NULL;
}

static const char *nested_end(struct scanner *scanner, const char *at)
{
	const struct source *source = scanner->source;
	json_error_t error;
	json_t *json = json_loadb(at, source->text + source->size - at,
				  JANSSON_FLAGS | JSON_DISABLE_EOF_CHECK, &error);
	const char *message =
		json ? syntax_find_nul(&at, error.position) : syntax_explain(source, &error, &at);

	json_decref(json);
	return message ? fail(scanner, at, message) : at + error.position;
}

static const char *read_other_value(struct scanner *scanner, const char *at, struct member *member)
{
	static const char *const words[] = {
		[VALUE_TRUE] = "true", [VALUE_FALSE] = "false", [VALUE_NULL] = "null"
	};
	const char *end = NULL;

	if (*at == '[' || *at == '{') {
		member->type = VALUE_NESTED;
		end = nested_end(scanner, at);
		if (!end)
			return NULL;
	} else if (*at == '-' || is_digit(*at)) {
		member->type = VALUE_NUMBER;
		end = number_end(at);
	}
	for (enum value_type type = VALUE_TRUE; !end && type <= VALUE_NULL; type++) {
		member->type = type;
		if (!strncmp(at, words[type], strlen(words[type])))
			end = at + strlen(words[type]);
	}
	if (!end)
		return fail_syntax(scanner, at);
	member->value = at;
	member->value_size = end - at;
	return end;
}

/*
 * Reads members for as long as they are laid out as nearly all are: a plain string under a plain
 * key, on a line of its own, indented by eight. Returns the first that is not, or the object's
 * last.
 */
static const char *read_usual_members(struct scanner *scanner, const char *at)
{
	const unsigned char *marks = (const unsigned char *)scanner->marks.data;
	const char *text = scanner->source->text;
	size_t key = at - text, count = scanner->members.count;

	for (; count < scanner->members.capacity && text[key] == '"'; count++) {
		size_t key_end = marks_next(marks, key + 1), value = key_end + 3, end;

		if (memcmp(text + key_end, "\": \"", 4))
			break;
		end = marks_next(marks, value + 1);
		if (memcmp(text + end, "\",\n        \"", 12))
			break;
		scanner->members.at[count] = (struct member){ .key = text + key + 1,
							      .key_size = key_end - key - 1,
							      .key_offset = key,
							      .value = text + value + 1,
							      .value_size = end - value - 1,
							      .value_offset = value,
							      .type = VALUE_STRING };
		key = end + 11;
	}
	scanner->members.count = count;
	return text + key;
}

static const char *read_object(struct scanner *scanner, const char *at)
{
	const char *text = scanner->source->text;

	scanner->members.count = 0;
	at = skip_space(at + 1);
	if (*at == '}')
		return at + 1;
	for (;;) {
		struct member *member;

		at = read_usual_members(scanner, at);
		member = array_push(&scanner->members);
		if (*at != '"')
			return fail_syntax(scanner, at);
		member->key_offset = at - text;
		at = read_string(scanner, text, at, &member->key, &member->key_size);
		if (!at)
			return NULL;

		at = skip_space(at);
		if (*at != ':')
			return fail_syntax(scanner, at);
		at = skip_space(at + 1);
		member->value_offset = at - text;
		member->type = VALUE_STRING;
		at = *at == '"'
			     ? read_string(scanner, text, at, &member->value, &member->value_size)
			     : read_other_value(scanner, at, member);
		if (!at)
			return NULL;

		at = skip_space(at);
		if (*at != ',')
			return *at == '}' ? at + 1 : fail_syntax(scanner, at);
		at = skip_space(at + 1);
	}
}

/* Always NULL: there is no further object. */
static const char *expect_end(struct scanner *scanner, const char *at)
{
	if (scanner->within == WITHIN_SOUND_TEXT)
		return NULL;
	at = skip_space(at);
	if (scanner->within == WITHIN_OBJECT) {
		if (*at != '}' && (*at != ',' || *skip_space(at + 1) == '}'))
			return fail_syntax(scanner, at);
		at = *at == '}' ? at + 1 : read_object(scanner, at);
		if (!at)
			return NULL;
		at = skip_space(at);
	}
	return at == scanner->source->text + scanner->source->size ? NULL
								   : fail_syntax(scanner, at);
}

/* Finds the brace that opens the next object. */
static const char *next_object(struct scanner *scanner, const char *at, bool first)
{
	if (scanner->shape == SCAN_ONE_OBJECT) {
		if (!first)
			return expect_end(scanner, at);
		return *at == '{' ? at
				  : fail_shape(scanner, at, "the file must hold one object, {...}");
	}

	if (first && *at != '[')
		return fail_shape(scanner, at, "the file must hold an array of objects, [{...}]");
	if (!first && *at != ',')
		return *at == ']' ? expect_end(scanner, at + 1) : fail_syntax(scanner, at);
	at = skip_space(at + 1);
	if (*at == ']')
		return first ? expect_end(scanner, at + 1) : fail_syntax(scanner, at);
	return *at == '{' ? at : fail_shape(scanner, at, "an entry must be an object, {...}");
}

bool scan_find(struct scanner *scanner)
{
	if (scanner->at)
		scanner->at = next_object(scanner, skip_space(scanner->at), !scanner->begun);
	scanner->begun = true;
	if (scanner->at)
		scanner->object_offset = scan_offset(scanner);
	return scanner->at;
}

bool scan_read(struct scanner *scanner)
{
	scanner->at = read_object(scanner, scanner->at);
	return scanner->at;
}

void scan_skip(struct scanner *scanner, size_t end)
{
	scanner->at = scanner->source->text + end;
}

bool scan_next(struct scanner *scanner)
{
	return scan_find(scanner) && scan_read(scanner);
}

/* Reads a key and its colon. */
static const char *read_key(struct scanner *scanner, const char *at, struct member *member)
{
	if (*at != '"')
		return fail_syntax(scanner, at);
	at = read_string(scanner, scanner->source->text, at, &member->key, &member->key_size);
	if (!at)
		return NULL;
	at = skip_space(at);
	return *at == ':' ? skip_space(at + 1) : fail_syntax(scanner, at);
}

static const char *find_member(struct scanner *scanner, const char *start, const char *key)
{
	const char *at = skip_space(start + 1);

	while (*at != '}') {
		struct member member;

		at = read_key(scanner, at, &member);
		if (!at)
			return NULL;
		if (bytes_are(member.key, member.key_size, key))
			return *at == '[' ? at
					  : fail_shape(scanner, at,
						       store_printf("%s must be an array", key));
		at = *at == '"' ? read_string(scanner, scanner->source->text, at, &member.value,
					      &member.value_size)
				: read_other_value(scanner, at, &member);
		if (!at)
			return NULL;
		at = skip_space(at);
		if (*at != ',' && *at != '}')
			return fail_syntax(scanner, at);
		at = skip_space(at + (*at == ','));
	}
	return fail(scanner, start, store_printf("the object has no %s", key));
}

bool scan_into_member(struct scanner *scanner, const char *key)
{
	const char *at = skip_space(scanner->at);

	scanner->within = WITHIN_OBJECT;
	scanner->at = *at == '{' ? find_member(scanner, at, key)
				 : fail_shape(scanner, at, "the file must hold one object, {...}");
	return scanner->at;
}

void scan_array_at(struct scanner *scanner, size_t offset)
{
	scanner->decoded.size = 0;
	scanner->shape = SCAN_ARRAY_OF_OBJECTS;
	scanner->within = WITHIN_SOUND_TEXT;
	scanner->at = scanner->source->text + offset;
	scanner->begun = false;
}

bool scan_object_at(struct scanner *scanner, size_t offset)
{
	scan_array_at(scanner, offset);
	scanner->shape = SCAN_ONE_OBJECT;
	return scan_next(scanner);
}

const struct member *scan_member(const struct scanner *scanner, const char *key)
{
	for (size_t i = scanner->members.count; i--;) {
		const struct member *member = &scanner->members.at[i];

		if (bytes_are(member->key, member->key_size, key))
			return member;
	}
	return NULL;
}

size_t member_end(const struct source *source, const struct member *member)
{
	if (member->type != VALUE_STRING)
		return member->value_offset + member->value_size;
	return member->value_offset + 1 +
	       escapes_source_index(source->text + member->value_offset, member->value_size);
}
