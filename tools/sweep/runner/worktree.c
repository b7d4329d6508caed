// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * While it is filled, a worktree is what gitrepository-layout(5) describes: a HEAD and an index of
 * its own, and a "commondir" for the rest. It is not registered, so a kill at any moment leaves
 * nothing to prune. For the task it then becomes a repository that only borrows from the user's, so
 * that "git stash pop" or "git config" there cannot reach what is the user's.
 */
#include "tools/sweep/runner/worktree.h"

#include <errno.h>

#include "tools/common/process.h"
#include "tools/sweep/base/file.h"
#include "tools/sweep/repo/git.h"

char *tree_reset(const char *tree, const char *commit)
{
	return command_try(ARGV(GIT_IN(tree), "read-tree", "--reset", "-u", commit))
		       ?: command_try(ARGV(GIT_IN(tree), "clean", "-ffdq"));
}

static bool write_config(const char *folder, const char *lender, bool is_sha256)
{
	struct buffer text = { 0 };
	bool written;

	buffer_add_string(&text, "[include]\n\tpath = \"");
	for (; *lender; lender++)
		buffer_printf(&text, "%s%c", strchr("\"\\\n", *lender) ? "\\" : "",
			      *lender == '\n' ? 'n' : *lender);
	buffer_printf(&text, "/config\"\n[core]\n\tbare = false\n\trepositoryformatversion = %d%s",
		      is_sha256, is_sha256 ? "\n[extensions]\n\tobjectformat = sha256" : "");
	written = write_line(folder, "config", text.data);
	free(text.data);
	return written;
}

char *borrow_repository(const char *folder, const char *lender, const char *commit)
{
	static const char *const former[] = { "commondir", "index.lock", "logs", "packed-refs",
					      "refs" };
	char *objects = xasprintf("%s/objects", lender), *shallow = xasprintf("%s/shallow", lender);
	char *names =
		command_answer(ARGV("git", "-C", "/", "--git-dir", lender, "--work-tree=/",
				    "for-each-ref", "--format=%(objectname) %(refname)",
				    "refs/heads", "refs/remotes", "refs/replace", "refs/tags"));
	char *refs = xasprintf("%s/refs", folder), *error = NULL;
	bool good = true;

	for (size_t i = 0; i < ARRAY_SIZE(former); i++)
		good &= remove_in(folder, former[i]);
	if (!good || !make_folders(refs) ||
	    !write_line(folder, "objects/info/alternates", objects) ||
	    !write_line(folder, "HEAD", commit) ||
	    !write_config(folder, lender, strlen(commit) == ID_TEXT_SIZE - 1) ||
	    (names && *names && !write_line(folder, "packed-refs", names)))
		error = xasprintf("cannot set up %s: %s", folder, strerror(errno));
	else if (path_exists(shallow))
		error = copy_path(lender, folder, "shallow");
	free(refs);
	free(names);
	free(shallow);
	free(objects);
	return error;
}

static char *try_check_out(const struct worktree *worktree, const char *repository,
			   const char *commit)
{
	const char *folder = worktree->folder, *tree = worktree->tree;

	/* Whoever held git's lock is dead, since this worktree's own lock was free. */
	if (!remove_in(folder, "git/index.lock") || !remove_in(tree, ".git") ||
	    !write_line(folder, "owner", repository) ||
	    !write_line(folder, "git/commondir", repository) ||
	    !write_line(folder, "git/HEAD", commit) || !write_line(tree, ".git", "gitdir: ../git"))
		return xasprintf("cannot set up %s: %s", folder, strerror(errno));
	return tree_reset(tree, commit);
}

char *worktree_check_out(struct worktree *worktree, const struct origin *origin, const char *commit)
{
	char *git, *error = worktree->incremental
				    ? try_check_out(worktree, origin->repository, commit)
				    : NULL;

	/* A task can leave its tree in any state at all. */
	if (error || !worktree->incremental) {
		free(error);
		if (!worktree_empty_out(worktree->folder))
			return xasprintf("cannot empty %s: %s", worktree->folder, strerror(errno));
		error = try_check_out(worktree, origin->repository, commit);
	}
	if (error)
		return error;
	worktree_add_submodules(worktree, origin);
	git = xasprintf("%s/git", worktree->folder);
	error = borrow_repository(git, origin->repository, commit);
	free(git);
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
