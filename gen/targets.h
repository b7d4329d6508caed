/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The kinds of C file that the generator writes, and the choice among them. */
#ifndef PMUTAB_GEN_TARGETS_H
#define PMUTAB_GEN_TARGETS_H

#include "gen/emit/target.h"
#include "gen/release/survey.h"

/* The target that is no release of perf. It reads a tree as the newest release does. */
#define NATIVE_TARGET "native"

struct choice {
	const char *name; /* of the target */
	const struct target *target;
	const struct dialect *dialect;
	struct survey survey;
};

bool target_is_known(const char *name);

/*
 * Chooses for the tree in folder: the named target or, for NULL, that of the generator beside the
 * tree, or else the nearest. The caller decides what survey.doubts mean. Call pool_prepare() first.
 */
void target_choose(struct choice *choice, const char *name, const char *folder);

/* The release that the tree is known to be of, or taken for. NULL if that is in doubt. */
const char *target_release(const struct choice *choice, const char *named);

/* For a command that can go on in doubt: says so on standard error, if there is any. */
void target_warn(struct choice *choice);

/* Loads the request's tree, and takes the target's steps before emit(). */
void target_load(struct emit_request *request, const struct tree_request *wanted);

#endif
