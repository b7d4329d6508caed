// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A worktree here is what gitrepository-layout(5) describes: a HEAD and an index of its own, and a
 * "commondir" for the rest. It is not registered, so the user's repository is never written to, and
 * a kill at any moment leaves nothing there to prune.
 */
#include "tools/sweep/runner/worktree.h"

#include <errno.h>

#include "tools/common/process.h"
#include "tools/sweep/base/file.h"

char *tree_reset(const char *tree, const char *commit)
{
	return command_try(ARGV(GIT_IN(tree), "read-tree", "--reset", "-u", commit))
		       ?: command_try(ARGV(GIT_IN(tree), "clean", "-ffdq"));
}

static char *try_check_out(const struct worktree *worktree, const char *repository,
			   const char *commit)
{
	const char *folder = worktree->folder, *tree = worktree->tree;

	/* Whoever held git's lock is dead, since this worktree's own lock was free. */
	if (!remove_in(folder, "git/index.lock") || !remove_in(tree, ".git") ||
	    !write_line(folder, "git/commondir", repository) ||
	    !write_line(folder, "git/HEAD", commit) || !write_line(tree, ".git", "gitdir: ../git"))
		return xasprintf("cannot set up %s: %s", folder, strerror(errno));
	return tree_reset(tree, commit);
}

char *worktree_check_out(struct worktree *worktree, const struct origin *origin, const char *commit)
{
	char *error =
		worktree->incremental ? try_check_out(worktree, origin->repository, commit) : NULL;

	/* A task can leave its tree in any state at all. */
	if (error || !worktree->incremental) {
		free(error);
		if (!worktree_empty_out(worktree->folder))
			return xasprintf("cannot empty %s: %s", worktree->folder, strerror(errno));
		error = try_check_out(worktree, origin->repository, commit);
	}
	if (!error)
		worktree_add_submodules(worktree, origin);
	return error;
}

char *copy_path(const char *from, const char *to, const char *path)
{
	char *source = xasprintf("%s/%s", from, path), *target = xasprintf("%s/%s", to, path);
	char *error;

	/* The copies are newer than the sources, so make does not build them again. */
	if (remove_tree(target) && make_parent_folders(target))
		error = command_try(ARGV("cp", "-RP", source, target));
	else
		error = xasprintf("cannot make %s: %s", target, strerror(errno));
	free(source);
	free(target);
	return error;
}
