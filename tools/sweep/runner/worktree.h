/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The checkouts in which tasks run. They lie in the user's cache, far from the user's own. */
#ifndef PMUTAB_SWEEP_RUNNER_WORKTREE_H
#define PMUTAB_SWEEP_RUNNER_WORKTREE_H

#include <stdbool.h>

/* Where the commits come from. */
struct origin {
	const char *repository; /* the common git folder */
	const char *checkout; /* the top of the user's own, or "" */
	const char *store; /* the sweep's folder */
};

struct worktree {
	char *folder; /* holds the lock, git's state and the tree */
	char *tree;
	bool incremental; /* it is kept from run to run, with its ignored files */
	char *missing; /* why a submodule is not there, or NULL */
};

/* slots.c */

/*
 * Takes the first worktree of that kind that is free. Its lock passes to every program started from
 * now on, and lasts until the last of them is gone. Returns NULL, or a new message.
 */
char *worktree_claim(struct worktree *worktree, const struct origin *origin, const char *host,
		     bool incremental);
/* Removes it too, unless it is incremental. */
void worktree_release(struct worktree *worktree);
bool worktree_empty_out(const char *folder);
/*
 * Removes the idle worktrees that nobody is likely to want again and, with "all", every idle one of
 * this origin. Returns how many.
 */
unsigned int worktrees_prune(const struct origin *origin, bool all);

/* worktree.c. These return NULL, or a new message. */

char *worktree_check_out(struct worktree *worktree, const struct origin *origin,
			 const char *commit);
/* Makes the files of a tree that has its ".git" those of the commit, but for the ignored ones. */
char *tree_reset(const char *tree, const char *commit);
/* Makes a git folder that has the lender's objects, branches, tags and settings, and changes none.
 */
char *borrow_repository(const char *folder, const char *lender, const char *commit);
/* Replaces to/path by a copy of from/path. */
char *copy_path(const char *from, const char *to, const char *path);

/* submodules.c */

/* Checks out each submodule that can be had, and sets "missing" if one cannot. */
void worktree_add_submodules(struct worktree *worktree, const struct origin *origin);

/* Overrides the user's settings that would run hooks, leave files out, or touch shared state. */
#define GIT_IN(tree)                                                                            \
	"git", "-C", tree, "--git-dir=.git", "--work-tree=.", "-c", "core.hooksPath=/dev/null", \
		"-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c",          \
		"core.logAllRefUpdates=false", "-c", "submodule.recurse=false"

#endif
