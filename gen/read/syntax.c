// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/read/syntax.h"

#include "gen/base/bytes.h"
#include "tools/lib/base/text.h"

static const char not_utf8[] = "this is not UTF-8; save the file as UTF-8";
static const char holds_nul[] = "\\u0000 cannot be part of a C string";
static const char no_comments[] = "JSON has no comments";
static const char wrong_quote[] = "JSON's only quotation mark is the straight double one, \"";

static const struct {
	const char *text, *message;
} mistakes[] = {
	{ "\\u0000", holds_nul },
	{ "/", no_comments },
	{ "#", no_comments },
	{ "`", "a Markdown fence is no part of JSON; remove its line" },
	{ "'", wrong_quote },
	{ "\xe2\x80\x9c", wrong_quote },
	{ "\xe2\x80\x9d", wrong_quote },
	{ "\xc2\xa0", "this is a no-break space; JSON needs a plain one" },
};

const char *syntax_mistake(const struct source *source, const char **at)
{
	const char *here = *at, *before = here;

	if (strspn(source->text, " \t\r\n") == source->size)
		return "the file is empty";
	if (!*here && here < source->text + source->size)
		return NUL_IN_TEXT;
	if (!pmutab__utf8_length(here))
		return not_utf8;
	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++) {
		if (!strncmp(here, mistakes[i].text, strlen(mistakes[i].text)))
			return mistakes[i].message;
	}
	while (before > source->text && is_space(before[-1]))
		before--;
	if ((*here != ']' && *here != '}') || before == source->text || before[-1] != ',')
		return NULL;
	*at = before - 1;
	return *here == ']' ? "JSON allows no comma before ']'" : "JSON allows no comma before '}'";
}

const char *syntax_explain(const struct source *source, const json_error_t *error, const char **at)
{
	const char *start = *at, *message = NULL;

	/* jansson stops after the token at fault, but before a byte that it cannot decode. */
	*at += error->position;
	if (json_error_code(error) == json_error_invalid_utf8)
		return not_utf8;
	while (*at > start && (*--*at & 0xc0) == 0x80)
		continue;
	if (json_error_code(error) == json_error_null_character ||
	    json_error_code(error) == json_error_null_byte_in_key)
		return holds_nul;
	if (json_error_code(error) == json_error_stack_overflow)
		return "values are nested deeper than the limit of 2048";
	/* Inside a string, no character is a mistake of those kinds. */
	if (!strstr(error->text, "near '\""))
		message = syntax_mistake(source, at);
	return message ?: diag_quote(error->text, strlen(error->text));
}

const char *syntax_find_nul(const char **at, size_t size)
{
	const char *nul = memchr(*at, '\0', size);

	if (!nul)
		return NULL;
	*at = nul;
	return NUL_IN_TEXT;
}
