// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Where worktrees lie, who has which, and when they go. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/common/clock.h"
#include "tools/sweep/base/digest.h"
#include "tools/sweep/base/file.h"
#include "tools/sweep/runner/worktree.h"

#define KEPT_SECONDS (14 * 86400)
#define INCREMENTAL_MARK 'i'
#define CLEAN_MARK 'c'

static const char *absolute_variable(const char *name)
{
	const char *value = getenv(name);

	return value && *value == '/' ? value : NULL;
}

/* The folders that may hold worktrees, the best first. */
static void list_places(struct string_list *places)
{
	const char *cache = absolute_variable("XDG_CACHE_HOME"), *home = absolute_variable("HOME");
	const char *temporary = absolute_variable("TMPDIR");

	if (cache || home)
		strings_adopt(places, xasprintf("%s%s/pmutab/checkouts", cache ?: home,
						cache ? "" : "/.cache"));
	if (temporary)
		strings_adopt(places, xasprintf("%s/pmutab-checkouts-%u", temporary, geteuid()));
	strings_adopt(places, xasprintf("/var/tmp/pmutab-checkouts-%u", geteuid()));
}

/* The end of the path need not exist. */
static bool lies_in(const char *path, const char *folder)
{
	char *start = xstrdup(path), *real;
	size_t length = strlen(folder);
	bool inside;

	while (!(real = realpath(*start ? start : "/", NULL)))
		*strrchr(start, '/') = '\0';
	inside = length && !strncmp(real, folder, length) && (!real[length] || real[length] == '/');
	free(start);
	free(real);
	return inside;
}

static bool is_near_the_user(const char *place, const struct origin *origin)
{
	char *main_checkout = xstrdup(origin->repository), *last = strrchr(main_checkout, '/');
	bool near;

	if (last && !strcmp(last, "/.git"))
		*last = '\0';
	near = lies_in(place, origin->checkout) || lies_in(place, main_checkout);
	free(main_checkout);
	return near;
}

static bool is_own_folder(const char *place)
{
	struct stat status;

	return !lstat(place, &status) && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

/* The real path of the first place that will do, or NULL. */
static char *choose_place(const struct origin *origin)
{
	struct string_list places = { 0 };
	char *chosen = NULL;

	list_places(&places);
	array_for_each(place, &places) {
		if (chosen || is_near_the_user(*place, origin) || !make_parent_folders(*place))
			continue;
		mkdir(*place, S_IRWXU);
		if (is_own_folder(*place) && !access(*place, W_OK))
			chosen = realpath(*place, NULL);
	}
	strings_free(&places);
	return chosen;
}

/* Whoever held the lock before may have removed its file. That reads as EWOULDBLOCK too. */
static int lock_slot(const char *folder)
{
	char *path = xasprintf("%s/lock", folder);
	int lock = lock_take(path);
	struct stat held, named;

	if (lock >= 0 &&
	    (fstat(lock, &held) || stat(path, &named) || held.st_ino != named.st_ino)) {
		close(lock);
		lock = -1;
		errno = ENOENT;
	}
	if (lock < 0 && errno == ENOENT)
		errno = EWOULDBLOCK;
	free(path);
	return lock;
}

/* All names are equally long, since a build may put its path into a file whose size is measured. */
char *worktree_claim(struct worktree *worktree, const struct origin *origin, const char *host,
		     bool incremental)
{
	char *place = choose_place(origin), *owner = xasprintf("%s:%s", host, origin->repository);
	char *error =
		place ? NULL
		      : xstrdup("there is no folder for checkouts outside your own; set XDG_CACHE_HOME");

	for (unsigned int slot = 1; !error && !worktree->folder; slot++) {
		char *folder = xasprintf("%s/%016" PRIx64 "-%c%04u", place,
					 digest_number(digest_of(owner, strlen(owner))),
					 incremental ? INCREMENTAL_MARK : CLEAN_MARK, slot);
		int lock = make_folders(folder) ? lock_slot(folder) : -1;

		if (lock >= 0) {
			fcntl(lock, F_SETFD, 0);
			futimens(lock, NULL);
			*worktree = (struct worktree){ .folder = xstrdup(folder),
						       .tree = xasprintf("%s/tree", folder),
						       .incremental = incremental };
		} else if (errno != EWOULDBLOCK) {
			error = xasprintf("cannot lock %s: %s", folder, strerror(errno));
		}
		free(folder);
	}
	free(owner);
	free(place);
	return error;
}

/* A task may have written beside its tree too, as to "../build". */
bool worktree_empty_out(const char *folder)
{
	struct string_list entries = { 0 };
	bool empty = true;

	list_folder(folder, &entries);
	array_for_each(entry, &entries)
		if (strcmp(strrchr(*entry, '/'), "/lock"))
			empty &= remove_tree(*entry);
	strings_free(&entries);
	return empty;
}

/* The lock goes last, and from then on the folder may be another's. */
static bool remove_slot(const char *folder)
{
	bool removed = worktree_empty_out(folder) && remove_in(folder, "lock");

	rmdir(folder);
	return removed;
}

void worktree_release(struct worktree *worktree)
{
	if (worktree->folder && !worktree->incremental)
		remove_slot(worktree->folder);
	free(worktree->folder);
	free(worktree->tree);
	free(worktree->missing);
}

static bool is_wanted(const char *folder, int lock, const char *unwanted_repository)
{
	char *path = xasprintf("%s/owner", folder);
	struct buffer owner = { 0 };
	struct stat status;
	bool wanted = strrchr(folder, '-')[1] == INCREMENTAL_MARK && file_read(path, &owner) &&
		      owner.size;

	if (wanted) {
		owner.data[owner.size - 1] = '\0';
		wanted = path_exists(owner.data) && strcmp(owner.data, unwanted_repository) &&
			 !fstat(lock, &status) &&
			 wall_clock() < (double)status.st_mtime + KEPT_SECONDS;
	}
	free(owner.data);
	free(path);
	return wanted;
}

static unsigned int prune_place(const char *place, const char *unwanted_repository)
{
	struct string_list folders = { 0 };
	unsigned int removed = 0;

	if (is_own_folder(place))
		list_folder(place, &folders);
	array_for_each(folder, &folders) {
		int lock = strchr(strrchr(*folder, '/'), '-') ? lock_slot(*folder) : -1;

		if (lock < 0)
			continue;
		removed += !is_wanted(*folder, lock, unwanted_repository) && remove_slot(*folder);
		close(lock);
	}
	strings_free(&folders);
	return removed;
}

unsigned int worktrees_prune(const struct origin *origin, bool all)
{
	struct string_list places = { 0 };
	char *former =
		xasprintf("%s/work", origin->store); /* where version 1 of the store has them */
	unsigned int removed = prune_place(former, origin->repository);

	rmdir(former);
	free(former);
	list_places(&places);
	array_for_each(place, &places)
		removed += prune_place(*place, all ? origin->repository : "");
	strings_free(&places);
	return removed;
}
