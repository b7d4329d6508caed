/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Records keep neither positions nor spellings, so whoever needs those reads the object again. */
#ifndef PMUTAB_GEN_MODEL_REREAD_H
#define PMUTAB_GEN_MODEL_REREAD_H

#include "gen/model/tree.h"

/* Zeroed at first. It keeps the last file, so ask for one file's entries together. */
struct rereader {
	const struct file *file;
	struct source source;
	struct scanner scanner; /* with the object's members */
	struct diags ignored;
};

/* Reads the file, unless it is the last one. Returns false if it cannot be read any more. */
bool reread_file(struct rereader *rereader, const struct file *file);

/* There are no members if the file has changed meanwhile. */
void reread_entry(struct rereader *rereader, const struct tree *tree, const struct entry *entry);

void rereader_free(struct rereader *rereader);

#endif
