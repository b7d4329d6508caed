/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Applying the repairs that findings carry. */
#ifndef PMUTAB_GEN_CHECK_FIX_H
#define PMUTAB_GEN_CHECK_FIX_H

#include "gen/check/findings.h"

/*
 * Rewrites each file whole or not at all, changing no byte outside a repair, and says on standard
 * error what was mended. Returns how many findings were; the tree must then be read again.
 */
size_t fix_findings(struct findings *findings);

#endif
