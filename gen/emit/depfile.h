/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The make rules that say what an output depends on. */
#ifndef PMUTAB_GEN_EMIT_DEPFILE_H
#define PMUTAB_GEN_EMIT_DEPFILE_H

#include "gen/os/output.h"

/*
 * Folders are among the inputs, so that a new file rebuilds, and each input has an empty rule, so
 * that a deleted one does. Returns false if make cannot spell the target's name.
 */
bool depfile_write(struct output *output, const char *target, const char *const *inputs,
		   size_t count);

#endif
