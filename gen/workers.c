// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen workers: lends the pool's bounds to the runner of Linux's metric scripts. */
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gen/commands.h"
#include "gen/os/pool.h"

static const char help[] =
	"usage: pmutab-gen workers COMMAND...\n"
	"\n"
	"Runs the command with PMUTAB_WORKERS set to the number of processes that generation would\n"
	"use. Under make, it holds the jobserver's tokens for them meanwhile.\n"
	"\n"
	"Exit status: 0 done, 1 the command failed, 2 wrong usage or a system failure.\n";

enum status command_workers(int argc, char **argv)
{
	static const struct option known[] = { { "help", no_argument, NULL, 'h' }, { 0 } };
	int option = getopt_long(argc, argv, "+:h", known, NULL), error, status;
	char workers[16];
	pid_t child;

	if (option == 'h') {
		fputs(help, stdout);
		return STATUS_OK;
	}
	if (option != -1)
		option_error("workers", option, argv);
	if (optind == argc)
		usage_error("workers", "expected a command");

	pool_prepare(0);
	snprintf(workers, sizeof(workers), "%u", pool_reserve());
	setenv("PMUTAB_WORKERS", workers, 1);
	signal(SIGCHLD, SIG_DFL);
	error = posix_spawnp(&child, argv[optind], NULL, NULL, argv + optind, environ);
	if (error || waitpid(child, &status, 0) < 0)
		fatal("cannot run %s: %s", argv[optind], strerror(error ? error : errno));
	return status ? STATUS_BAD_INPUT : STATUS_OK;
}
