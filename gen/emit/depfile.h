/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The make rules that say what an output depends on. */
#ifndef PMUTAB_GEN_EMIT_DEPFILE_H
#define PMUTAB_GEN_EMIT_DEPFILE_H

#include "gen/model/tree.h"
#include "gen/os/output.h"

/* The last line of all tables. Those that a power cut has torn lack it, or hold NUL bytes. */
#define LAST_LINE "/* End of the tables. */"

/*
 * Folders are among the inputs, so that a new file rebuilds, and each input has an empty rule, so
 * that a deleted one does. Under make, torn tables rebuild too. Finishes the output, which must be
 * open, or abandons it if the file is right already. Returns false if make cannot spell the
 * target's name.
 */
bool depfile_write(struct output *output, const char *target, const struct tree *tree);

#endif
