/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The kinds of C file that the generator writes, and the choice among them. */
#ifndef PMUTAB_GEN_TARGETS_H
#define PMUTAB_GEN_TARGETS_H

#include "gen/emit/target.h"

extern const struct target targets[];

/* Loads the request's tree, and takes the target's steps before emit(). */
void target_load(struct emit_request *request, const struct tree_request *wanted);

/* NULL for an unknown name. */
const struct target *target_named(const char *name);

/*
 * What "auto" means for the tree in folder. Sets *header to the pmu-events.h that decided it, or
 * to NULL. Returns NULL after reporting a header that fits no target.
 */
const struct target *target_detect(const char *folder, const char **header, struct diags *diags);

#endif
