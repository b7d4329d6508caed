/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* How a file that is to be written stands to the files and folders that were read. */
#ifndef PMUTAB_GEN_MODEL_INPUTS_H
#define PMUTAB_GEN_MODEL_INPUTS_H

#include <time.h>

#include "gen/model/tree.h"

/* Whether the file or folder was read, under this name or any other. */
bool inputs_include(const struct tree *tree, const char *name);

/* Whether some run on the tree in the folder would read the file. It need not exist yet. */
bool belongs_to_tree(const char *folder, const char *name);

/* Whether an input has gone, or one but those excepted is newer than that. */
bool inputs_changed_since(const struct tree *tree, struct timespec then,
			  const struct string_list *excepted);

#endif
