/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The rules on records and files, which run while the tree is being read. */
#ifndef PMUTAB_GEN_CHECK_READING_H
#define PMUTAB_GEN_CHECK_READING_H

#include "gen/analysis/pmus.h"

/* As tree_load(). Each file of an inspected architecture that could be opened has struct
 * file_notes. */
void load_and_check(struct tree *tree, const struct tree_request *request,
		    const struct pmu_facts *facts);

#endif
