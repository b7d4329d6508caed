// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/analysis/cpuids.h"

#include <stdio.h>

#include "gen/base/bytes.h"
#include "tools/lib/cpuid/cpuid.h"

#define DRAWS 4096
/* Families up to here are always tried, and higher ones where the pattern spells them out. */
#define USUAL_FAMILIES 32
#define LAST_FAMILY 270

struct search {
	const char *arch, *pattern;
	bool (*test)(const char *id, void *context);
	void *context;
	char id[CPUID_LONGEST + 1];
	size_t size; /* of an id that is being drawn */
	size_t literal; /* bytes at the pattern's start that every id must have */
	uint32_t random;
};

static bool matches(const struct search *search)
{
	return cpuid_matches(search->arch, search->pattern, search->id);
}

/* Returns the end of the bracket expression, escape, group or character at the start. */
static const char *after_atom(const char *at)
{
	if (*at == '[') {
		at += at[1] == '^' ? 2 : 1;
		for (at += !!*at; *at && *at != ']'; at++) {
			if (at[0] == ':' && at[1] == ']')
				at++;
		}
	} else if (*at == '(') {
		for (at++; *at && *at != ')';)
			at = after_atom(at);
	} else if (*at == '\\') {
		at++;
	}
	return at + !!*at;
}

static const char *branch_end(const char *at)
{
	while (*at && *at != '|' && *at != ')')
		at = after_atom(at);
	return at;
}

static bool could_grow_to_match(const struct search *search, size_t size)
{
	return !memcmp(search->id, search->pattern,
		       size < search->literal ? size : search->literal);
}

/* The id holds "Vendor-family-", in size bytes. */
static bool any_x86_model(struct search *search, size_t size)
{
	static const char digits[] = "0123456789ABCDEF";
	size_t dashes = 0;

	for (const char *at = search->pattern; *at; at++)
		dashes += *at == '-';
	for (unsigned int model = 0; model < 256; model++) {
		char *end = search->id + size;

		if (model > 15)
			*end++ = digits[model >> 4];
		*end++ = digits[model & 15];
		if (!could_grow_to_match(search, end - search->id))
			continue;
		for (unsigned int stepping = 0; stepping < 16; stepping++) {
			memcpy(end, (char[]){ '-', digits[stepping], '\0' }, 3);
			if (!matches(search) && dashes != 3)
				break;
			if (matches(search) && search->test(search->id, search->context))
				return true;
		}
	}
	return false;
}

static bool any_x86_family(struct search *search, const char *vendor, size_t vendor_size)
{
	memcpy(search->id, vendor, vendor_size);
	if (!could_grow_to_match(search, vendor_size))
		return false;
	for (unsigned int family = 0; family <= LAST_FAMILY; family++) {
		char *digits = search->id + vendor_size + 1;
		int count = snprintf(digits - 1, 8, "-%u", family) - 1;
		size_t size = vendor_size + count + 2;

		if (family >= USUAL_FAMILIES && !strstr(search->pattern, digits))
			continue;
		digits[count] = '-';
		if (could_grow_to_match(search, size) && any_x86_model(search, size))
			return true;
	}
	return false;
}

/* A vendor is a word of the pattern, or else a known one. */
static bool any_x86_id(struct search *search)
{
	static const char *const vendors[] = { "GenuineIntel", "AuthenticAMD", "HygonGenuine",
					       "CentaurHauls", "  Shanghai  " };
	const char *at = search->pattern;

	search->literal = pmutab__pattern_prefix(at);
	while (*at && *at != '-') {
		size_t size = strcspn(at, "-[](){}|.*+?^$\\");

		if (size && size < 64 && any_x86_family(search, at, size))
			return true;
		at = size ? at + size : *at == '[' ? after_atom(at) : at + 1;
	}
	for (size_t i = 0; i < ARRAY_SIZE(vendors); i++) {
		if (any_x86_family(search, vendors[i], strlen(vendors[i])))
			return true;
	}
	return false;
}

static unsigned int below(struct search *search, unsigned int limit)
{
	search->random = search->random * 1664525 + 1013904223;
	return (search->random >> 12) % limit;
}

/* perf prints hex digits in lower case here, so a bracket tries those first. */
static char draw_from_bracket(struct search *search, const char *at, const char *end)
{
	static const char usual[] = "0123456789abcdef";
	char bracket[64], text[2] = "";

	snprintf(bracket, sizeof(bracket), "%.*s", (int)(end - at), at);
	for (unsigned int attempt = 0, first = below(search, 16); attempt < 16 + 95; attempt++) {
		text[0] = attempt < 16 ? usual[(first + attempt) % 16] : (char)(' ' + attempt - 16);
		if (cpuid_matches(search->arch, bracket, text))
			break;
	}
	return text[0];
}

/* Reads the repeat at *at, if there is one, and picks a count that it allows. */
static unsigned int draw_count(struct search *search, const char **at)
{
	unsigned long least, most;
	char sign = **at, *end;

	if (!sign || !strchr("*+?{", sign))
		return 1;
	++*at;
	if (sign != '{')
		return (sign == '+') + below(search, sign == '?' ? 2 : 4);
	least = most = strtoul(*at, &end, 10);
	if (*end == ',')
		most = is_digit(*++end) ? strtoul(end, &end, 10) : least + 3;
	*at = end + !!*end;
	return least + (most > least ? below(search, most - least + 1) : 0);
}

static void draw(struct search *search, const char *at)
{
	unsigned int branches = 1;

	for (const char *end = branch_end(at); *end == '|'; end = branch_end(end + 1)) {
		if (!below(search, ++branches))
			at = end + 1;
	}
	while (*at && *at != '|' && *at != ')') {
		const char *atom = at, *end = at = after_atom(atom);
		unsigned int count = draw_count(search, &at);

		while (count-- && search->size < CPUID_LONGEST) {
			if (*atom == '(')
				draw(search, atom + 1);
			else if (*atom == '[')
				search->id[search->size++] = draw_from_bracket(search, atom, end);
			else if (*atom == '.')
				search->id[search->size++] = ",0123456789abcdef"[below(search, 17)];
			else if (*atom != '^' && *atom != '$')
				search->id[search->size++] = end[-1];
		}
	}
}

static bool any_drawn_id(struct search *search)
{
	for (int i = 0; i < DRAWS; i++) {
		search->size = 0;
		draw(search, search->pattern);
		search->id[search->size] = '\0';
		if (matches(search) && search->test(search->id, search->context))
			return true;
	}
	return false;
}

bool cpuids_any(const char *arch, const char *pattern, bool (*test)(const char *id, void *context),
		void *context)
{
	struct search search = {
		.arch = arch, .pattern = pattern, .test = test, .context = context
	};

	if (!strcmp(arch, "arm64"))
		return cpuid_matches(arch, pattern, pattern) && test(pattern, context);
	if (pattern_fault(pattern))
		return false;
	return strcmp(arch, "x86") ? any_drawn_id(&search) : any_x86_id(&search);
}

const char *cpuid_in_full(const char *kind, const char *id)
{
	size_t dashes = 0;

	for (const char *at = id; *at; at++)
		dashes += *at == '-';
	return dashes == 2 && !strcmp(kind, "x86") ? store_printf("%s-0", id) : id;
}

bool row_is_kept(const struct map_row *row)
{
	return row->model->tables->events.count || row->model->tables->metrics.count;
}

const struct map_row *row_for_cpuid(const struct tree *tree, const char *arch, const char *id)
{
	array_for_each(row, &tree->map) {
		if ((!arch || !strcmp(row->arch, arch)) && row_is_kept(row) &&
		    cpuid_matches(row->model->arch->kind, row->cpuid, id))
			return row;
	}
	return NULL;
}
