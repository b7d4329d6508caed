/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Applying the repairs that findings carry. */
#ifndef PMUTAB_GEN_CHECK_FIX_H
#define PMUTAB_GEN_CHECK_FIX_H

#include "gen/check/findings.h"

/*
 * Rewrites the files in the folder, changing no byte outside a repair, and says on standard error
 * what was mended. Returns how many findings were; the tree must then be read again. It must have
 * been read with takes_digests. A file that cannot be rewritten adds to the refusals.
 */
size_t fix_findings(struct findings *findings, const struct tree *tree, const char *folder,
		    struct diags *refusals);

#endif
