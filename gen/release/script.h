/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* jevents.py or metric.py, parted into the tables that it holds and a digest of all the rest. */
#ifndef PMUTAB_GEN_RELEASE_SCRIPT_H
#define PMUTAB_GEN_RELEASE_SCRIPT_H

#include <stdint.h>

#include "gen/read/source.h"
#include "gen/release/lookups.h"

/* Far above any real table. A longer one counts as code. */
#define SCRIPT_MOST_ROWS 1000

struct script {
	/*
	 * Of the tokens outside the tables. Comments, docstrings, spacing, the width of indents,
	 * the kind of quotes and a comma that ends a list do not change it. It is never 0.
	 */
	uint64_t digest;
	/* A table that is not a plain literal is absent, and counts as code. */
	bool has[LOOKUP_COUNT];
	struct lookup lookups[LOOKUP_COUNT];
};

void script_read(struct script *script, const struct source *source);

#endif
