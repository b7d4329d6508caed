// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Each file gets a spare beside it. Mostly the spare is the file's twin with the new text, and is
 * renamed over it. A file that can have no twin, such as one with hard links, is overwritten in
 * place. Its spare then holds the old text, in case the power fails meanwhile.
 */
#include "gen/os/rewrite.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gen/base/store.h"
#include "gen/os/attributes.h"
#include "gen/os/cleanup.h"
#include "gen/os/files.h"

struct rewrite {
	const char *name, *path; /* as it was given, and with its links followed */
	const char *spare; /* NULL once it is gone, or must stay */
	struct stat status;
	struct buffer old, new;
	bool existed, in_place;
	struct rewrite *next;
};

/* Every one that has been added. They are in the store. */
static struct rewrite *all;

static void remove_spare(struct rewrite *file)
{
	if (file->spare)
		unlink(file->spare);
	file->spare = NULL;
}

static void remove_spares(void)
{
	for (struct rewrite *file = all; file; file = file->next)
		remove_spare(file);
}

static bool refuse(struct rewrites *rewrites, const struct rewrite *file, const char *reason)
{
	rewrites->failure = (struct rewrite_failure){ file->name, reason, false };
	return false;
}

static bool fail(struct rewrites *rewrites, const struct rewrite *file, int error)
{
	rewrites->failure = (struct rewrite_failure){ file->name, strerror(error), true };
	return false;
}

/* Makes the text all that the file holds, on the disk too, and closes it. Returns 0 or an errno. */
static int write_and_close(int fd, const struct buffer *text)
{
	int error = 0;

	for (size_t done = 0; !error && done < text->size;) {
		ssize_t size = write(fd, text->data + done, text->size - done);

		if (size >= 0)
			done += size;
		else if (errno != EINTR)
			error = errno;
	}
	if (!error && (ftruncate(fd, text->size) || fsync(fd)))
		error = errno;
	if (close(fd) && !error)
		error = errno;
	return error;
}

static int sync_folder(const struct rewrite *file)
{
	int fd = open(path_folder(file->path), O_RDONLY | O_DIRECTORY | O_CLOEXEC), error = 0;

	/* Some file systems cannot sync a folder, and say so with EINVAL. */
	if (fd < 0 || (fsync(fd) && errno != EINVAL))
		error = errno;
	if (fd >= 0)
		close(fd);
	return error;
}

/* It is private until it has the file's own permissions. */
static int open_spare(struct rewrite *file)
{
	const char *name = path_name(file->path), *spare;
	unsigned int attempt = 0;
	sigset_t signals;
	int fd;

	cleanup_defer(&signals);
	do {
		spare = store_printf("%s/%.200s.pmutab-%ld-%u", path_folder(file->path), name,
				     (long)getpid(), attempt++);
		fd = open(spare, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
			  file->existed ? 0600 : 0666);
	} while (fd < 0 && errno == EEXIST);
	file->spare = fd < 0 ? NULL : spare;
	cleanup_resume(&signals);
	return fd;
}

static int prepare(struct rewrite *file)
{
	int fd = open_spare(file), error;

	if (fd < 0)
		return errno;
	file->in_place =
		file->existed && (file->status.st_nlink > 1 || !attributes_copy(file->path, fd));
	error = write_and_close(fd, file->in_place ? &file->old : &file->new);
	return !error && file->in_place ? sync_folder(file) : error;
}

/* Times are too coarse to tell, so the text is compared. */
static bool is_unchanged(const struct rewrite *file)
{
	struct buffer text = { 0 };
	struct stat now;
	bool unchanged;

	if (lstat(file->path, &now))
		return !file->existed;
	unchanged = file->existed && same_file(&now, &file->status) &&
		    now.st_nlink == file->status.st_nlink && now.st_mode == file->status.st_mode &&
		    now.st_uid == file->status.st_uid && now.st_gid == file->status.st_gid &&
		    !file_read(file->path, file->old.size, &text) &&
		    buffers_equal(&text, &file->old);
	buffer_free(&text);
	return unchanged;
}

static int overwrite(const struct rewrite *file, const struct buffer *text)
{
	int fd = open(file->path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);

	return fd < 0 ? errno : write_and_close(fd, text);
}

static int put_in_place(struct rewrite *file)
{
	if (file->in_place)
		return overwrite(file, &file->new);
	if (rename(file->spare, file->path))
		return errno;
	file->spare = NULL;
	return sync_folder(file);
}

/* Undoes put_in_place(), however far that got. */
static int put_back(struct rewrite *file)
{
	struct buffer new = file->new;
	int error;

	if (file->in_place)
		return is_unchanged(file) ? 0 : overwrite(file, &file->old);
	if (file->spare)
		return 0;
	if (!file->existed)
		return unlink(file->path) ? errno : 0;
	file->new = file->old;
	file->old = new;
	error = prepare(file);
	return error ? error : put_in_place(file);
}

/* Root may write to any file, but a file that nobody else may write to is meant to stay. */
static bool is_read_only(const struct rewrite *file)
{
	return file->existed && (!(file->status.st_mode & 0222) || access(file->path, W_OK));
}

static bool read_old(struct rewrites *rewrites, struct rewrite *file, uint64_t digest)
{
	struct buffer text = { 0 };
	int error = 0;

	file->existed = !lstat(file->path, &file->status);
	if (file->existed)
		error = file_read(file->path, file->status.st_size, &text);
	/* The reader's buffer is far larger than most files. */
	if (text.size)
		buffer_add(&file->old, text.data, text.size);
	buffer_free(&text);
	if (error && error != EFBIG)
		return fail(rewrites, file, error);
	if (error || digest != (file->existed ? file_digest(&file->old) : NO_FILE))
		return refuse(rewrites, file, HAS_CHANGED);
	return true;
}

static const struct rewrite *added_already(const struct rewrites *rewrites,
					   const struct rewrite *file)
{
	array_for_each(other, &rewrites->files) {
		if (file->existed ? same_file(&file->status, &(*other)->status)
				  : !strcmp(file->path, (*other)->path))
			return *other;
	}
	return NULL;
}

static bool add(struct rewrites *rewrites, struct rewrite *file,
		const struct rewrite_request *request)
{
	const char *folder = request->folder ? request->folder : path_folder(file->name);
	const struct rewrite *other;
	int error;

	file->path = path_resolve(file->name);
	if (!file->path)
		return fail(rewrites, file, errno);
	if (!path_within(folder, file->path))
		return refuse(
			rewrites, file,
			store_printf("a link leads out of the named folder, to %s", file->path));
	if (!read_old(rewrites, file, request->digest))
		return false;
	if (file->existed && buffers_equal(&file->old, &file->new))
		return true;
	if (is_read_only(file))
		return refuse(rewrites, file, "it is read-only");
	other = added_already(rewrites, file);
	if (other && !buffers_equal(&other->new, &file->new))
		return refuse(rewrites, file,
			      store_printf("it is the same file as %s, which gets other text",
					   other->name));
	if (other)
		return true;
	error = prepare(file);
	if (error)
		return fail(rewrites, file, error);
	*array_push(&rewrites->files) = file;
	return true;
}

static void release(struct rewrite *file)
{
	remove_spare(file);
	buffer_free(&file->old);
	buffer_free(&file->new);
}

bool rewrites_add(struct rewrites *rewrites, const struct rewrite_request *request)
{
	struct rewrite *file = store_alloc(sizeof(*file));
	size_t count = rewrites->files.count;
	bool accepted;

	/* A file size limit then fails a write, in place of killing us. */
	signal(SIGXFSZ, SIG_IGN);
	cleanup_add(remove_spares);
	*file = (struct rewrite){ .name = request->name, .next = all };
	all = file;
	if (request->text->size)
		buffer_add(&file->new, request->text->data, request->text->size);
	accepted = add(rewrites, file, request);
	if (rewrites->files.count == count)
		release(file);
	return accepted;
}

static void roll_back(struct rewrites *rewrites, size_t count)
{
	struct rewrite_failure *failure = &rewrites->failure;

	while (count--) {
		struct rewrite *file = rewrites->files.at[count];

		if (!put_back(file))
			continue;
		failure->trouble = true;
		failure->reason = store_printf("%s; %s could not be given its old text again",
					       failure->reason, file->name);
		if (file->in_place) {
			failure->reason =
				store_printf("%s, which is in %s", failure->reason, file->spare);
			file->spare = NULL;
		}
	}
}

bool rewrites_commit(struct rewrites *rewrites)
{
	bool committed = true;
	sigset_t signals;

	cleanup_defer(&signals);
	for (size_t i = 0; committed && i < rewrites->files.count; i++) {
		struct rewrite *file = rewrites->files.at[i];
		int error;

		if (!is_unchanged(file)) {
			committed = refuse(rewrites, file, HAS_CHANGED);
			roll_back(rewrites, i);
		} else if ((error = put_in_place(file))) {
			committed = fail(rewrites, file, error);
			roll_back(rewrites, i + 1);
		}
	}
	cleanup_resume(&signals);
	return committed;
}

void rewrites_free(struct rewrites *rewrites)
{
	array_for_each(file, &rewrites->files)
		release(*file);
	free(rewrites->files.at);
	*rewrites = (struct rewrites){ 0 };
}
