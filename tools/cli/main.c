// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab: finds the subcommand, and runs it or hands it to the program that has it. */
#include "tools/cli/commands.h"
#include "tools/cli/report.h"
#include "tools/lib/base/command-line.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct command {
	const char *name;
	const char *summary;
	int (*run)(int argc, char **argv);
	const char *program; /* has the command, if we do not */
	bool is_subcommand; /* of that program too, which must then be told the name */
};

static const struct command commands[] = {
	{ "list", "list events and metrics", .run = cmd_list },
	{ "topo", "draw the machine: packages, nodes, caches, cores, kinds", .run = cmd_topo },
	{ "alloc", "choose the best free CPUs", .run = cmd_alloc },
	{ "run", "hold CPUs, run a command on them, and measure it", .run = cmd_run },
	{ "leases", "list who holds which CPUs", .run = cmd_leases },
	{ "reclaim", "clean up after dead jobs", .run = cmd_reclaim },
	{ "host", "show load, memory, queues and the use of each CPU", .run = cmd_host },
	{ "gen", "compile a tree of event JSON into C tables", .program = "pmutab-gen" },
	{ "check", "find mistakes in a tree", .program = "pmutab-gen", true },
	{ "diff", "compare what two trees mean", .program = "pmutab-gen", true },
	{ "fmt", "lay out event JSON", .program = "pmutab-gen", true },
	{ "show", "print what a tree gives one CPU", .program = "pmutab-gen", true },
	{ "sweep", "find the commit that broke a check or benchmark", .program = "pmutab-sweep" },
	{ 0 },
};

static void print_help(FILE *out)
{
	fputs("usage: pmutab COMMAND [ARGUMENT...]\n\n", out);
	for (const struct command *command = commands; command->name; command++)
		fprintf(out, "  %-9s%s\n", command->name, command->summary);
	fputs("\n'pmutab help COMMAND' describes one; 'pmutab --version' gives the release.\n"
	      "Exit status: 0 done, 1 the input is wrong or the request cannot be met, 2 wrong usage or\n"
	      "a system failure.\n",
	      out);
}

/* Returns only if @program is not in the folder of this one. */
static void exec_beside(const char *program, char **argv)
{
	char path[PATH_MAX];
	ssize_t length = readlink("/proc/self/exe", path, sizeof(path));
	char *slash = length > 0 ? memrchr(path, '/', length) : NULL;

	if (slash && strlen(program) + 1 < (size_t)(path + sizeof(path) - slash)) {
		memcpy(slash + 1, program, strlen(program) + 1);
		execv(path, argv);
	}
}

/* @argv starts at the command's name, and has room before it. */
static int hand_over(const struct command *command, char **argv)
{
	if (command->is_subcommand)
		argv--;
	argv[0] = (char *)command->program;
	exec_beside(command->program, argv);
	execvp(command->program, argv);
	report_error("'%s' needs %s, which cannot be run from beside pmutab or from PATH: %s",
		     command->name, command->program, strerror(errno));
	return STATUS_TROUBLE;
}

static int dispatch(int argc, char **argv)
{
	for (const struct command *command = commands; command->name; command++) {
		if (strcmp(command->name, argv[0]))
			continue;
		if (command->program)
			return hand_over(command, argv);
		report_start(command->name);
		return command->run(argc, argv);
	}
	return report_usage("unknown %s '%s'", argv[0][0] == '-' ? "option" : "command", argv[0]);
}

static int run(int argc, char **argv)
{
	/* Its own commands are for pmutab-sweep to describe. */
	if (argc > 3 && !strcmp(argv[1], "help") && !strcmp(argv[2], "sweep")) {
		argv[1] = argv[2];
		argv[2] = (char *)"help";
	}
	argc = pmutab__expand_help(argc, argv);
	if (argc < 2 || pmutab__asks_for_help(argv[1])) {
		print_help(argc < 2 ? stderr : stdout);
		return argc < 2 ? STATUS_TROUBLE : 0;
	}
	if (pmutab__asks_for_version(argv[1]))
		report_version();
	return dispatch(argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
	return report_output(run(argc, argv));
}
