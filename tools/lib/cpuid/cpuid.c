// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Each architecture's rule for matching a CPU id. */
#include "tools/lib/cpuid/cpuid.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "tools/lib/cpuid/pattern.h"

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

bool pmutab__cpuid_match(const char *arch, const char *pattern, const char *id)
{
	size_t length = strlen(id);

	if (!strcmp(arch, "arm64"))
		return match_midr(pattern, id);
	if (!strcmp(arch, "x86") && has_stepping(pattern) != has_stepping(id)) {
		if (!has_stepping(id))
			return false;
		length = strrchr(id, '-') - id;
	}
	return pmutab__pattern_match_length(pattern, id) == (int)length;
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
