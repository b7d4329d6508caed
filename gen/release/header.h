/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a pmu-events.h declares, part by part. */
#ifndef PMUTAB_GEN_RELEASE_HEADER_H
#define PMUTAB_GEN_RELEASE_HEADER_H

#include "gen/read/source.h"

/* A member of a struct, a constant of an enum, a function or a line for the preprocessor. */
struct header_part {
	const char *text; /* in the store; spelt as in the table of interface.c */
	struct place place;
};

struct header {
	const char *path;
	ARRAY(struct header_part) parts; /* the caller frees parts.at */
};

void header_read(struct header *header, const struct source *source);

#endif
