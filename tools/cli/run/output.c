// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Opening and closing the report's file. */
#include "tools/cli/run/output.h"
#include "tools/cli/cpusets.h"
#include "tools/cli/report.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A second descriptor for the same file would write over what the command has written. */
static bool is_file_of(const char *path, FILE *stream)
{
	struct stat named, open;

	return !stat(path, &named) && !fstat(fileno(stream), &open) &&
	       named.st_dev == open.st_dev && named.st_ino == open.st_ino;
}

bool output_open(struct output *output, const char *path)
{
	const int flags = O_WRONLY | O_CREAT | O_NOCTTY | O_CLOEXEC;
	int fd;

	*output = (struct output){ .path = path ?: "standard error", .stream = stderr };
	if (!path)
		return true;
	if (!strcmp(path, "-") || is_file_of(path, stdout)) {
		output->stream = stdout;
		return true;
	}
	if (is_file_of(path, stderr))
		return true;
	fd = open(path, flags | O_EXCL, 0666);
	output->is_new = fd >= 0;
	if (fd < 0 && errno == EEXIST)
		fd = open(path, flags, 0666);
	if (fd < 0) {
		report_error("cannot write %s: %s", path, strerror(errno));
		return false;
	}
	output->stream = must_have(fdopen(fd, "w"));
	output->is_own = true;
	return true;
}

bool output_close(struct output *output, bool was_written)
{
	FILE *stream = output->stream;
	bool failed = fflush(stream) || ferror(stream);
	struct stat status;

	/* A closed standard error is a wish for silence. */
	if (stream == stderr)
		return true;
	if (output->is_own) {
		if (was_written && !failed && !fstat(fileno(stream), &status) &&
		    S_ISREG(status.st_mode))
			failed = ftruncate(fileno(stream), ftello(stream));
		failed |= fclose(stream) != 0;
	}
	if (failed)
		report_error("cannot write %s: %s", output->path, strerror(errno));
	if (output->is_new && (failed || !was_written))
		unlink(output->path);
	return !failed;
}
