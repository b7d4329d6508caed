// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-sweep: runs checks and benchmarks over a git history, and names the commit to blame. */
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "tools/lib/base/command-line.h"
#include "tools/sweep/command/command.h"

static const struct subcommand subcommands[] = {
	{ "run", command_sweep, OPTIONS_TASK | OPTIONS_PLAN | OPTIONS_RUN | OPTIONS_JSON, 1,
	  "RANGE", "run tasks over a range of commits (A..B), and name the culprits",
	  "a wrong range or task file, a task that could not be run, or --fail" },
	{ "status", command_status, OPTIONS_TASK | OPTIONS_JSON | OPTIONS_STATUS, 1, "[RANGE]",
	  "show the culprits, and the grid of commits and tasks", "there is no such range" },
	{ "plan", command_plan, OPTIONS_TASK | OPTIONS_PLAN | OPTIONS_JSON | OPTIONS_LIMIT, 1,
	  "[RANGE]", "show what would run next, and why",
	  "there is no such range, or it has no task" },
	{ "log", command_log, OPTIONS_TASK | OPTIONS_JSON | OPTIONS_LOG, 2, "[COMMIT [TASK]]",
	  "list the runs, or show what those at a commit printed",
	  "there is no such commit, task or run" },
	{ "forget", command_forget, OPTIONS_TASK | OPTIONS_FORGET, 1, "COMMIT | RANGE | --all",
	  "drop results, so that they are run again", "there is no such commit" },
	{ "gc", command_gc, OPTIONS_GC, 0, "", "remove old results and idle worktrees",
	  "the database is of a later release" },
};

static void put_usage(FILE *out)
{
	fputs("usage: " PROGRAM " COMMAND [OPTION...]\n\n"
	      "Runs checks and benchmarks over a git history, and names the commit to blame:\n\n"
	      "  " PROGRAM " run -x 'make check' --bisect v1.0..HEAD\n\nCommands:\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(subcommands); i++)
		fprintf(out, "  %-8s%s\n", subcommands[i].name, subcommands[i].summary);
	fputs("\nAll but run default to the tasks and range of the latest sweep.\n"
	      "'" PROGRAM " help COMMAND' describes one; '" PROGRAM
	      " --version' gives the release.\n"
	      "Exit status: 0 done, 1 the input is wrong or the request cannot be met, 2 wrong usage or\n"
	      "a system failure.\n",
	      out);
}

static void prepare_process(void)
{
	static char error_buffer[16384];

	/* A closed standard descriptor would be taken by the next file opened. */
	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0)
			_exit(EXIT_TROUBLE);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	setvbuf(stderr, error_buffer, _IOLBF, sizeof(error_buffer));
}

static int run_subcommand(int argc, char **argv)
{
	for (size_t i = 0; i < ARRAY_SIZE(subcommands); i++) {
		struct arguments arguments;
		int status;

		if (strcmp(argv[0], subcommands[i].name))
			continue;
		arguments_parse(&arguments, &subcommands[i], argc, argv);
		status = subcommands[i].run(&arguments);
		arguments_free(&arguments);
		return status;
	}
	die_of_usage("unknown %s '%s'", argv[0][0] == '-' ? "option" : "command", argv[0]);
}

int main(int argc, char **argv)
{
	int status = 0;

	prepare_process();
	argc = pmutab__expand_help(argc, argv);
	if (argc < 2) {
		put_usage(stderr);
		return EXIT_TROUBLE;
	}
	if (pmutab__asks_for_help(argv[1]))
		put_usage(stdout);
	else if (pmutab__asks_for_version(argv[1]))
		show_version();
	else if (!strcmp(argv[1], "runner") && argc == 3 && *argv[2] != '-')
		status = runner_main(argv[2]); /* how a sweep starts each run */
	else
		status = run_subcommand(argc - 1, argv + 1);
	return flush_output(status);
}
