// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A pipe cannot be copied beforehand: it may never end, as under ssh, or be meant for the loop that
 * we run in. So each run gets a new pipe, which a thread feeds as fast as the command reads, and
 * nothing is taken from the source until a command has shown that it wants it.
 */
#include "tools/cli/run/input.h"
#include "tools/common/message.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_SIZE 65536

/* Returns false once the run is over. */
static bool await(const struct input *input, int fd, short events)
{
	struct pollfd watched[] = { { input->stop, POLLIN, 0 }, { fd, events, 0 } };

	while (poll(watched, 2, -1) < 0)
		;
	return !watched[0].revents;
}

/* Shows the command the source's first bytes without taking them. Returns how many it has read. */
static ssize_t offer(struct input *input)
{
	int room = fcntl(input->pipe, F_GETPIPE_SZ);
	char block[PIPE_BUF];
	ssize_t size;

	/* A pipe of one page has room again only when it is empty. */
	fcntl(input->pipe, F_SETPIPE_SZ, PIPE_BUF);
	if (!await(input, input->source, POLLIN))
		return -1;
	if (!input->is_socket)
		size = tee(input->source, input->pipe, sizeof(block), SPLICE_F_NONBLOCK);
	else if ((size = recv(input->source, block, sizeof(block), MSG_PEEK | MSG_DONTWAIT)) > 0)
		size = write(input->pipe, block, size);
	if (size > 0 && !await(input, input->pipe, POLLOUT))
		return -1;
	fcntl(input->pipe, F_SETPIPE_SZ, room);
	return size > 0 ? size : 0;
}

/* Moves a block from the source to the copy. */
static bool take_more(struct input *input)
{
	char block[BLOCK_SIZE];
	ssize_t size;

	if (!await(input, input->source, POLLIN))
		return false;
	size = read(input->source, block, sizeof(block));
	if (size < 0 && errno == EAGAIN)
		return true;
	input->has_ended = size <= 0;
	if (input->has_ended)
		return false;
	input->copy = input->copy ?: tmpfile();
	if (!input->copy || fcntl(fileno(input->copy), F_SETFD, FD_CLOEXEC) ||
	    fwrite(block, size, 1, input->copy) != 1 || fflush(input->copy))
		input->failure = errno;
	input->size += size;
	return !input->failure;
}

static bool pass_on(struct input *input, off_t *sent)
{
	char block[BLOCK_SIZE];
	ssize_t size;

	if (!await(input, input->pipe, POLLOUT))
		return false;
	size = pread(fileno(input->copy), block, sizeof(block), *sent);
	if (size > 0)
		size = write(input->pipe, block, size);
	if (size > 0)
		*sent += size;
	else if (errno != EAGAIN)
		input->failure = errno;
	return !input->failure;
}

static void *feed(void *context)
{
	struct input *input = context;
	off_t sent = input->size || input->has_ended ? 0 : offer(input);
	bool goes_on = sent >= 0;

	while (goes_on) {
		if (sent < input->size)
			goes_on = pass_on(input, &sent);
		else
			goes_on = !input->has_ended && take_more(input);
	}
	close(input->pipe);
	return NULL;
}

void input_open(struct input *input, bool repeats)
{
	struct stat status;

	*input = (struct input){ .start = -1 };
	if (!repeats || fstat(STDIN_FILENO, &status))
		return;
	input->is_socket = S_ISSOCK(status.st_mode);
	input->replays = input->is_socket || S_ISFIFO(status.st_mode);
	if (input->replays)
		input->source = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3);
	else if (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode))
		input->start = lseek(STDIN_FILENO, 0, SEEK_CUR);
}

static bool complain(int cause)
{
	report_error("cannot give each run the same standard input: %s; redirect it from a file",
		     strerror(cause));
	return false;
}

bool input_begin(struct input *input)
{
	sigset_t all, former;
	int ends[2], err;

	if (!input->replays)
		return input->start < 0 || lseek(STDIN_FILENO, input->start, SEEK_SET) >= 0 ||
		       complain(errno);
	input->stop = eventfd(0, EFD_CLOEXEC);
	if (input->source < 0 || input->stop < 0 || pipe2(ends, O_CLOEXEC) ||
	    fcntl(ends[1], F_SETFL, O_NONBLOCK) || dup2(ends[0], STDIN_FILENO) < 0)
		return complain(errno);
	close(ends[0]);
	input->pipe = ends[1];
	/* Signals are for the job's supervisor. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &former);
	err = pthread_create(&input->feeder, NULL, feed, input);
	pthread_sigmask(SIG_SETMASK, &former, NULL);
	return !err || complain(err);
}

bool input_end(struct input *input)
{
	if (!input->replays)
		return true;
	eventfd_write(input->stop, 1);
	pthread_join(input->feeder, NULL);
	close(input->stop);
	return !input->failure || complain(input->failure);
}

void input_close(struct input *input)
{
	if (input->copy)
		fclose(input->copy);
}
