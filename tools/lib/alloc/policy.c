// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The policies, by name. */
#include <pmutab/alloc.h>

static const char *const names[] = {
	[PMUTAB_PACKED] = "packed",
	[PMUTAB_SPREAD] = "spread",
	[PMUTAB_BALANCED] = "balanced",
	[PMUTAB_CONTIGUOUS] = "contiguous",
};

const char *pmutab_policy_name(enum pmutab_policy policy)
{
	return (size_t)policy < sizeof(names) / sizeof(*names) ? names[policy] : NULL;
}
