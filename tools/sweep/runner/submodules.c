// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Each submodule is a repository of its own that borrows its objects from a copy: the user's, or
 * else one that was cloned into the store. It cannot share the copy's configuration as a worktree
 * does, since "git submodule update" in a task would then point the user's copy at our tree.
 */
#include <errno.h>
#include <unistd.h>

#include "tools/common/process.h"
#include "tools/sweep/base/file.h"
#include "tools/sweep/repo/git.h"
#include "tools/sweep/runner/worktree.h"

#define GITLINK "160000 "
#define CLONES "%s/modules"

/* A repository that is checked out, and where the user has it. */
struct superproject {
	const char *tree;
	const char *copy; /* the git folder that it borrows from */
	const char *checkout; /* which need not exist */
};

struct submodule {
	const char *path, *commit;
	char *name; /* NULL if .gitmodules does not have it */
	char *tree, *checkout;
};

static char *find_name(const char *tree, const char *path)
{
	struct command git = { .argv = ARGV(GIT_IN(tree), "config", "-z", "-f", ".gitmodules",
					    "--get-regexp", "^submodule\\..*\\.path$") };
	size_t before = strlen("submodule."), after = strlen(".path");
	char *name = NULL;

	command_run(&git);
	for (char *key = git.output.data; !name && key < git.output.data + git.output.size;
	     key += strlen(key) + 1) {
		const char *end = strchr(key, '\n');

		if (end && !strcmp(end + 1, path))
			name = xstrndup(key + before, end - key - before - after);
	}
	command_free(&git);
	return name;
}

/* Its common git folder, if it has the commit. Its own work tree may be gone. */
static char *try_copy(const char *folder, const char *commit)
{
	char *peeled = xasprintf("%s^{commit}", commit), *copy = NULL;

	if (path_exists(folder))
		copy = command_answer(ARGV("git", "-C", "/", "--git-dir", folder, "--work-tree=/",
					   "rev-parse", "--git-common-dir", "--verify", "--quiet",
					   peeled));
	if (copy)
		copy[strlen(copy) - strlen(commit) - 1] = '\0';
	free(peeled);
	return copy;
}

static char *find_copy(const struct superproject *super, const struct submodule *submodule,
		       const char *store)
{
	char *clones = xasprintf(CLONES, store), *linked = xasprintf("%s/worktrees", super->copy),
	     *copy = NULL;
	struct string_list folders = { 0 }, worktrees = { 0 };

	strings_adopt(&folders, xasprintf("%s/.git", submodule->checkout));
	strings_add(&worktrees, super->copy);
	list_folder(linked, &worktrees);
	if (submodule->name)
		array_for_each(worktree, &worktrees)
			strings_adopt(&folders,
				      xasprintf("%s/modules/%s", *worktree, submodule->name));
	list_folder(clones, &folders);
	for (size_t i = 0; !copy && i < folders.count; i++)
		copy = try_copy(folders.at[i], submodule->commit);
	strings_free(&worktrees);
	strings_free(&folders);
	free(linked);
	free(clones);
	return copy;
}

/* Of two runners that keep the same clone at once, one is enough. */
static char *keep_clone(const char *clone, const char *store, const char *commit)
{
	char *draft = xasprintf(CLONES "-XXXXXX", store),
	     *kept = xasprintf(CLONES "/%s", store, commit), *error;

	if (make_parent_folders(kept) && mkdtemp(draft)) {
		char *content = xasprintf("%s/.", clone);

		error = command_try(ARGV("cp", "-RP", content, draft));
		if (error || rename(draft, kept))
			remove_tree(draft);
		free(content);
	} else {
		error = xasprintf("cannot make %s: %s", draft, strerror(errno));
	}
	free(kept);
	free(draft);
	return error;
}

/*
 * git knows the address and what the user allows. Without --init it writes no configuration. It
 * succeeds, and makes no clone, for a submodule that the user has turned off.
 */
static char *clone_into_store(const struct superproject *super, const struct submodule *submodule,
			      const char *store)
{
	char *clone, *error;

	if (!remove_tree(submodule->tree) || !make_folders(submodule->tree))
		return xstrdup(strerror(errno));
	error = command_try(ARGV(GIT_IN(super->tree), "--literal-pathspecs", "-c",
				 "submodule.active=.", "submodule", "--quiet", "update", "--",
				 submodule->path));
	clone = error ? NULL
		      : command_answer(
				ARGV(GIT_IN(submodule->tree), "rev-parse", "--absolute-git-dir"));
	if (clone) {
		error = keep_clone(clone, store, submodule->commit);
		remove_tree(submodule->tree);
		remove_tree(clone);
	}
	free(clone);
	return error;
}

static char *borrow(const struct submodule *submodule, const char *copy)
{
	char *folder = xasprintf("%s/.git", submodule->tree), *error;

	/* A task's "git submodule update" may have left a file there, which names another folder.
	 */
	unlink(folder);
	error = borrow_repository(folder, copy, submodule->commit);
	free(folder);
	return error ?: tree_reset(submodule->tree, submodule->commit);
}

static void add_all(struct worktree *worktree, const struct superproject *super, const char *store);

static void add_one(struct worktree *worktree, const struct superproject *super,
		    const struct submodule *submodule, const char *store)
{
	char *copy = find_copy(super, submodule, store), *error = NULL;

	if (!copy && submodule->name) {
		error = clone_into_store(super, submodule, store);
		copy = find_copy(super, submodule, store);
	}
	if (copy && !error)
		error = borrow(submodule, copy);
	if (copy && !error)
		add_all(worktree,
			&(struct superproject){ submodule->tree, copy, submodule->checkout },
			store);
	if (error && !worktree->missing)
		worktree->missing = xasprintf(
			"submodule '%s' cannot be checked out at %.12s; fetch it, or set submodule.%s.update to none (%s)",
			submodule->path, submodule->commit, submodule->name ?: submodule->path,
			error);
	free(error);
	free(copy);
}

/* git lists each file as "MODE ID STAGE\tPATH". */
static void add_all(struct worktree *worktree, const struct superproject *super, const char *store)
{
	struct command git = { .argv = ARGV(GIT_IN(super->tree), "ls-files", "--stage", "-z") };

	if (!command_run(&git) && !worktree->missing)
		worktree->missing = xasprintf("cannot list the submodules: %s", git.error);
	for (char *line = git.output.data, *next; line < git.output.data + git.output.size;
	     line = next) {
		struct submodule submodule;

		next = line + strlen(line) + 1;
		if (strncmp(line, GITLINK, strlen(GITLINK)))
			continue;
		line += strlen(GITLINK);
		submodule.commit = strsep(&line, " ");
		submodule.path = strchr(line, '\t') + 1;
		submodule.name = find_name(super->tree, submodule.path);
		submodule.tree = xasprintf("%s/%s", super->tree, submodule.path);
		submodule.checkout = xasprintf("%s/%s", super->checkout, submodule.path);
		add_one(worktree, super, &submodule, store);
		free(submodule.name);
		free(submodule.tree);
		free(submodule.checkout);
	}
	command_free(&git);
}

void worktree_add_submodules(struct worktree *worktree, const struct origin *origin)
{
	add_all(worktree,
		&(struct superproject){ worktree->tree, origin->repository,
					*origin->checkout ? origin->checkout : origin->repository },
		origin->store);
}
