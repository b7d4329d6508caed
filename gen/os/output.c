// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "gen/base/store.h"
#include "gen/os/cleanup.h"
#include "tools/common/memory.h"

#define MOST_LINKS 40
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

static size_t folder_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 - path : 0;
}

/* The descriptor that a path such as /proc/self/fd/1 stands for, or -1. */
static int descriptor_named(const char *path)
{
	static const char *const folders[] = { "/proc/self/fd/", "/dev/fd/" };
	size_t length = folder_length(path);
	char *end;
	long fd = strtol(path + length, &end, 10);

	if (!strcmp(path, "/dev/stdout"))
		return STDOUT_FILENO;
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		if (length == strlen(folders[i]) && !strncmp(path, folders[i], length) && !*end &&
		    end != path + length && fd >= 0 && fd <= INT_MAX)
			return fd;
	}
	return -1;
}

/* Follows links to the file that they lead to, which need not exist, or to a descriptor's name. */
static char *follow_links(const struct output *output)
{
	struct buffer path = { 0 };
	char target[PATH_MAX];
	ssize_t size;

	buffer_add_string(&path, output->name);
	for (int links = 0; descriptor_named(buffer_string(&path)) < 0 &&
			    (size = readlink(path.data, target, sizeof(target))) > 0;
	     links++) {
		if (links == MOST_LINKS) {
			buffer_free(&path);
			errno = ELOOP;
			fail(output);
		}
		path.size = target[0] == '/' ? 0 : folder_length(path.data);
		buffer_add(&path, target, size);
	}
	return path.data;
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
		buffer_printf(&name, "%.*s.pmutab-%ld-%u.tmp", (int)folder_length(output->path),
			      output->path, (long)getpid(), attempt);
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

static const char *folder_of(const char *path)
{
	return store_printf("%.*s.", (int)folder_length(path), path);
}

/* A nameless file vanishes even after SIGKILL. It needs /proc, and not every file system has it. */
static int open_nameless(const char *beside)
{
	int fd = open(folder_of(beside), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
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
	output->path = follow_links(output);
	output->fd = descriptor_named(output->path);
	output->borrowed = output->fd >= 0;
	if (!output->borrowed && (!exists || S_ISREG(old.st_mode))) {
		output->fd = open_nameless(output->path);
		return output->fd >= 0;
	}
	free(output->path);
	output->path = NULL;
	if (!output->borrowed)
		output->fd = open(name, O_WRONLY | O_CLOEXEC | O_NOCTTY);
	if (output->fd < 0)
		fail(output);
	return true;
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
	    descriptors.rlim_cur < PLENTY_OF_DESCRIPTORS || descriptor_named(name) >= 0 ||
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
	free(output->path);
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

	return a->path && b->path &&
	       !strcmp(a->path + folder_length(a->path), b->path + folder_length(b->path)) &&
	       !stat(folder_of(a->path), &x) && !stat(folder_of(b->path), &y) &&
	       x.st_dev == y.st_dev && x.st_ino == y.st_ino;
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
	struct output **link = &named;
	sigset_t signals;

	if (!output->path)
		return;
	cleanup_defer(&signals);
	if (replace(output->temporary, output->path))
		fail(output);
	while (*link != output)
		link = &(*link)->next;
	*link = output->next;
	cleanup_resume(&signals);

	/* The rename touched the folder, which may be among the file's own prerequisites. */
	utimensat(AT_FDCWD, output->path, NULL, 0);
	free(output->temporary);
	free(output->path);
}
