// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * regcomp() on a map's fifty patterns takes longer than all else that the library does to start.
 * So a pattern is read once, left to right, while a word holds the set of places in the text that
 * it can have reached: bit N means "after N bytes".
 */
#include "tools/lib/cpuid/pattern.h"

#include <stdint.h>
#include <string.h>

#define MAX_TEXT 62
#define MAX_DEPTH 8
#define MAX_REPEAT 64

struct matcher {
	const char *next; /* in the pattern */
	const char *text;
	unsigned int length;
	bool declined;
};

static const struct {
	char name[12];
	char ranges[8];
} classes[] = {
	{ "[:digit:]", "09" }, { "[:xdigit:]", "09afAF" }, { "[:alpha:]", "azAZ" },
	{ "[:upper:]", "AZ" }, { "[:alnum:]", "09azAZ" },  { "[:lower:]", "az" },
};

static uint64_t decline(struct matcher *matcher)
{
	matcher->declined = true;
	matcher->next = "";
	return 0;
}

/* The places that are followed by a byte from @low to @high. */
static uint64_t before_range(const struct matcher *matcher, unsigned char low, unsigned char high)
{
	uint64_t places = 0;

	for (unsigned int i = 0; i < matcher->length; i++) {
		unsigned char byte = matcher->text[i];

		places |= (uint64_t)(byte >= low && byte <= high) << i;
	}
	return places;
}

static uint64_t before_class(struct matcher *matcher)
{
	for (size_t i = 0; i < sizeof(classes) / sizeof(*classes); i++) {
		size_t length = strlen(classes[i].name);
		uint64_t places = 0;

		if (strncmp(matcher->next, classes[i].name, length))
			continue;
		for (const char *range = classes[i].ranges; *range; range += 2)
			places |= before_range(matcher, range[0], range[1]);
		matcher->next += length;
		return places;
	}
	return decline(matcher);
}

static uint64_t before_bracket(struct matcher *matcher)
{
	bool negated = *matcher->next == '^';
	uint64_t places = 0;

	matcher->next += negated;
	do {
		const unsigned char *at = (const unsigned char *)matcher->next;

		if (!at[0] || at[0] == ']' || at[0] == '-' || at[0] > 127)
			return decline(matcher);
		if (at[0] == '[') {
			places |= before_class(matcher);
		} else if (at[1] != '-') {
			places |= before_range(matcher, at[0], at[0]);
			matcher->next++;
		} else if (at[2] >= at[0] && at[2] <= 127 && at[2] != '[' && at[2] != ']') {
			places |= before_range(matcher, at[0], at[2]);
			matcher->next += 3;
		} else {
			return decline(matcher);
		}
	} while (*matcher->next != ']');
	matcher->next++;
	return negated ? ~places & ((1ULL << matcher->length) - 1) : places;
}

static unsigned int read_count(struct matcher *matcher)
{
	const char *start = matcher->next;
	unsigned int count = 0;

	while (*matcher->next >= '0' && *matcher->next <= '9' && count <= MAX_REPEAT)
		count = count * 10 + (*matcher->next++ - '0');
	return matcher->next == start || count > MAX_REPEAT ? decline(matcher) : count;
}

/* Steps from @places over the bytes that @before marks, as often as the pattern says next. */
static uint64_t repeat(struct matcher *matcher, uint64_t places, uint64_t before)
{
	unsigned int least = 1, most = 1;
	char sign = *matcher->next;
	uint64_t reached = 0;

	if (sign == '*' || sign == '+' || sign == '?') {
		matcher->next++;
		least = sign == '+';
		most = sign == '?' ? 1 : MAX_REPEAT;
	} else if (sign == '{') {
		matcher->next++;
		least = most = read_count(matcher);
		if (*matcher->next == ',')
			most = *++matcher->next == '}' ? MAX_REPEAT : read_count(matcher);
		if (*matcher->next != '}' || least > most)
			return decline(matcher);
		matcher->next++;
	}
	for (unsigned int count = 0; places && count <= most; count++) {
		if (count >= least)
			reached |= places;
		places = (places & before) << 1;
	}
	return reached;
}

/* After a byte or two of a pattern, only one place is left to look at. */
static uint64_t follow_byte(struct matcher *matcher, uint64_t places, char byte)
{
	char sign = *matcher->next;
	uint64_t reached = 0;

	if (sign == '*' || sign == '+' || sign == '?' || sign == '{')
		return repeat(matcher, places, before_range(matcher, byte, byte));
	for (; places; places &= places - 1) {
		if (matcher->text[__builtin_ctzll(places)] == byte)
			reached |= (places & -places) << 1;
	}
	return reached;
}

static uint64_t follow_alternatives(struct matcher *matcher, uint64_t places, int depth);

static uint64_t follow_item(struct matcher *matcher, uint64_t places, int depth)
{
	unsigned char byte = *matcher->next++;

	switch (byte) {
	case '^':
		return places & 1;
	case '$':
		return places & 1ULL << matcher->length;
	case '(':
		places = follow_alternatives(matcher, places, depth + 1);
		if (*matcher->next != ')')
			return decline(matcher);
		matcher->next++;
		return places;
	case '.':
		return repeat(matcher, places, (1ULL << matcher->length) - 1);
	case '[':
		return repeat(matcher, places, before_bracket(matcher));
	case '\\':
		if (*matcher->next != '.')
			return decline(matcher);
		return follow_byte(matcher, places, *matcher->next++);
	case '*':
	case '+':
	case '?':
	case '{':
	case '}':
		return decline(matcher);
	default:
		return byte > 127 ? decline(matcher) : follow_byte(matcher, places, byte);
	}
}

/* A branch that has failed is only checked. The last plain byte stays, for a sign that follows. */
static void skip_plain(struct matcher *matcher)
{
	size_t plain = strcspn(matcher->next, "\\^$.[()|*+?{}");

	matcher->next += plain ? plain - 1 : 0;
}

static uint64_t follow_alternatives(struct matcher *matcher, uint64_t places, int depth)
{
	uint64_t reached = 0, branch = places;

	if (depth > MAX_DEPTH)
		return decline(matcher);
	while (*matcher->next && *matcher->next != ')') {
		if (*matcher->next == '|') {
			matcher->next++;
			reached |= branch;
			branch = places;
		} else {
			if (!branch)
				skip_plain(matcher);
			branch = follow_item(matcher, branch, depth);
		}
	}
	return reached | branch;
}

int pmutab__pattern_match_quickly(const char *pattern, const char *text)
{
	struct matcher matcher = { pattern, text, strnlen(text, MAX_TEXT + 1), false };
	uint64_t ends;

	if (matcher.length > MAX_TEXT || strchr(text, '\n') || before_range(&matcher, 128, 255))
		return PATTERN_DECLINED;
	ends = follow_alternatives(&matcher, (2ULL << matcher.length) - 1, 0);
	if (matcher.declined || *matcher.next)
		return PATTERN_DECLINED;

	for (unsigned int start = 0; ends && start <= matcher.length; start++) {
		uint64_t ends_from_start;

		matcher.next = pattern;
		ends_from_start = follow_alternatives(&matcher, 1ULL << start, 0);
		if (ends_from_start)
			return 63 - __builtin_clzll(ends_from_start) - start;
	}
	return PATTERN_NO_MATCH;
}

bool pmutab__pattern_is_valid(const char *pattern, struct pattern_fault *fault)
{
	regex_t compiled;

	if (pmutab__pattern_match_quickly(pattern, "") != PATTERN_DECLINED)
		return pmutab__pattern_is_tame(pattern, fault);
	if (!pmutab__pattern_compile(&compiled, pattern, REG_NOSUB, fault))
		return false;
	regfree(&compiled);
	return true;
}

int pmutab__pattern_match_length(const char *pattern, const char *text)
{
	int length = pmutab__pattern_match_quickly(pattern, text);
	regex_t compiled;
	regmatch_t match;

	if (length != PATTERN_DECLINED)
		return length;
	if (!pmutab__pattern_compile(&compiled, pattern, 0, NULL))
		return PATTERN_NO_MATCH;
	if (regexec(&compiled, text, 1, &match, 0))
		length = PATTERN_NO_MATCH;
	else
		length = match.rm_eo - match.rm_so;
	regfree(&compiled);
	return length;
}
