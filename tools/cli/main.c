// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab: finds the subcommand, and runs it or hands it to the program that has it. */
#include "tools/cli/commands.h"
#include "tools/cli/report.h"
#include "tools/common/options.h"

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
	{ "compare", "tell whether one command is faster than another", .run = cmd_compare },
	{ "leases", "list who holds which CPUs", .run = cmd_leases },
	{ "reclaim", "clean up after dead jobs", .run = cmd_reclaim },
	{ "host", "show load, memory, queues and the use of each CPU", .run = cmd_host },
	{ "gen", "compile a tree of event JSON into C tables", .program = "pmutab-gen" },
	{ "check", "find mistakes in a tree", .program = "pmutab-gen", true },
	{ "diff", "compare two trees, or a tree and a vendor's lists", .program = "pmutab-gen",
	  true },
	{ "import", "update a tree from a vendor's lists", .program = "pmutab-gen", true },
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

int main(int argc, char **argv)
{
	const struct command *command = commands;

	this_program.name = "pmutab";
	this_program.version = PMUTAB_VERSION;
	/* Its own commands are for pmutab-sweep to describe. */
	if (argc > 3 && !strcmp(argv[1], "help") && !strcmp(argv[2], "sweep")) {
		argv[1] = argv[2];
		argv[2] = (char *)"help";
	}
	argc = options_expand_help(argc, argv);
	while (command->name && (argc < 2 || strcmp(command->name, argv[1])))
		command++;
	if (!command->name)
		options_no_command(argv[1], print_help);
	if (command->program)
		return hand_over(command, argv + 1);
	this_program.command = command->name;
	report_library_warnings();
	return flush_output(command->run(argc - 1, argv + 1));
}
