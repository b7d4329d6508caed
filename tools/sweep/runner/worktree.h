/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Lasting checkouts inside the sweep's own folder, one for each run at a time on a machine. */
#ifndef PMUTAB_SWEEP_RUNNER_WORKTREE_H
#define PMUTAB_SWEEP_RUNNER_WORKTREE_H

#include <stdbool.h>

struct worktree {
	char *folder; /* holds the lock, git's state and the tree */
	char *tree;
};

/*
 * Takes the first of the host's worktrees that is free. Its lock passes to every program started
 * from now on, and lasts until the last of them is gone. These return NULL, or a new message.
 */
char *worktree_claim(struct worktree *worktree, const char *work_folder, const char *host);
/* Ignored files stay unless "pristine", and unchanged files keep their times. */
char *worktree_check_out(const struct worktree *worktree, const char *repository,
			 const char *commit, bool pristine);
/* Replaces to/path by a copy of from/path. */
char *copy_path(const char *from, const char *to, const char *path);
void worktree_free(struct worktree *worktree);

/* Removes the worktrees that nobody is using, and returns how many. */
unsigned int worktrees_remove_idle(const char *work_folder);

#endif
