/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Finds a tree's architectures, models and files, and reads its mapfiles. */
#ifndef PMUTAB_GEN_MODEL_WALK_H
#define PMUTAB_GEN_MODEL_WALK_H

#include "gen/model/tree.h"

void tree_walk(struct tree *tree);

/* Whether a folder just below it, other than "sys", holds JSON. */
bool folder_has_models(const char *path);

/* The model of that path below the architecture, or NULL. */
const struct model *arch_find_model(const struct arch *arch, const char *name);

/* "test" and "common", which have no mapfile. */
bool arch_is_built_in(const char *arch);

#endif
