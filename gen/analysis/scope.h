/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a path on the command line is: a tree, an architecture, a model, or a vendor's lists. */
#ifndef PMUTAB_GEN_ANALYSIS_SCOPE_H
#define PMUTAB_GEN_ANALYSIS_SCOPE_H

#include "gen/model/tree.h"

enum scope {
	SCOPE_TREE,
	SCOPE_ARCH, /* also one without a mapfile, whose request names no architecture */
	SCOPE_MODEL, /* or a vendor's models */
	SCOPE_LONE_MODEL, /* outside any tree */
};

/*
 * Sets the request's folder, arch and models, so that it reads what the folder holds. The first
 * fixed bytes of the path are no folder names ("HEAD:").
 */
enum scope scope_of(const char *path, size_t fixed, struct tree_request *request);

/* For SCOPE_TREE, which is also the answer in doubt: whether the folder really holds one. */
bool scope_holds_tree(const struct tree_request *request);

/* Whether the path names a file in place of a folder. */
bool path_is_file(const char *path);

/* The same, but says which folder to name. */
bool scope_refuses_file(const char *path);

/* As path_folder(), but it leaves the fixed bytes whole. */
const char *folder_of_file(const char *path, size_t fixed);

/* The name of the tree's folder for that kind of architecture, or NULL. */
const char *arch_of_kind(const char *tree, const char *kind);

/* Whether the user's word means that model: "x86/skylake", "arm/cortex-a53", "cortex-a53", "arm".
 */
bool model_is_named(const char *arch, const char *model, const char *word);

/* The part of the path below the folder, which it starts with. */
const char *path_below(const char *folder, const char *path);

/* Whether the path is the folder or lies below it, by their spelling alone. */
bool path_is_in(const char *path, const char *folder);

#endif
