// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * glibc copies what a count or '+' repeats, so nested ones multiply. It then walks every path that
 * reads no text, and copies those that follow an anchor: that takes exponential time where such
 * paths loop or fork. With a back-reference, matching does too. So a pattern is measured first.
 */
#include "tools/lib/cpuid/cpuid.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define MAX_LENGTH 1024
#define MAX_DEPTH 16
#define MAX_COUNT 255 /* all that POSIX promises */
#define MAX_SIZE 2048
#define MAX_OPTIONAL 256
#define MAX_ANCHORS 64
#define MAX_KNOTS 6
#define UNBOUNDED ULONG_MAX

#define TEXT(number) #number
#define LIMIT(name) "the limit of " TEXT(name)

/* A part of a pattern. A knot is an anchor, or a second way to match nothing. */
struct part {
	/* With its repeats written out. */
	unsigned int size, optional, anchors;
	/* The most knots on a path that reads no text: from its start, to its end, and across. */
	unsigned int leading, trailing, across;
	bool may_be_empty;
};

struct reader {
	const char *next;
	const char *problem, *place;
};

static const struct part nothing = { .may_be_empty = true }, one_byte = { .size = 1 };
static const struct part anchor = {
	.size = 1, .anchors = 1, .leading = 1, .trailing = 1, .across = 1, .may_be_empty = true
};

/* Blames the byte that was read last, and ends the reading. */
static struct part refuse(struct reader *reader, const char *problem)
{
	if (!reader->problem) {
		reader->problem = problem;
		reader->place = reader->next;
	}
	reader->next = "";
	return nothing;
}

static struct part checked(struct reader *reader, struct part part, unsigned int knots)
{
	if (part.size > MAX_SIZE)
		return refuse(reader, "its repeats multiply to over " LIMIT(MAX_SIZE) " items");
	if (part.optional > MAX_OPTIONAL)
		return refuse(reader, "it has over " LIMIT(MAX_OPTIONAL) " choices");
	if (part.anchors > MAX_ANCHORS)
		return refuse(reader, "it has over " LIMIT(MAX_ANCHORS) " anchors");
	if (knots > MAX_KNOTS)
		return refuse(reader,
			      "it has over " LIMIT(MAX_KNOTS) " anchors or empty choices in a row");
	return part;
}

static struct part sum(struct part a, struct part b)
{
	return (struct part){ .size = a.size + b.size,
			      .optional = a.optional + b.optional,
			      .anchors = a.anchors + b.anchors };
}

static struct part sequence(struct reader *reader, struct part a, struct part b)
{
	struct part both = sum(a, b);

	both.leading = MAX(a.leading, a.may_be_empty ? a.across + b.leading : 0);
	both.trailing = MAX(b.trailing, b.may_be_empty ? a.trailing + b.across : 0);
	both.may_be_empty = a.may_be_empty && b.may_be_empty;
	both.across = both.may_be_empty ? a.across + b.across : 0;
	return checked(reader, both, a.trailing + b.leading);
}

static struct part choice(struct reader *reader, struct part a, struct part b)
{
	struct part either = sum(a, b);

	either.optional++;
	either.may_be_empty = a.may_be_empty || b.may_be_empty;
	either.across = MAX(a.across, b.across) + (a.may_be_empty && b.may_be_empty);
	either.leading = MAX(MAX(a.leading, b.leading), either.across);
	either.trailing = MAX(MAX(a.trailing, b.trailing), either.across);
	return checked(reader, either, either.across);
}

static struct part repeat(struct reader *reader, struct part part, unsigned long least,
			  unsigned long most)
{
	struct part all = nothing;

	if (part.may_be_empty && most > 1)
		return refuse(reader, "it repeats what can match nothing");
	if (most == UNBOUNDED)
		part = checked(reader, part, part.trailing + part.leading);
	/* What is repeated no times is still compiled once. */
	most = most == UNBOUNDED ? least + 1 : MAX(most, 1);
	for (unsigned long i = 0; i < most && !reader->problem; i++)
		all = sequence(reader, all, i < least ? part : choice(reader, part, nothing));
	return all;
}

static unsigned long read_count(struct reader *reader, unsigned long if_absent)
{
	size_t digits = strspn(reader->next, "0123456789");
	unsigned long count = digits ? strtoul(reader->next, NULL, 10) : if_absent;

	reader->next += digits;
	if (!digits || count <= MAX_COUNT)
		return count;
	refuse(reader, "a count is over " LIMIT(MAX_COUNT));
	return 0;
}

static struct part read_repeat(struct reader *reader, struct part part)
{
	char sign = *reader->next++;
	unsigned long least, most;

	if (sign != '{')
		return repeat(reader, part, sign == '+', sign == '?' ? 1 : UNBOUNDED);
	least = most = read_count(reader, 0);
	if (*reader->next == ',') {
		reader->next++;
		most = read_count(reader, UNBOUNDED);
	}
	/* glibc would read on, and takes "\," for a comma and "\0" for a digit. */
	if (*reader->next != '}')
		return refuse(reader, "'{' starts no count such as {2} or {1,3}");
	reader->next++;
	return repeat(reader, part, least, most);
}

static void skip_bracket(struct reader *reader)
{
	const char *at = reader->next + (*reader->next == '^');

	for (at += *at == ']'; *at && *at != ']'; at++) {
		if (at[0] == '[' && at[1] && strchr(":.=", at[1])) {
			const char *end = strstr(at + 2, (char[]){ at[1], ']', '\0' });

			at = end ? end + 1 : at;
		}
	}
	reader->next = at + !!*at;
}

static struct part read_escape(struct reader *reader)
{
	char byte = *reader->next;

	if (!byte)
		return one_byte;
	reader->next++;
	if (byte >= '1' && byte <= '9')
		return refuse(reader, "it has a back-reference");
	if (byte == 'b' || byte == 'B')
		return choice(reader, anchor, anchor);
	return strchr("<>`'", byte) ? anchor : one_byte;
}

static struct part read_choices(struct reader *reader, unsigned int depth);

static struct part read_atom(struct reader *reader, unsigned int depth)
{
	struct part group;

	switch (*reader->next++) {
	case '^':
	case '$':
		return anchor;
	case '\\':
		return read_escape(reader);
	case '[':
		skip_bracket(reader);
		return one_byte;
	case '(':
		if (depth == MAX_DEPTH)
			return refuse(reader, "its groups nest deeper than " LIMIT(MAX_DEPTH));
		group = read_choices(reader, depth + 1);
		group.size += 2;
		reader->next += *reader->next == ')';
		return group;
	default:
		return one_byte;
	}
}

/* Outside any group, ')' stands for itself. */
static struct part read_branch(struct reader *reader, unsigned int depth)
{
	struct part branch = nothing;

	while (*reader->next && *reader->next != '|' && (*reader->next != ')' || !depth)) {
		struct part item = read_atom(reader, depth);

		while (*reader->next && strchr("*+?{", *reader->next))
			item = read_repeat(reader, item);
		branch = sequence(reader, branch, item);
	}
	return branch;
}

static struct part read_choices(struct reader *reader, unsigned int depth)
{
	struct part all = read_branch(reader, depth);

	while (*reader->next == '|') {
		reader->next++;
		all = choice(reader, all, read_branch(reader, depth));
	}
	return all;
}

static bool is_tame(const char *pattern, struct pattern_fault *fault)
{
	struct reader reader = { .next = pattern };

	if (strnlen(pattern, MAX_LENGTH + 1) > MAX_LENGTH) {
		reader.next += MAX_LENGTH + 1;
		refuse(&reader, "it is longer than " LIMIT(MAX_LENGTH) " bytes");
	}
	read_choices(&reader, 0);
	if (reader.problem && fault)
		snprintf(fault->text, sizeof(fault->text), "%s, at byte %td", reader.problem,
			 reader.place - pattern);
	return !reader.problem;
}

bool pmutab__pattern_compile(regex_t *compiled, const char *pattern, int flags,
			     struct pattern_fault *fault)
{
	int error;

	if (!is_tame(pattern, fault))
		return false;
	error = regcomp(compiled, pattern, REG_EXTENDED | flags);
	if (error && fault) {
		regerror(error, compiled, fault->text, sizeof(fault->text));
		if (fault->text[0] >= 'A' && fault->text[0] <= 'Z')
			fault->text[0] += 'a' - 'A';
	}
	return !error;
}

bool pmutab__pattern_is_valid(const char *pattern, struct pattern_fault *fault)
{
	regex_t compiled;

	if (!pmutab__pattern_compile(&compiled, pattern, REG_NOSUB, fault))
		return false;
	regfree(&compiled);
	return true;
}
