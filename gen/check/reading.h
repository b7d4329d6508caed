/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The rules on records and files, which run while the tree is being read. */
#ifndef PMUTAB_GEN_CHECK_READING_H
#define PMUTAB_GEN_CHECK_READING_H

#include "gen/model/tree.h"

/* As tree_load(). Each file of a wanted architecture that could be opened has struct file_notes. */
void load_and_check(struct tree *tree, const struct tree_request *request);

static inline bool arch_is_wanted(const struct tree *tree, const struct arch *arch)
{
	return !arch->built_in || !strcmp(arch->name, tree->request.arch);
}

#endif
