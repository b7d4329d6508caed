// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Reading event text. Nothing here knows which events exist. */
#include "tools/lib/events/syntax.h"
#include "tools/lib/base/text.h"

#include <linux/hw_breakpoint.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define DIGITS "0123456789"
/* They choose how perf samples, reads or regroups, and change no count. */
#define IDLE_MODIFIERS "PSbX"

/* The first of @stops that is not between single quotes, or the end. */
static char *find_unquoted(const char *text, const char *stops)
{
	bool quoted = false;

	for (; *text && (quoted || !strchr(stops, *text)); text++)
		quoted ^= *text == '\'';
	return (char *)text;
}

/* A name becomes part of a path in sysfs. */
static bool is_name(const char *text)
{
	return *text && *text != '.' && !text[strcspn(text, BLANKS "/{}'=:")];
}

static int parse_value(struct pmutab__term *term, char *text, struct pmutab_error *error)
{
	bool is_hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
	size_t length = strlen(text);
	char *end;

	if (!length)
		return pmutab__fail(error, -EINVAL, "term '%s' has no value after its '='",
				    term->name);
	term->text = text;
	term->is_number = false;
	if (length > 1 && text[0] == '\'' && text[length - 1] == '\'') {
		text[length - 1] = '\0';
		term->text++;
	} else if (text[0] >= '0' && text[0] <= '9') {
		errno = 0;
		term->value = strtoull(text, &end, is_hex ? 16 : 10);
		term->is_number = !*end;
		if (term->is_number && errno)
			return pmutab__fail(error, -ERANGE, "%s=%s does not fit in 64 bits",
					    term->name, text);
	}
	return 0;
}

int pmutab__parse_terms(struct pmutab__terms *terms, const char *text, size_t length,
			struct pmutab_error *error)
{
	char *next = terms->storage;

	terms->count = 0;
	if (length >= sizeof(terms->storage))
		return pmutab__fail(error, -E2BIG, "terms have at most %d bytes",
				    MAX_EVENT_TEXT - 1);
	memcpy(next, text, length);
	next[length] = '\0';

	for (bool more = *pmutab__trim(next); more;) {
		char *end = find_unquoted(next, ","), *equals;
		struct pmutab__term *term = &terms->items[terms->count];
		int err;

		if (terms->count == MAX_TERMS)
			return pmutab__fail(error, -E2BIG, "an event has at most %d terms",
					    MAX_TERMS);
		more = *end;
		*end = '\0';
		equals = strchr(next, '=');
		if (equals)
			*equals = '\0';
		*term = (struct pmutab__term){ .name = pmutab__trim(next),
					       .value = 1,
					       .is_number = true };
		if (!is_name(term->name))
			return pmutab__fail(error, -EINVAL, "'%s' is not the name of a term",
					    term->name);
		err = equals ? parse_value(term, pmutab__trim(equals + 1), error) : 0;
		if (err)
			return err;
		terms->count++;
		next = end + 1;
	}
	return 0;
}

const struct pmutab__term *pmutab__find_term(const struct pmutab__terms *terms, const char *name)
{
	for (unsigned int i = 0; i < terms->count; i++) {
		if (!strcmp(terms->items[i].name, name))
			return &terms->items[i];
	}
	return NULL;
}

bool pmutab__term_is_for_reports(const struct pmutab__term *term)
{
	return !strcmp(term->name, "name") || !strcmp(term->name, "metric-id") ||
	       !strcmp(term->name, "percore");
}

/* Adds the letters of @text to @modifiers; false if one is not known. */
static bool parse_modifiers(struct pmutab__modifiers *modifiers, const char *text, size_t length)
{
	static const struct {
		char letter;
		unsigned char offset;
	} flags[] = {
		{ 'u', offsetof(struct pmutab__modifiers, user) },
		{ 'k', offsetof(struct pmutab__modifiers, kernel) },
		{ 'h', offsetof(struct pmutab__modifiers, hypervisor) },
		{ 'G', offsetof(struct pmutab__modifiers, guest) },
		{ 'H', offsetof(struct pmutab__modifiers, host) },
		{ 'I', offsetof(struct pmutab__modifiers, not_idle) },
		{ 'D', offsetof(struct pmutab__modifiers, pinned) },
		{ 'e', offsetof(struct pmutab__modifiers, exclusive) },
		{ 'W', offsetof(struct pmutab__modifiers, weak) },
		{ 'R', offsetof(struct pmutab__modifiers, latency) },
	};
	struct pmutab__modifiers parsed = *modifiers;

	for (size_t i = 0; i < length; i++) {
		size_t flag = 0;

		while (flag < sizeof(flags) / sizeof(*flags) && flags[flag].letter != text[i])
			flag++;
		if (flag < sizeof(flags) / sizeof(*flags))
			*((bool *)&parsed + flags[flag].offset) = true;
		else if (text[i] == 'p' ? ++parsed.precision > 3 : !strchr(IDLE_MODIFIERS, text[i]))
			return false;
	}
	*modifiers = parsed;
	return true;
}

static int take_modifiers(struct pmutab__modifiers *modifiers, const char *text, size_t length,
			  struct pmutab_error *error)
{
	if (parse_modifiers(modifiers, text, length))
		return 0;
	return pmutab__fail(error, -EINVAL, NOT_MODIFIERS, (int)length, text);
}

/* @rest follows the first '/'. */
static int parse_with_terms(struct pmutab__event_text *event, const char *rest,
			    struct pmutab_error *error)
{
	const char *end = find_unquoted(rest, "/");
	int err;

	if (!*end)
		return pmutab__fail(error, -EINVAL, "the terms of '%s' lack their closing '/'",
				    event->head);
	event->has_terms = true;
	err = pmutab__parse_terms(&event->terms, rest, end - rest, error);
	end += 1 + (end[1] == ':');
	return err ?: take_modifiers(&event->modifiers, end, strlen(end), error);
}

/* What follows a tracepoint or a breakpoint, from its ':' or '/' on. */
static int parse_ending(struct pmutab__event_text *event, char separator, const char *rest,
			struct pmutab_error *error)
{
	if (separator == '/')
		return parse_with_terms(event, rest, error);
	return separator ? take_modifiers(&event->modifiers, rest, strlen(rest), error) : 0;
}

static int parse_breakpoint(struct pmutab__event_text *event, char *rest,
			    struct pmutab_error *error)
{
	struct pmutab__breakpoint *point = &event->breakpoint;
	uint32_t access = 0;
	char *end;

	errno = 0;
	point->address = strtoull(rest, &end, strncmp(rest, "0x", 2) ? 10 : 16);
	point->length = *end == '/' && strspn(end + 1, DIGITS) ? strtoull(end + 1, &end, 0) : 0;
	if (*end == ':' && strspn(end + 1, "rwx")) {
		while (*++end && strchr("rwx", *end))
			access |= *end == 'r'	? HW_BREAKPOINT_R
				  : *end == 'w' ? HW_BREAKPOINT_W
						: HW_BREAKPOINT_X;
	}
	if (errno || !strspn(rest, DIGITS) || !strchr(":/", *end))
		return pmutab__fail(error, -EINVAL, "'mem:%s' is not " BREAKPOINT_FORM, rest);
	point->access = access ?: HW_BREAKPOINT_RW;
	return parse_ending(event, *end, end + 1, error);
}

/* @rest follows the first ':'. It is a tracepoint's name unless it reads as modifiers. */
static int parse_with_colon(struct pmutab__event_text *event, char *rest,
			    struct pmutab_error *error)
{
	char *end = rest + strcspn(rest, ":/"), separator = *end;

	if (!strcmp(event->head, "mem"))
		return parse_breakpoint(event, rest, error);
	if (!separator && parse_modifiers(&event->modifiers, rest, strlen(rest)))
		return 0;
	*end = '\0';
	event->tracepoint = rest;
	if (!is_name(rest))
		return pmutab__fail(error, -EINVAL, "'%s' is not the name of a tracepoint", rest);
	return parse_ending(event, separator, end + 1, error);
}

int pmutab__parse_event(struct pmutab__event_text *event, const char *text,
			struct pmutab_error *error)
{
	char *rest, separator;

	text += strspn(text, BLANKS);
	if (strlen(text) >= sizeof(event->head))
		return pmutab__fail(error, -E2BIG, "an event has at most %d bytes",
				    MAX_EVENT_TEXT - 1);
	memcpy(event->head, text, strlen(text) + 1);
	event->tracepoint = NULL;
	event->breakpoint.access = 0;
	event->has_terms = false;
	event->terms.count = 0;
	event->modifiers = (struct pmutab__modifiers){ 0 };

	rest = pmutab__trim(event->head) + strcspn(event->head, "/:");
	separator = *rest;
	*rest++ = '\0';
	if (!is_name(event->head) || (separator != '/' && strchr(event->head, ',')))
		return pmutab__fail(error, -EINVAL, "'%s' is not an event", text);
	if (separator == '/')
		return parse_with_terms(event, rest, error);
	return separator ? parse_with_colon(event, rest, error) : 0;
}

/* The first of @stops that is not among an event's terms, or the end. */
static const char *find_outside_terms(const char *text, const char *stops)
{
	for (; *text && !strchr(stops, *text); text++) {
		size_t address =
			strncmp(text, "mem:", 4) ? 0 : 4 + strspn(text + 4, DIGITS "xabcdefABCDEF");

		/* The '/' before a breakpoint's length opens no terms. */
		if (address && text[address] == '/' && strspn(text + address + 1, DIGITS))
			text += address;
		else if (*text == '/' && *find_unquoted(text + 1, "/"))
			text = find_unquoted(text + 1, "/");
	}
	return text;
}

static size_t trimmed_length(const char *start, const char *end)
{
	while (end > start && strchr(BLANKS, end[-1]))
		end--;
	return end - start;
}

static int open_group(struct pmutab__event_list *list, struct pmutab_error *error)
{
	const char *end = find_outside_terms(list->next + 1, "{}"), *after;

	if (*end != '}')
		return pmutab__fail(error, -EINVAL,
				    *end ? "groups do not nest: %s" : "a group lacks its '}': %s",
				    list->next);
	list->group_end = end;
	list->group = ++list->nr_groups;
	list->next += 1 + strspn(list->next + 1, BLANKS);
	after = end + 1 + (end[1] == ':');
	return take_modifiers(&list->group_modifiers, after,
			      trimmed_length(after, after + strcspn(after, ",")), error);
}

int pmutab__next_in_list(struct pmutab__event_list *list, struct pmutab_error *error)
{
	const char *end;
	size_t length;

	if (!list->next)
		return 0;
	list->next += strspn(list->next, BLANKS);
	if (!list->group_end) {
		int err;

		list->group = 0;
		list->group_modifiers = (struct pmutab__modifiers){ 0 };
		err = *list->next == '{' ? open_group(list, error) : 0;
		if (err)
			return err;
	}

	end = find_outside_terms(list->next, list->group_end ? ",}" : ",");
	length = trimmed_length(list->next, end);
	if (!length)
		return pmutab__fail(error, -EINVAL, "a list of events has an empty item");
	if (length >= sizeof(list->event))
		return pmutab__fail(error, -E2BIG, "an event has at most %d bytes",
				    MAX_EVENT_TEXT - 1);
	memcpy(list->event, list->next, length);
	list->event[length] = '\0';

	if (list->group_end && end == list->group_end) {
		list->group_end = NULL;
		end += strcspn(end, ",");
	}
	list->next = *end ? end + 1 : NULL;
	return 1;
}
