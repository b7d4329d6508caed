// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen workers: lends the pool's bounds to the runner of Linux's metric scripts. */
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gen/commands.h"
#include "gen/os/pool.h"

static const struct usage usage = {
	.synopsis = "COMMAND...",
	.about =
		"Runs the command with PMUTAB_WORKERS set to the number of processes that generation would\n"
		"use. Under make, it holds the jobserver's tokens for them meanwhile.",
	.statuses = "0 done, 1 the command failed, 2 wrong usage or a system failure.",
	.takes_command = true,
};

enum status command_workers(int argc, char **argv)
{
	char **words = options_parse(&usage, &(struct option_row){ 0 }, argc, argv);
	char workers[16];
	int error, status;
	pid_t child;

	if (!*words)
		usage_error("expected a command");

	pool_prepare(0);
	snprintf(workers, sizeof(workers), "%u", pool_reserve());
	setenv("PMUTAB_WORKERS", workers, 1);
	signal(SIGCHLD, SIG_DFL);
	error = posix_spawnp(&child, *words, NULL, NULL, words, environ);
	if (error || waitpid(child, &status, 0) < 0)
		fatal("cannot run %s: %s", *words, strerror(error ? error : errno));
	return status ? STATUS_REFUSED : STATUS_OK;
}
