// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/analysis/patterns.h"

#include <search.h>

#include "gen/base/store.h"
#include "tools/common/memory.h"
#include "tools/lib/cpuid/cpuid.h"

/* Past this, all are dropped, so that a huge mapfile cannot fill the memory. */
#define MOST_KEPT 2048

struct compiled {
	char *pattern;
	bool valid;
	struct pattern_fault fault;
	regex_t regex;
};

static void *kept;
static size_t kept_count;

static int by_pattern(const void *a, const void *b)
{
	return strcmp(((const struct compiled *)a)->pattern, ((const struct compiled *)b)->pattern);
}

static void drop(void *item)
{
	struct compiled *compiled = item;

	if (compiled->valid)
		regfree(&compiled->regex);
	free(compiled->pattern);
	free(compiled);
}

static const struct compiled *compile(const char *pattern)
{
	struct compiled key, **found, *made;

	key.pattern = (char *)pattern;
	found = tfind(&key, &kept, by_pattern);
	if (found)
		return *found;
	if (++kept_count % MOST_KEPT == 0) {
		tdestroy(kept, drop);
		kept = NULL;
	}
	made = xcalloc(1, sizeof(*made));
	made->pattern = xstrdup(pattern);
	made->valid = pmutab__pattern_compile(&made->regex, pattern, 0, &made->fault);
	must_have(tsearch(made, &kept, by_pattern));
	return made;
}

const char *pattern_fault(const char *pattern)
{
	const struct compiled *compiled = compile(pattern);

	return compiled->valid ? NULL : store_printf("%s", compiled->fault.text);
}

bool cpuid_matches(const char *arch, const char *pattern, const char *id)
{
	const struct compiled *compiled = compile(pattern);

	return compiled->valid && pmutab__cpuid_match(arch, pattern, &compiled->regex, id);
}
