// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Each architecture's rule for matching a CPU id. */
#include "tools/lib/cpuid/cpuid.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The variant above the revision, so that masked values compare as versions do. */
#define MIDR_VERSION 0x00f0000fULL

static bool read_midr(const char *text, uint64_t *midr)
{
	char *end;

	*midr = strtoull(text, &end, 16);
	return end != text && !*end;
}

static bool match_midr(const char *pattern, const char *id)
{
	uint64_t least, midr;

	return read_midr(id, &midr) && read_midr(pattern, &least) &&
	       !((least ^ midr) & ~MIDR_VERSION) && (midr & MIDR_VERSION) >= (least & MIDR_VERSION);
}

static bool has_stepping(const char *text)
{
	size_t dashes = 0;

	for (; *text; text++)
		dashes += *text == '-';
	return dashes == 3;
}

size_t pmutab__pattern_prefix(const char *pattern)
{
	size_t size = strcspn(pattern, "[().\\^$*+?{|");
	const char *bar = strchr(pattern, '|'), *close = strchr(pattern, ')');

	/* Choices are known to leave the start alone only where one group follows it, and holds
	 * all. */
	if (bar && (pattern[size] != '(' || !close || strchr(close, '|')))
		return 0;
	/* A repeat may leave out the byte before it. */
	return size && pattern[size] && strchr("*+?{", pattern[size]) ? size - 1 : size;
}

/*
 * Compiling all the patterns of a mapfile would take ten times as long as all else that the library
 * does to start. Most can be ruled out by their start, or for want of a byte that the text has.
 */
static bool cannot_match(const char *pattern, const char *text, size_t length)
{
	size_t prefix = pmutab__pattern_prefix(pattern);
	bool has_wildcard = strpbrk(pattern + prefix, ".-:^\\=");

	/* A match that is shorter than the text could also start later in it. */
	for (size_t start = 0; start + length <= strlen(text); start++) {
		if (!strncmp(text + start, pattern, prefix) &&
		    (has_wildcard || strspn(text + start, pattern) >= length))
			return false;
	}
	return true;
}

/* Whether the leftmost longest match has that length. */
static bool match_length(const char *pattern, const regex_t *compiled, const char *text,
			 size_t length)
{
	regmatch_t match;
	regex_t own;
	bool matches;

	if (compiled)
		return !regexec(compiled, text, 1, &match, 0) &&
		       (size_t)(match.rm_eo - match.rm_so) == length;
	if (cannot_match(pattern, text, length) || !pmutab__pattern_compile(&own, pattern, 0, NULL))
		return false;
	matches = match_length(pattern, &own, text, length);
	regfree(&own);
	return matches;
}

bool pmutab__pattern_match(const char *pattern, const char *text)
{
	return match_length(pattern, NULL, text, strlen(text));
}

bool pmutab__cpuid_match(const char *arch, const char *pattern, const regex_t *compiled,
			 const char *id)
{
	size_t length = strlen(id);

	if (!strcmp(arch, "arm64"))
		return match_midr(pattern, id);
	if (!strcmp(arch, "x86") && has_stepping(pattern) != has_stepping(id)) {
		if (!has_stepping(id))
			return false;
		length = strrchr(id, '-') - id;
	}
	return match_length(pattern, compiled, id, length);
}

const char *pmutab__cpuid_arch(const char *id)
{
	uint64_t midr;

	if (strncmp(id, "0x", 2))
		return strchr(id, '-') ? "x86" : "s390";
	if (!read_midr(id, &midr))
		return "riscv";
	return strlen(id) > strlen("0x12345678") || midr >> 24 ? "arm64" : "powerpc";
}
