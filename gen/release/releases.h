/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The releases of Linux whose perf we generate for. */
#ifndef PMUTAB_GEN_RELEASE_RELEASES_H
#define PMUTAB_GEN_RELEASE_RELEASES_H

#include "gen/release/lookups.h"
#include "gen/release/traits.h"

struct new_row {
	enum lookup_kind kind;
	const char *from, *to; /* from is NULL after the last */
};

/* A release is written as its difference from the row before it. */
struct release {
	const char *name; /* for --target; NULL after the last */
	uint64_t jevents, metric; /* the digests of the two scripts' code; 0 for no such script */
	trait_set gains, loses;
	const struct new_row *rows; /* that its lookups gain; may be NULL */
};

/* Oldest first. */
extern const struct release releases[];

const struct release *release_newest(void);

/* NULL for an unknown name. */
const struct release *release_named(const char *name);

trait_set release_traits(const struct release *release);

/* Sets all of them, from the store. */
void release_lookups(const struct release *release, struct lookup lookups[LOOKUP_COUNT]);

#endif
