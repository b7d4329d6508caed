/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* An architecture's standard events and metrics, which ArchStdEvent refers to by name. */
#ifndef PMUTAB_GEN_MODEL_STANDARD_H
#define PMUTAB_GEN_MODEL_STANDARD_H

#include "gen/model/tree.h"

/* Indexes an entry of a standard file under its names, reporting a name that is taken. */
void standard_add(struct tree *tree, const struct entry *entry, struct diags *diags);

/* Finds a name in any case, or gives NULL. */
const struct entry *standard_find(const struct arch *arch, const char *name, size_t size);

/* Fills the record's empty fields from the standard one, whose encoding always counts. */
void standard_inherit(struct record *record, const struct record *standard);

#endif
