/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A model's events and metrics as records of the native tables. */
#ifndef PMUTAB_GEN_NATIVE_MODELS_H
#define PMUTAB_GEN_NATIVE_MODELS_H

#include "gen/native/program.h"

/* Returns the model's record. A formula that does not compile is reported in the tree's diags. */
uint32_t native_model(struct compiler *compiler, struct tree *tree, const struct model *model);

/* Reports a pattern that the library could not use, where it first occurs. */
void native_check_pattern(struct tree *tree, intern_id pattern, struct place place,
			  const char *rule);

#endif
