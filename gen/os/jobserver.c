// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/os/jobserver.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/common/memory.h"

/* Opening the pipe anew lets us read without waiting, and leaves make's own descriptor alone. */
static char path[PATH_MAX];
static int inherited_read = -1, inherited_write = -1;
static int write_fd = -1;

/* Make gives meaning to a token's byte, so the same ones go back. */
static char tokens[64];
static size_t token_count;

static bool is_pipe(int fd, int wrong_mode, struct stat *status)
{
	return !fstat(fd, status) && S_ISFIFO(status->st_mode) &&
	       (fcntl(fd, F_GETFL) & O_ACCMODE) != wrong_mode;
}

static bool connect_to(const char *address)
{
	struct stat in, out;
	long read_end, write_end;
	char *rest;

	if (!strncmp(address, "fifo:", 5))
		return snprintf(path, sizeof(path), "%s", address + 5) < (int)sizeof(path) &&
		       !stat(path, &in) && S_ISFIFO(in.st_mode);

	read_end = strtol(address, &rest, 10);
	write_end = *rest == ',' ? strtol(rest + 1, NULL, 10) : -1;
	if (read_end < 0 || read_end > INT_MAX || write_end < 0 || write_end > INT_MAX ||
	    !is_pipe(read_end, O_WRONLY, &in) || !is_pipe(write_end, O_RDONLY, &out) ||
	    in.st_ino != out.st_ino)
		return false;
	inherited_read = read_end;
	inherited_write = write_end;
	snprintf(path, sizeof(path), "/proc/self/fd/%d", inherited_read);
	return true;
}

/* Words are parted by spaces, and a backslash protects the next character. */
static const char *next_word(const char *text, struct buffer *word)
{
	word->size = 0;
	for (text += strspn(text, " "); *text && *text != ' '; text++) {
		if (*text == '\\' && text[1])
			text++;
		buffer_add_char(word, *text);
	}
	return text;
}

enum jobserver jobserver_connect(const char *makeflags)
{
	enum jobserver state = JOBSERVER_NONE;
	struct buffer word = { 0 };

	/* The last address counts. Variables follow "--". */
	while (makeflags && *makeflags) {
		const char *flag;

		makeflags = next_word(makeflags, &word);
		flag = buffer_string(&word);
		if (!strcmp(flag, "--"))
			break;
		if (!strcmp(flag, "-j1") && state == JOBSERVER_NONE)
			state = JOBSERVER_CLOSED;
		if (!strncmp(flag, "--jobserver-auth=", 17) ||
		    !strncmp(flag, "--jobserver-fds=", 16)) {
			inherited_read = inherited_write = -1;
			state = connect_to(strchr(flag, '=') + 1) ? JOBSERVER_READY
								  : JOBSERVER_CLOSED;
		}
	}
	buffer_free(&word);
	return state;
}

unsigned int jobserver_take(unsigned int wanted)
{
	int own = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC), fd = own;
	ssize_t got = 0;

	/* Without /proc, make's descriptor will do if it does not block, as from make 4.3 on. */
	if (own < 0 && inherited_read >= 0 && fcntl(inherited_read, F_GETFL) & O_NONBLOCK)
		fd = inherited_read;
	if (fd >= 0)
		got = read(fd, tokens, wanted < sizeof(tokens) ? wanted : sizeof(tokens));
	token_count = got > 0 ? got : 0;

	write_fd = inherited_write < 0 && token_count ? own : inherited_write;
	if (own >= 0 && own != write_fd)
		close(own);
	return token_count;
}

void jobserver_give_back(void)
{
	if (!token_count)
		return;
	while (write(write_fd, tokens, token_count) < 0 && errno == EINTR)
		;
	token_count = 0;
	if (write_fd != inherited_write)
		close(write_fd);
}
