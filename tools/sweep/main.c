// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-sweep: runs checks and benchmarks over a git history, and names the commit to blame. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "tools/sweep/command/command.h"

static const struct subcommand subcommands[] = {
	{ "run", command_sweep, OPTIONS_TASK | OPTIONS_PLAN | OPTIONS_RUN | OPTIONS_JSON, 1,
	  "RANGE", "run tasks over a range of commits (A..B), and name the culprits" },
	{ "status", command_status, OPTIONS_TASK | OPTIONS_JSON | OPTIONS_STATUS, 1, "[RANGE]",
	  "show the culprits, and the grid of commits and tasks" },
	{ "plan", command_plan, OPTIONS_TASK | OPTIONS_PLAN | OPTIONS_JSON | OPTIONS_LIMIT, 1,
	  "[RANGE]", "show what would run next, and why" },
	{ "log", command_log, OPTIONS_TASK | OPTIONS_JSON | OPTIONS_LOG, 2, "[COMMIT [TASK]]",
	  "list the runs, or show what those at a commit printed" },
	{ "forget", command_forget, OPTIONS_TASK | OPTIONS_FORGET, 1, "COMMIT | RANGE | --all",
	  "drop results, so that they are run again" },
	{ "gc", command_gc, OPTIONS_GC, 0, "", "remove old results and idle worktrees" },
};

static void put_usage(FILE *out)
{
	fputs("usage: " PROGRAM " COMMAND [OPTION...]\n\n"
	      "Runs checks and benchmarks over a git history, and names the commit to blame:\n\n"
	      "  " PROGRAM " run -x 'make check' --bisect v1.0..HEAD\n\nCommands:\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(subcommands); i++)
		fprintf(out, "  %-8s%s\n", subcommands[i].name, subcommands[i].summary);
	fputs("\nEach takes --help. All but run default to the tasks and range of the latest sweep.\n",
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
	if (argc < 2) {
		put_usage(stderr);
		return EXIT_TROUBLE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"))
		put_usage(stdout);
	else if (!strcmp(argv[1], "--version"))
		puts(PROGRAM " " PMUTAB_VERSION);
	else if (!strcmp(argv[1], "runner") && argc == 3) /* how a sweep starts each run */
		status = runner_main(argv[2]);
	else
		status = run_subcommand(argc - 1, argv + 1);

	if ((fflush(stdout) || ferror(stdout)) && errno != EPIPE)
		die(EXIT_TROUBLE, "cannot write the output: %s", strerror(errno));
	return status;
}
