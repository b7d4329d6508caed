// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Runs other programs, feeding and draining their pipes together so that neither side can stall. */
#include "tools/common/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define KEPT_LOCK_FD 3

/* Programs start with no signal blocked, and SIGPIPE as usual, whatever this one has done. */
static pid_t spawn(const char *program, const char *const *argv, const int fds[3], int lock,
		   short flags)
{
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;
	sigset_t signals;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	for (int i = 0; i < 3; i++)
		posix_spawn_file_actions_adddup2(&actions, fds[i], i);
	if (lock)
		posix_spawn_file_actions_adddup2(&actions, lock, KEPT_LOCK_FD);
	posix_spawnattr_init(&attributes);
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(&attributes, &signals);
	sigaddset(&signals, SIGPIPE);
	sigaddset(&signals, SIGTERM);
	posix_spawnattr_setsigdefault(&attributes, &signals);
	posix_spawnattr_setflags(&attributes,
				 flags | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
	errno = posix_spawnp(&pid, program, &actions, &attributes, (char *const *)argv, environ);
	if (errno)
		pid = -1;
	posix_spawnattr_destroy(&attributes);
	posix_spawn_file_actions_destroy(&actions);
	return pid;
}

pid_t command_detach(const char *program, const char *const *argv, int input, int output)
{
	return spawn(program, argv, (int[]){ input, output, output }, 0, POSIX_SPAWN_SETSID);
}

static void hang_up(struct pollfd *pipe)
{
	close(pipe->fd);
	pipe->fd = -1;
}

static void drain(struct pollfd *pipe, struct buffer *buffer)
{
	char block[65536];
	ssize_t length;

	if (!pipe->revents)
		return;
	length = read(pipe->fd, block, sizeof(block));
	if (length > 0)
		buffer_add(buffer, block, length);
	else if (!length || errno != EINTR)
		hang_up(pipe);
}

static void feed(struct pollfd *pipe, const struct buffer *input, size_t *sent)
{
	ssize_t length = 0;

	if (!pipe->revents)
		return;
	if (input && *sent < input->size)
		length = write(pipe->fd, input->data + *sent, input->size - *sent);
	if (length > 0)
		*sent += length;
	else if (!length || (errno != EINTR && errno != EAGAIN))
		hang_up(pipe);
}

static void converse(struct command *command, struct pollfd pipes[3], struct buffer *said)
{
	size_t sent = 0;

	fcntl(pipes[0].fd, F_SETFL, O_NONBLOCK);
	while (pipes[0].fd >= 0 || pipes[1].fd >= 0 || pipes[2].fd >= 0) {
		if (poll(pipes, 3, -1) < 0)
			continue;
		feed(&pipes[0], command->input, &sent);
		drain(&pipes[1], &command->output);
		drain(&pipes[2], said);
		if (command->receive && pipes[1].revents)
			command->receive(command->context, &command->output);
	}
}

static char *describe_failure(const char *program, const char *said, int status)
{
	struct string_list lines = { 0 };
	char *message;

	strings_split(&lines, said, "\r\n");
	if (lines.count)
		message = strings_join(&lines, "; ");
	else if (WIFSIGNALED(status))
		message = xasprintf("%s was killed by signal %d", program, WTERMSIG(status));
	else
		message = xasprintf("%s exited with %d", program, WEXITSTATUS(status));
	strings_free(&lines);
	return message;
}

bool command_run(struct command *command)
{
	struct buffer said = { 0 };
	struct pollfd ours[3];
	int theirs[3], status = 0;
	pid_t pid;

	for (int i = 0; i < 3; i++) {
		int ends[2];

		if (pipe2(ends, O_CLOEXEC))
			fatal("cannot make a pipe: %s", strerror(errno));
		ours[i] = (struct pollfd){ .fd = ends[!i], .events = i ? POLLIN : POLLOUT };
		theirs[i] = ends[!!i];
	}
	pid = spawn(command->argv[0], command->argv, theirs, command->lock, 0);
	if (pid < 0)
		command->error = xasprintf("cannot run %s: %s", command->argv[0], strerror(errno));
	for (int i = 0; i < 3; i++)
		close(theirs[i]);
	buffer_add_string(&command->output, "");
	buffer_add_string(&said, "");
	converse(command, ours, &said);
	while (pid > 0 && waitpid(pid, &status, 0) < 0 && errno == EINTR)
		;
	if (status)
		command->error = describe_failure(command->argv[0], said.data, status);
	free(said.data);
	return !command->error;
}

void command_free(struct command *command)
{
	free(command->output.data);
	free(command->error);
}

char *command_try(const char *const *argv)
{
	struct command command = { .argv = argv };

	command_run(&command);
	free(command.output.data);
	return command.error;
}

char *command_answer(const char *const *argv)
{
	struct command command = { .argv = argv };
	char *answer = NULL;

	if (command_run(&command)) {
		size_t size = command.output.size;

		answer = xstrndup(command.output.data,
				  size - (size && command.output.data[size - 1] == '\n'));
	}
	command_free(&command);
	return answer;
}
