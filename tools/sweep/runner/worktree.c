// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A worktree here is what gitrepository-layout(5) describes: a HEAD and an index of its own, and a
 * "commondir" for the rest. It is not registered, so the user's repository is never written to, and
 * a kill at any moment leaves nothing there to prune.
 */
#include "tools/sweep/runner/worktree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/process.h"
#include "tools/sweep/base/file.h"

/* The user's settings that would run hooks, leave files out, or touch shared state. */
#define GIT_IN(tree)                                                                              \
	"git", "-C", tree, "--git-dir=../git", "--work-tree=.", "-c", "core.hooksPath=/dev/null", \
		"-c", "core.sparseCheckout=false", "-c", "core.fsmonitor=false", "-c",            \
		"core.logAllRefUpdates=false", "-c", "submodule.recurse=false"

char *worktree_claim(struct worktree *worktree, const char *work_folder, const char *host)
{
	for (unsigned int slot = 1;; slot++) {
		char *folder = xasprintf("%s/%s-%u", work_folder, host, slot);
		char *path = xasprintf("%s/lock", folder), *error = NULL;
		int lock = make_folders(folder) ? lock_take(path) : -1;

		if (lock < 0 && errno != EWOULDBLOCK)
			error = xasprintf("cannot lock %s: %s", path, strerror(errno));
		free(path);
		if (lock >= 0) {
			fcntl(lock, F_SETFD, 0);
			*worktree = (struct worktree){ folder, xasprintf("%s/tree", folder) };
			return NULL;
		}
		free(folder);
		if (error)
			return error;
	}
}

static bool put_line(const char *folder, const char *name, const char *line)
{
	char *path = xasprintf("%s/%s", folder, name), *text = xasprintf("%s\n", line);
	bool good = make_parent_folders(path) && file_write(path, text, strlen(text));

	free(text);
	free(path);
	return good;
}

static bool remove_in(const char *folder, const char *name)
{
	char *path = xasprintf("%s/%s", folder, name);
	bool good = remove_tree(path);

	free(path);
	return good;
}

static char *try_check_out(const struct worktree *worktree, const char *repository,
			   const char *commit, bool pristine)
{
	const char *folder = worktree->folder, *tree = worktree->tree;
	char *error;

	/* Whoever held git's lock is dead, since this worktree's own lock was free. */
	if (!remove_in(folder, "git/index.lock") || !remove_in(tree, ".git") ||
	    !put_line(folder, "git/commondir", repository) ||
	    !put_line(folder, "git/HEAD", commit) || !put_line(tree, ".git", "gitdir: ../git"))
		return xasprintf("cannot set up %s: %s", folder, strerror(errno));
	error = command_try(ARGV(GIT_IN(tree), "read-tree", "--reset", "-u", commit));
	return error ? error
		     : command_try(ARGV(GIT_IN(tree), "clean", pristine ? "-ffdqx" : "-ffdq"));
}

static bool empty_out(const char *folder)
{
	return remove_in(folder, "git") && remove_in(folder, "tree");
}

char *worktree_check_out(const struct worktree *worktree, const char *repository,
			 const char *commit, bool pristine)
{
	char *error = try_check_out(worktree, repository, commit, pristine);

	/* A task can leave its tree in any state at all. */
	if (error && empty_out(worktree->folder)) {
		free(error);
		error = try_check_out(worktree, repository, commit, pristine);
	}
	return error;
}

char *copy_path(const char *from, const char *to, const char *path)
{
	char *source = xasprintf("%s/%s", from, path), *target = xasprintf("%s/%s", to, path);
	char *error;

	/* The copies are newer than the sources just checked out, so make does not build them
	 * again. */
	if (remove_tree(target) && make_parent_folders(target))
		error = command_try(ARGV("cp", "-RP", source, target));
	else
		error = xasprintf("cannot make %s: %s", target, strerror(errno));
	free(source);
	free(target);
	return error;
}

void worktree_free(struct worktree *worktree)
{
	free(worktree->folder);
	free(worktree->tree);
}

/* The lock file stays: removing it would let two runners each lock their own. */
static bool remove_if_idle(const char *folder)
{
	char *path = xasprintf("%s/lock", folder), *tree = xasprintf("%s/tree", folder);
	int lock = path_exists(tree) ? lock_take(path) : -1;
	bool removed = lock >= 0 && empty_out(folder);

	if (lock >= 0)
		close(lock);
	free(tree);
	free(path);
	return removed;
}

unsigned int worktrees_remove_idle(const char *work_folder)
{
	DIR *listing = opendir(work_folder);
	const struct dirent *entry;
	unsigned int removed = 0;

	if (!listing)
		return 0;
	while ((entry = readdir(listing))) {
		char *folder = xasprintf("%s/%s", work_folder, entry->d_name);

		removed += entry->d_name[0] != '.' && remove_if_idle(folder);
		free(folder);
	}
	closedir(listing);
	return removed;
}
