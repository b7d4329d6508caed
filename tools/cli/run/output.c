// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Opening and closing the report's file. */
#include "tools/cli/run/output.h"
#include "tools/common/folders.h"
#include "tools/common/memory.h"
#include "tools/common/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static bool is_same(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_open_as(const struct stat *file, int fd)
{
	struct stat open;

	return !fstat(fd, &open) && is_same(file, &open);
}

static bool is_input(const struct stat *file, char **command)
{
	struct stat named;

	for (; *command; command++) {
		const char *equals = strchr(*command, '=');

		if ((!stat(*command, &named) && is_same(file, &named)) ||
		    (equals && !stat(equals + 1, &named) && is_same(file, &named)))
			return true;
	}
	return is_open_as(file, STDIN_FILENO);
}

static bool complain(const struct output *output)
{
	report_error("cannot write %s: %s", output->name, strerror(errno));
	return false;
}

/* Makes a file beside @path, with the mode of any new one. Returns its descriptor. */
static int open_draft(const char *path, char **draft)
{
	mode_t mask = umask(0);
	int fd;

	umask(mask);
	*draft = xasprintf("%.*s.pmutab-XXXXXX", (int)(strrchr(path, '/') + 1 - path), path);
	fd = mkostemp(*draft, O_CLOEXEC);
	if (fd >= 0)
		fchmod(fd, 0666 & ~mask);
	return fd;
}

/* Checks that it may be written, and follows links, even to a file that is not there yet. */
static char *resolve(const char *name)
{
	bool exists = !access(name, F_OK);
	int fd = open(name, O_WRONLY | O_CREAT | O_NOCTTY | O_CLOEXEC, 0666);
	char *path = fd < 0 ? NULL : realpath(name, NULL);

	if (path && !exists)
		unlink(path);
	if (fd >= 0)
		close(fd);
	return path;
}

static bool check_file(struct output *output)
{
	char *target = resolve(output->name), *here;

	if (!target)
		return complain(output);
	here = *output->name == '/' ? NULL : getcwd(NULL, 0);
	output->path = xasprintf("%s%s%s", here ?: "", here ? "/" : "", output->name);
	output->stream = must_have(open_memstream(&output->text, &output->size));
	free(target);
	free(here);
	return true;
}

bool output_open(struct output *output, const char *name, char **command)
{
	struct stat file;
	bool exists = name && !stat(name, &file);

	*output = (struct output){ .name = name ?: "standard error", .stream = stderr };
	/* A second descriptor for the same file would write over what the command has written. */
	if (name && (!strcmp(name, "-") || (exists && is_open_as(&file, STDOUT_FILENO))))
		output->stream = stdout;
	if (!name || output->stream == stdout || (exists && is_open_as(&file, STDERR_FILENO)))
		return true;

	output->is_own = true;
	if (exists && !S_ISREG(file.st_mode)) {
		output->stream = fopen(name, "we");
		return output->stream || complain(output);
	}
	if (exists && is_input(&file, command)) {
		report_error("the report would replace %s, which the command is given", name);
		return false;
	}
	return check_file(output);
}

/* Closes @fd. The room is taken first, so a full disk leaves what was there. */
static bool fill(int fd, const struct output *output)
{
	bool filled =
		fd >= 0 &&
		(!fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, output->size) || errno == EOPNOTSUPP) &&
		write_all(fd, output->text, output->size) && !ftruncate(fd, output->size) &&
		!fdatasync(fd);
	int cause = errno;

	if (fd >= 0 && close(fd))
		return false;
	errno = cause;
	return filled;
}

/* A file that cannot be replaced by one just like it, such as a mount point, is written in place.
 */
static bool replace(const char *path, const struct output *output)
{
	struct stat old;
	bool exists = !stat(path, &old), replaced = false;
	char *draft;
	int fd, cause;

	fd = open_draft(path, &draft);
	if (fd >= 0 && exists &&
	    (old.st_nlink > 1 || listxattr(path, NULL, 0) > 0 ||
	     fchown(fd, old.st_uid, old.st_gid) || fchmod(fd, old.st_mode & 0777)))
		close(fd);
	else
		replaced = fill(fd, output) && !rename(draft, path);
	cause = errno;
	if (fd >= 0 && !replaced)
		unlink(draft);
	free(draft);
	errno = cause;
	if (replaced || !exists || errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
		return replaced;
	return fill(open(path, O_WRONLY | O_CLOEXEC), output);
}

static bool land(const struct output *output)
{
	char *target = make_parent_folders(output->path) ? resolve(output->path) : NULL;
	bool landed = target && replace(target, output);

	free(target);
	return landed;
}

bool output_close(struct output *output, bool was_written)
{
	bool succeeded = !fflush(output->stream) && !ferror(output->stream);

	/* A closed standard error is a wish for silence. */
	if (output->stream == stderr)
		return true;
	if (output->is_own)
		succeeded &= !fclose(output->stream);
	signal(SIGXFSZ, SIG_IGN);
	if (output->path && was_written)
		succeeded = land(output);
	if (!succeeded)
		complain(output);
	/* The run may have taken hours. */
	if (!succeeded && output->text)
		fputs(output->text, stderr);
	free(output->text);
	free(output->path);
	return succeeded;
}
