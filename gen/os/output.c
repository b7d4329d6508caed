// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "gen/os/cleanup.h"
#include "gen/os/files.h"
#include "tools/common/memory.h"

#define PLENTY_OF_DESCRIPTORS 64
#define EXCHANGE_NAMES 2 /* RENAME_EXCHANGE, which musl lacks */

/* The outputs that have a temporary name. */
static struct output *named;

static void remove_temporaries(void)
{
	for (; named; named = named->next)
		unlink(named->temporary);
}

__attribute__((noreturn)) static void fail(const struct output *output)
{
	fatal("cannot %s %s: %s", output->comparing ? "read" : "write", output->name,
	      strerror(errno));
}

static const char *proc_name(int fd, char name[static 32])
{
	snprintf(name, 32, "/proc/self/fd/%d", fd);
	return name;
}

/* Gives the nameless file a name beside the old one or, if there is no file yet, makes one. */
static void name_temporary(struct output *output)
{
	struct buffer name = { 0 };
	char source[32];
	sigset_t signals;
	int result;

	cleanup_add(remove_temporaries);
	cleanup_defer(&signals);
	for (unsigned int attempt = 0;; attempt++) {
		name.size = 0;
		buffer_printf(&name, "%s/.pmutab-%ld-%u.tmp", path_folder(output->path),
			      (long)getpid(), attempt);
		output->temporary = name.data;
		if (output->fd >= 0)
			result = linkat(AT_FDCWD, proc_name(output->fd, source), AT_FDCWD,
					name.data, AT_SYMLINK_FOLLOW);
		else
			result = output->fd =
				open(name.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
		if (result >= 0)
			break;
		if (errno != EEXIST)
			fail(output);
	}
	output->next = named;
	named = output;
	cleanup_resume(&signals);
}

static void forget_temporary(struct output *output)
{
	struct output **link = &named;
	sigset_t signals;

	cleanup_defer(&signals);
	while (*link != output)
		link = &(*link)->next;
	*link = output->next;
	cleanup_resume(&signals);
	free(output->temporary);
}

/* A nameless file vanishes even after SIGKILL. It needs /proc, and not every file system has it. */
static int open_nameless(const char *beside)
{
	int fd = open(path_folder(beside), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
	char source[32];

	if (fd >= 0 && access(proc_name(fd, source), F_OK)) {
		close(fd);
		return -1;
	}
	return fd;
}

/* Returns false if a file is to be replaced, and no nameless one could be made. */
static bool try_to_open(struct output *output, const char *name)
{
	struct stat old;
	bool exists = !stat(name, &old);

	/* A file size limit then fails a write, in place of killing us. */
	signal(SIGXFSZ, SIG_IGN);
	output->name = name;
	output->path = path_follow(name);
	if (!output->path)
		fail(output);
	output->fd = path_descriptor(output->path);
	output->borrowed = output->fd >= 0;
	if (!output->borrowed && (!exists || S_ISREG(old.st_mode))) {
		output->fd = open_nameless(output->path);
		return output->fd >= 0;
	}
	output->path = NULL;
	if (!output->borrowed)
		output->fd = open(name, O_WRONLY | O_CLOEXEC | O_NOCTTY);
	if (output->fd < 0)
		fail(output);
	return true;
}

bool output_is_stream(const char *name)
{
	const char *path = path_follow(name);
	struct stat status;

	return (path && path_descriptor(path) >= 0) ||
	       (!stat(name, &status) && !S_ISREG(status.st_mode));
}

void output_open_late(struct output *output, const char *name)
{
	struct stat old;

	output->early = false;
	errno = output->early_error;
	if (errno)
		fail(output);
	if (!output->name && !try_to_open(output, name ? name : "/dev/stdout"))
		name_temporary(output);
	if (output->path && !stat(output->path, &old))
		fchmod(output->fd, old.st_mode & 0777);
}

void output_open(struct output *output, const char *name)
{
	*output = (struct output){ 0 };
	output_open_late(output, name);
}

void output_open_early(struct output *output, const char *name)
{
	struct rlimit descriptors;
	struct stat old;

	if (getrlimit(RLIMIT_NOFILE, &descriptors) ||
	    descriptors.rlim_cur < PLENTY_OF_DESCRIPTORS || path_descriptor(name) >= 0 ||
	    (!lstat(name, &old) && !S_ISREG(old.st_mode)))
		return;
	output->early = try_to_open(output, name);
	if (!output->early)
		output_abandon(output);
}

void output_abandon(struct output *output)
{
	if (output->path && output->fd >= 0)
		close(output->fd);
	if (output->temporary) {
		unlink(output->temporary);
		forget_temporary(output);
	}
	buffer_free(&output->text);
	*output = (struct output){ 0 };
}

void output_open_comparison(struct output *output, const char *name)
{
	output->name = name;
	output->comparing = true;
	output->fd = open(name, O_RDONLY | O_CLOEXEC | O_NOCTTY);
	output->differs = output->fd < 0;
	if (output->fd < 0 && errno != ENOENT)
		fail(output);
}

/* Each of these two deals with some of the bytes, and says how many. */
static size_t write_some(struct output *output, const char *bytes, size_t size)
{
	ssize_t done = write(output->fd, bytes, size);

	if (done >= 0)
		return done;
	if (errno == EAGAIN)
		poll(&(struct pollfd){ .fd = output->fd, .events = POLLOUT }, 1, -1);
	else if (errno != EINTR && output->early)
		output->early_error = errno;
	else if (errno != EINTR)
		fail(output);
	return 0;
}

static size_t compare_some(struct output *output, const char *bytes, size_t size)
{
	char stored[16384];
	ssize_t got = read(output->fd, stored, size < sizeof(stored) ? size : sizeof(stored));

	if (got < 0)
		fail(output);
	output->differs = !got || memcmp(bytes, stored, got);
	return got;
}

void output_flush(struct output *output)
{
	for (size_t done = 0; done < output->text.size && !output->differs && !output->early_error;)
		done += (output->comparing ? compare_some : write_some)(
			output, output->text.data + done, output->text.size - done);
	output->text.size = 0;
}

void output_backdate(struct output *output, struct timespec date)
{
	struct stat status;

	output_flush(output);
	/* The file system's clock may be behind ours. */
	if (output->path && !fstat(output->fd, &status) && time_is_before(date, status.st_mtim))
		futimens(output->fd, (struct timespec[]){ { .tv_nsec = UTIME_OMIT }, date });
}

void output_sync(struct output *output)
{
	output_flush(output);
	if (output->path && fsync(output->fd))
		fail(output);
}

void output_finish(struct output *output)
{
	char extra;

	output_flush(output);
	buffer_free(&output->text);
	if (output->comparing && !output->differs)
		output->differs = read(output->fd, &extra, 1) != 0;
	if (output->path && !output->temporary)
		name_temporary(output);
	if (output->fd >= 0 && !output->borrowed && close(output->fd) && errno != EINTR)
		fail(output);
}

bool outputs_collide(const struct output *a, const struct output *b)
{
	struct stat x, y;

	return a->path && b->path && !strcmp(path_name(a->path), path_name(b->path)) &&
	       !stat(path_folder(a->path), &x) && !stat(path_folder(b->path), &y) &&
	       same_file(&x, &y);
}

/*
 * Renaming over a file makes ext4 start writing the new one to disk, which takes a tenth of the
 * run. Swapping the two names is as atomic, and does not.
 */
static int replace(const char *temporary, const char *path)
{
	if (!syscall(SYS_renameat2, AT_FDCWD, temporary, AT_FDCWD, path, EXCHANGE_NAMES)) {
		unlink(temporary);
		return 0;
	}
	return rename(temporary, path);
}

void output_commit(struct output *output)
{
	if (!output->path)
		return;
	if (replace(output->temporary, output->path))
		fail(output);
	forget_temporary(output);
}
