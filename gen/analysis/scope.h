/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a folder on the command line is: a tree, an architecture in one, or a model. */
#ifndef PMUTAB_GEN_ANALYSIS_SCOPE_H
#define PMUTAB_GEN_ANALYSIS_SCOPE_H

#include "gen/model/tree.h"

enum scope {
	SCOPE_TREE,
	SCOPE_ARCH,
	SCOPE_MODEL, /* or a vendor's models */
	SCOPE_LONE_MODEL, /* outside any tree */
};

/*
 * Sets the request's folder, arch and models, so that it reads what the path holds. The first
 * fixed bytes of the path are no folder names ("HEAD:").
 */
enum scope scope_of(const char *path, size_t fixed, struct tree_request *request);

/* Whether the path names a file in place of a folder. If so, it says which folder to name. */
bool scope_refuses_file(const char *path);

/* The part of the path below the folder, which it starts with. */
const char *path_below(const char *folder, const char *path);

/* Whether the path is the folder or lies below it, by their spelling alone. */
bool path_is_in(const char *path, const char *folder);

#endif
