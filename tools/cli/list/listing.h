/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What "pmutab list" has found, and its two ways of showing it. */
#ifndef PMUTAB_CLI_LIST_LISTING_H
#define PMUTAB_CLI_LIST_LISTING_H

#include <pmutab/metrics.h>

#include "tools/common/memory.h"

struct listed_event {
	struct pmutab_event event;
	bool from_kernel; /* its name, PMU and unit are then the listing's own copies */
};

struct listing {
	struct pmutab_catalog *catalog;
	bool is_for_machine; /* and not for a bare CPU id, whose PMUs nobody knows */
	bool in_full;

	ARRAY(struct listed_event) events; /* by topic, name and PMU */
	ARRAY(struct pmutab_metric) metrics; /* by name and PMU */
	struct string_list groups; /* those of the metrics, by name */
};

/* The metric as it would be counted here, or NULL with the reason in @error. */
struct pmutab_formula *listing_bind(const struct listing *listing,
				    const struct pmutab_metric *metric, struct pmutab_error *error);

/* Steps through "A;B": returns the length of the group at *@next, or 0 at the end. */
static inline size_t next_group(const char **next)
{
	*next += strspn(*next, "; ");
	return strcspn(*next, ";");
}

void listing_print_text(const struct listing *listing);
void listing_print_json(const struct listing *listing);

#endif
