// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-sweep: runs checks and benchmarks over a git history, and names the commit to blame. */
#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "tools/common/options.h"
#include "tools/sweep/command/command.h"

/* 1 is each subcommand's own. */
#define STATUSES(refusal) .statuses = "0 done, 1 " refusal ",\n2 wrong usage or a system failure."
#define QUOTE_HINT .hint = "; a command for -x goes in quotes"

static const struct subcommand {
	const char *name, *summary;
	int (*run)(struct arguments *arguments);
	struct usage usage;
} subcommands[] = {
	{ "run",
	  "run tasks over a range of commits (A..B), and name the culprits",
	  command_sweep,
	  { "[OPTION...] [RANGE]",
	    STATUSES("a wrong range or task file, a task that could not be run, or --fail"),
	    .most_operands = 1, QUOTE_HINT,
	    .groups = OPTIONS_TASK | OPTIONS_PLAN | OPTIONS_RUN | OPTIONS_JSON } },
	{ "status",
	  "show the culprits, and the grid of commits and tasks",
	  command_status,
	  { "[OPTION...] [RANGE]", STATUSES("there is no such range"), .most_operands = 1,
	    QUOTE_HINT, .groups = OPTIONS_TASK | OPTIONS_JSON | OPTIONS_STATUS } },
	{ "plan",
	  "show what would run next, and why",
	  command_plan,
	  { "[OPTION...] [RANGE]", STATUSES("there is no such range, or it has no task"),
	    .most_operands = 1, QUOTE_HINT,
	    .groups = OPTIONS_TASK | OPTIONS_PLAN | OPTIONS_JSON | OPTIONS_LIMIT } },
	{ "log",
	  "list the runs, or show what those at a commit printed",
	  command_log,
	  { "[OPTION...] [COMMIT [TASK]]", STATUSES("there is no such commit, task or run"),
	    .most_operands = 2, QUOTE_HINT, .groups = OPTIONS_TASK | OPTIONS_JSON | OPTIONS_LOG } },
	{ "forget",
	  "drop results, so that they are run again",
	  command_forget,
	  { "[OPTION...] COMMIT | RANGE | --all", STATUSES("there is no such commit"),
	    .most_operands = 1, QUOTE_HINT, .groups = OPTIONS_TASK | OPTIONS_FORGET } },
	{ "gc",
	  "remove old results and idle worktrees",
	  command_gc,
	  { "[OPTION...]", STATUSES("the database is of a later release"), .groups = OPTIONS_GC } },
};

static void put_usage(FILE *out)
{
	fputs("usage: pmutab-sweep COMMAND [OPTION...]\n\n"
	      "Runs checks and benchmarks over a git history, and names the commit to blame:\n\n"
	      "  pmutab-sweep run -x 'make check' --bisect v1.0..HEAD\n\nCommands:\n",
	      out);
	for (size_t i = 0; i < ARRAY_SIZE(subcommands); i++)
		fprintf(out, "  %-8s%s\n", subcommands[i].name, subcommands[i].summary);
	fputs("\nWithout a range, each takes that of the latest sweep, and its tasks.\n"
	      "'pmutab-sweep help COMMAND' describes one; 'pmutab-sweep --version' gives the release.\n"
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
			_exit(STATUS_TROUBLE);
	signal(SIGPIPE, SIG_IGN);
	signal(SIGCHLD, SIG_DFL);
	setvbuf(stderr, error_buffer, _IOLBF, sizeof(error_buffer));
}

static int run_subcommand(const struct subcommand *subcommand, int argc, char **argv)
{
	struct usage usage = subcommand->usage;
	struct arguments arguments;
	char about[128];
	int status;

	snprintf(about, sizeof(about), "%c%s.", toupper(*subcommand->summary),
		 subcommand->summary + 1);
	usage.about = about;
	this_program.command = subcommand->name;
	arguments_parse(&arguments, &usage, argc, argv);
	status = subcommand->run(&arguments);
	arguments_free(&arguments);
	return status;
}

int main(int argc, char **argv)
{
	this_program.name = "pmutab-sweep";
	this_program.version = PMUTAB_VERSION;
	prepare_process();
	argc = options_expand_help(argc, argv);
	/* This is how a sweep starts each run. */
	if (argc == 3 && !strcmp(argv[1], "runner") && *argv[2] != '-')
		return flush_output(runner_main(argv[2]));
	for (size_t i = 0; argc > 1 && i < ARRAY_SIZE(subcommands); i++) {
		if (!strcmp(argv[1], subcommands[i].name))
			return flush_output(run_subcommand(&subcommands[i], argc - 1, argv + 1));
	}
	options_no_command(argv[1], put_usage);
}
