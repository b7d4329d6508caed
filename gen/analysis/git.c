// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* One "git cat-file" answers every question. Listing a folder fetches its files for the workers. */
#include "gen/analysis/git.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gen/base/bytes.h"
#include "gen/base/dict.h"
#include "gen/os/files.h"
#include "gen/read/source.h"
#include "tools/common/text.h"

struct object {
	enum {
		OBJECT_NONE,
		OBJECT_FILE,
		OBJECT_FOLDER
	} type;
	const char *bytes; /* NULL for a file over the limit */
	size_t size, id_size;
};

struct child {
	pid_t pid, parent;
	FILE *to, *from;
};

static struct child batch;

static struct child start_git(const char *const *arguments, bool quiet)
{
	struct child child = { .parent = getpid() };
	posix_spawn_file_actions_t actions;
	int in[2], out[2], error;

	if (pipe2(in, O_CLOEXEC) || pipe2(out, O_CLOEXEC))
		fatal("cannot make a pipe: %s", strerror(errno));
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
	if (quiet)
		posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	error = posix_spawnp(&child.pid, "git", &actions, NULL, (char **)arguments, environ);
	posix_spawn_file_actions_destroy(&actions);
	if (error && !quiet)
		fatal("cannot run git: %s", strerror(error));
	/* in[0] stays open, so that writing to a git that has died raises no SIGPIPE. */
	close(out[1]);
	child.to = fdopen(in[1], "w");
	child.from = fdopen(out[0], "r");
	if (!child.to || !child.from)
		fatal("out of memory");
	return child;
}

static void end_git(struct child *child)
{
	fclose(child->to);
	fclose(child->from);
	if (child->pid)
		waitpid(child->pid, NULL, 0);
	child->pid = 0;
}

/* Without its line end, in the store. NULL if git has ended. */
static char *read_line(struct child *child)
{
	char *line = NULL, *copy;
	size_t capacity = 0;
	ssize_t size = getline(&line, &capacity, child->from);

	copy = size > 0 ? store_copy(line, size - 1) : NULL;
	free(line);
	return copy;
}

/* The answer is "ID TYPE SIZE", "NAME missing", or "symlink SIZE" and the like for a bad link. */
static struct object ask(const char *name)
{
	struct object object = { 0 };
	char *line, *last, *bytes = NULL;

	if (!batch.pid || batch.parent != getpid())
		fatal("%s was not fetched from git", name);
	fprintf(batch.to, "%s\n", name);
	fflush(batch.to);
	line = read_line(&batch);
	last = line ? strrchr(line, ' ') : NULL;
	if (!last)
		fatal("git cannot read %s", name);
	if (!is_digit(last[1]))
		return object;
	object.size = strtoull(last + 1, NULL, 10);
	object.id_size = strcspn(line, " ") / 2;
	*last = '\0';
	object.type = ends_with(line, " blob")	 ? OBJECT_FILE
		      : ends_with(line, " tree") ? OBJECT_FOLDER
						 : OBJECT_NONE;
	if (object.size <= SOURCE_LARGEST)
		object.bytes = bytes = store_alloc(object.size + 1);
	for (size_t i = 0; !bytes && i < object.size && getc(batch.from) != EOF;)
		i++;
	if ((bytes && fread(bytes, 1, object.size, batch.from) != object.size) ||
	    getc(batch.from) != '\n')
		fatal("git cannot read %s", name);
	return object;
}

/* Appends the path's names to those from start on, without "." and "..". False if it leads out. */
static bool add_path(struct buffer *out, size_t start, const char *path)
{
	for (const char *at = path, *end; *at; at = end + !!*end) {
		end = strchrnul(at, '/');
		if (bytes_are(at, end - at, "..")) {
			if (out->size == start)
				return false;
			while (out->size > start && out->data[--out->size] != '/')
				continue;
		} else if (end > at && !bytes_are(at, end - at, ".")) {
			buffer_add_string(out, out->size > start ? "/" : "");
			buffer_add(out, at, end - at);
		}
	}
	return true;
}

static const struct object *fetch(const struct overlay *overlay, const char *path)
{
	static const struct object none;
	struct buffer name = { 0 };
	const struct object *known;
	struct object object;
	intern_id key;

	buffer_add_string(&name, overlay->prefix);
	if (!add_path(&name, name.size, path + name.size)) {
		buffer_free(&name);
		return &none;
	}
	key = intern_string(name.data);
	buffer_free(&name);
	known = dict_get(&batch, key, 0);
	if (known)
		return known;
	object = strpbrk(text_of(key), "\r\n") ? none : ask(text_of(key));
	return dict_set(&batch, key, 0, store_copy(&object, sizeof(object)));
}

static int read_file(struct overlay *overlay, const char *path, size_t limit, struct buffer *text)
{
	const struct object *object = fetch(overlay, path);

	text->size = 0;
	if (object->type != OBJECT_FILE)
		return object->type == OBJECT_FOLDER ? EISDIR : ENOENT;
	if (!object->bytes || object->size > limit)
		return EFBIG;
	buffer_add(text, object->bytes, object->size);
	return 0;
}

/* A tree is a run of "MODE NAME", a NUL, and a binary id. */
static int list_folder(struct overlay *overlay, const char *path, struct folder_listing *listing)
{
	const struct object *tree = fetch(overlay, path);
	struct buffer below = { 0 };

	if (tree->type != OBJECT_FOLDER || !tree->bytes)
		return tree->type == OBJECT_NONE ? ENOENT : ENOTDIR;
	for (const char *at = tree->bytes; at < tree->bytes + tree->size;
	     at += strlen(at) + 1 + tree->id_size) {
		struct folder_item item = { .name = at + strcspn(at, " ") + 1,
					    .is_folder = !strncmp(at, "40000 ", 6) };

		if (!item.is_folder && (ends_with(at, ".json") || !strncmp(at, "120000 ", 7))) {
			const struct object *object;

			below.size = 0;
			buffer_printf(&below, "%s/%s", path, item.name);
			object = fetch(overlay, below.data);
			if (object->type == OBJECT_NONE)
				item.error = ENOENT;
			item.is_folder = object->type == OBJECT_FOLDER;
			item.size = object->size;
		}
		*array_push(&listing->items) = item;
	}
	buffer_free(&below);
	return 0;
}

/* The working folder, from the top of the repository. */
static const char *find_prefix(const char *argument)
{
	static const char *const arguments[] = { "git", "rev-parse", "--show-prefix", NULL };
	struct child child = start_git(arguments, false);
	const char *prefix = read_line(&child);

	end_git(&child);
	if (!prefix)
		fatal("%s is no folder, and REV:PATH needs a git repository", argument);
	return prefix;
}

/* git repeats a revision in its own messages, and lets some controls through. */
static void refuse_controls(const char *revision, size_t size)
{
	struct buffer shown = { 0 };
	bool plain;

	add_visibly(&shown, revision, size);
	plain = shown.size == size && !memcmp(buffer_string(&shown), revision, size);
	buffer_free(&shown);
	if (!plain)
		fatal("the revision '%.*s' has a control character", (int)size, revision);
}

/* The one after the revision, which may itself hold some between braces: "main@{12:00}". */
static const char *find_colon(const char *at)
{
	while (*(at += strcspn(at, ":{")) == '{')
		at = strchrnul(at, '}');
	return at;
}

const char *git_mount(const char *argument, size_t *prefix_size)
{
	static const char *const arguments[] = { "git", "cat-file", "--batch", "--follow-symlinks",
						 NULL };
	const char *colon = find_colon(argument), *path, *prefix;
	struct buffer name = { 0 };
	struct overlay *overlay;

	*prefix_size = 0;
	if (!*colon || colon == argument || !access(argument, F_OK))
		return argument;
	*prefix_size = colon + 1 - argument;
	refuse_controls(argument, colon - argument);
	prefix = find_prefix(argument);
	if (!batch.pid)
		batch = start_git(arguments, false);
	overlay = store_alloc(sizeof(*overlay));
	*overlay = (struct overlay){ .prefix = store_copy(argument, *prefix_size),
				     .read = read_file,
				     .list = list_folder };
	if (fetch(overlay, overlay->prefix)->type != OBJECT_FOLDER)
		fatal("git knows no revision '%.*s'", (int)*prefix_size - 1, argument);
	files_add_overlay(overlay);

	/* As in git, a path is from the top unless it starts with "./" or "../". */
	buffer_add_string(&name, overlay->prefix);
	if (colon[1] == '.' && strchr("/", colon[1 + strspn(colon + 1, ".")]))
		add_path(&name, *prefix_size, prefix);
	if (!add_path(&name, *prefix_size, colon + 1))
		fatal("%s is outside the git repository", colon + 1);
	path = store_copy(name.data, name.size);
	buffer_free(&name);
	if (fetch(overlay, path)->type == OBJECT_NONE)
		fatal("git has no folder or file %s%s", path,
		      *prefix && colon[1] != '.' ? "; for a path from here, write REV:./PATH" : "");
	return path;
}

bool git_is_revision(const char *word)
{
	const char *const arguments[] = {
		"git",	   "rev-parse",	       "--verify",
		"--quiet", "--end-of-options", store_printf("%s^{tree}", word),
		NULL
	};
	struct child child;
	bool is_known;

	if (!access(word, F_OK) || !*word || *find_colon(word))
		return false;
	/* Outside a repository, the word is just a mistyped folder. */
	child = start_git(arguments, true);
	is_known = read_line(&child);
	end_git(&child);
	return is_known;
}

void git_finish(void)
{
	if (batch.pid)
		end_git(&batch);
}
