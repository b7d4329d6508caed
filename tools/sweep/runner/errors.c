// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Error lines. Small numbers are kept, since "test 3 failed" is not "test 4 failed". */
#include "tools/sweep/runner/errors.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "tools/common/memory.h"

/* Lists of words, each with a space on both sides. */
static const char error_words[] =
	" error errors fail fails failed failure failures failing fatal panic panicked abort aborted"
	" assert assertion exception segmentation segfault undefined broke broken bug bad wrong"
	" mismatch differ differs invalid cannot missing expected unexpected ";
static const char counted_words[] = " error errors failed failing failure failures ";
static const char calm_openings[] = " ok pass passed passing skip skipped run running ";
static const char calm_labels[] = " warning note info debug ";
static const char before_chance_numbers[] =
	" line column pid tid process thread port seed job of jan feb mar apr may jun jul aug sep oct"
	" nov dec ";
static const char after_chance_numbers[] =
	" ns us ms s m h sec secs second seconds min mins minutes milliseconds kb kib mb mib passed"
	" passing skipped total files warning warnings jan feb mar apr may jun jul aug sep oct nov dec ";
static const char date_words[] =
	" mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov dec am pm ";

struct word {
	const char *at;
	size_t length;
};

static bool is_word_byte(char byte)
{
	return isalnum((unsigned char)byte) || byte == '_';
}

static struct word word_at(const char *at)
{
	struct word word = { at, 0 };

	while (is_word_byte(at[word.length]))
		word.length++;
	return word;
}

static bool is_among(struct word word, const char *list)
{
	char padded[32];

	if (!word.length || word.length > sizeof(padded) - 3)
		return false;
	padded[0] = padded[word.length + 1] = ' ';
	padded[word.length + 2] = '\0';
	for (size_t i = 0; i < word.length; i++)
		padded[i + 1] = tolower((unsigned char)word.at[i]);
	return strstr(list, padded);
}

static bool word_is(struct word word, const char *text)
{
	return word.length == strlen(text) && !strncasecmp(word.at, text, word.length);
}

static bool ends_with(struct word word, const char *suffix)
{
	size_t length = strlen(suffix);

	return word.length > length && !memcmp(word.at + word.length - length, suffix, length);
}

/* As "error" is in "error.o", "lib/error/x" and "-Wno-error". */
static bool is_in_a_name(const char *line, struct word word)
{
	const char *after = word.at + word.length;

	if (word.at > line && (word.at[-1] == '/' || word.at[-1] == '-'))
		return true;
	return *after == '/' || (*after == '.' && isalpha((unsigned char)after[1]));
}

bool is_error_line(const char *line)
{
	struct word previous = { line, 0 };

	/* A compiler's excerpt of the source, and the shell's trace. */
	if (line[strspn(line, " 0123456789")] == '|' || !strncmp(line, "+ ", 2))
		return false;
	for (const char *at = line; *at;) {
		struct word word = word_at(at);

		at += word.length ? word.length : 1;
		if (!word.length)
			continue;
		if ((!previous.length && is_among(word, calm_openings) &&
		     !strcasestr(at, "fail")) ||
		    (*at == ':' && is_among(word, calm_labels)))
			return false;
		if (word_is(word, "ok") && word_is(previous, "not"))
			return true;
		if ((is_among(word, error_words) || ends_with(word, "Error") ||
		     ends_with(word, "Exception")) &&
		    !word_is(previous, "0") && !is_in_a_name(line, word))
			return true;
		previous = word;
	}
	return false;
}

/* The length of an absolute path, temporary name, address, hash or date at a word's start, or 0. */
static size_t chance_name_length(const char *at)
{
	size_t length = word_at(at).length, hex = strspn(at, "0123456789abcdefABCDEF-");

	if ((*at == '/' && at[1] && at[1] != ' ') || !strncmp(at, "tmp.", 4))
		return strcspn(at, " \t:,;'\"`)]>");
	if (!strncmp(at, "0x", 2))
		return length >= 10 ? length : 0;
	if (hex == 36 && at[8] == '-')
		return hex; /* a UUID */
	if (length >= 7 && hex >= length && strcspn(at, "0123456789") < length)
		return length;
	return is_among(word_at(at), date_words) ? length : 0;
}

/* The length of a time, measurement, position or id at a word's start, or 0. */
static size_t chance_number_length(const char *line, const char *at, struct word previous)
{
	size_t digits = strspn(at, "0123456789"), length = digits;
	struct word next;

	if (!digits)
		return 0;
	while (at[length] && strchr(".,:/-Tm", at[length]) &&
	       isdigit((unsigned char)at[length + 1]))
		length += 1 + strspn(at + length + 1, "0123456789");
	next = word_at(at + length + (at[length] == ' '));
	if (is_among(next, after_chance_numbers))
		return next.at + next.length - at;
	if (length > digits || digits >= 5 || at[length] == '%' ||
	    (at > line && strchr(":[", at[-1])) || !strncmp(at + length, "==", 2) ||
	    is_among(previous, before_chance_numbers))
		return length + word_at(at + length).length;
	return 0;
}

/* Of a tally such as "12 passed, 1 failed, 3 slow", only the counts of errors are kept. */
static bool add_error_counts(struct buffer *essence, const char *line)
{
	bool opens_clause = true;

	for (const char *at = line; *at; at++) {
		size_t digits = opens_clause ? strspn(at, "0123456789") : 0;

		if (digits && at[digits] == ' ') {
			struct word word = word_at(at + digits + 1);

			if (is_among(word, counted_words) && word.at[word.length] != ':')
				buffer_add(essence, at, digits + 1 + word.length);
		}
		if (*at != ' ')
			opens_clause = strchr(",;:=.", *at) && at[1] == ' ';
	}
	return essence->size;
}

char *error_essence(const char *line)
{
	struct word previous = { line, 0 };
	struct buffer essence = { 0 };

	if (add_error_counts(&essence, line))
		return essence.data;
	for (const char *at = line + strspn(line, " \t"); *at;) {
		bool in_path = at > line && (is_word_byte(at[-1]) || at[-1] == '.') && *at == '/';
		size_t masked = in_path ? 0 : chance_number_length(line, at, previous);
		size_t blanks = strspn(at, " \t");
		struct word word = word_at(at);

		if (!masked && !in_path)
			masked = chance_name_length(at);
		if (blanks)
			buffer_add_string(&essence, at[blanks] ? " " : "");
		else if (masked)
			buffer_add_string(&essence, "#");
		else
			buffer_add(&essence, at, word.length ? word.length : 1);
		at += blanks ? blanks : masked ? masked : word.length ? word.length : 1;
		if (word.length)
			previous = word;
	}
	return buffer_take(&essence);
}
