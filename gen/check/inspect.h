/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reads a tree and runs every rule on it. */
#ifndef PMUTAB_GEN_CHECK_INSPECT_H
#define PMUTAB_GEN_CHECK_INSPECT_H

#include "gen/analysis/pmus.h"

/*
 * Loads the tree, whose diags then hold all findings.
 * "test" and "common" get only the reader's errors, unless the request names them.
 */
void inspect_tree(struct tree *tree, const struct tree_request *request,
		  const struct pmu_facts *facts);

#endif
