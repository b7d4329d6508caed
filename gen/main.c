// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen: picks the command. Without one, the arguments are those of jevents.py. */
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gen/base/bytes.h"
#include "gen/commands.h"
#include "gen/os/pool.h"
#include "gen/targets.h"
#include "tools/lib/base/command-line.h"

static const struct command {
	const char *name, *summary;
	enum status (*run)(int argc, char **argv);
} commands[] = {
	{ "check", "report the mistakes in a tree", command_check },
	{ "diff", "say what has changed in meaning between two trees or models", command_diff },
	{ "fmt", "lay out JSON files", command_fmt },
	{ "show", "trace a CPU id to its model, and a name to its values", command_show },
	{ "targets", "list the targets, or name the one that fits a tree", command_targets },
	{ "workers", "run a command with the number of processes that it may use",
	  command_workers },
	{ NULL, NULL, command_generate },
};

void list_commands(void)
{
	for (const struct command *command = commands; command->name; command++)
		printf("  %-9s%s\n", command->name, command->summary);
}

void usage_error(const char *command, const char *format, ...)
{
	char message[1024];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	fatal("%s\nTry 'pmutab-gen %s%s--help'.", message, command, *command ? " " : "");
}

static enum status flush_output(enum status status)
{
	if (fflush(stdout) || ferror(stdout))
		fatal("cannot write the output: %s", strerror(errno));
	return status;
}

void option_error(const char *command, int result, char **argv)
{
	struct odd_option odd = pmutab__odd_option(result, argv);

	if (!odd.asks_for_version)
		usage_error(command, "%s", odd.complaint);
	puts("pmutab-gen " PMUTAB_VERSION);
	exit(flush_output(STATUS_OK));
}

unsigned int must_be_jobs(const char *command, const char *argument)
{
	char *end;
	unsigned long jobs = strtoul(argument, &end, 10);

	if (!is_digit(*argument) || *end || !jobs)
		usage_error(command, "--jobs must be a whole number from 1 up, not '%s'", argument);
	return jobs < POOL_MOST_WORKERS ? jobs : POOL_MOST_WORKERS;
}

const char *must_be_target(const char *command, const char *name)
{
	if (!strcmp(name, "auto"))
		return NULL;
	if (!target_is_known(name))
		usage_error(command, "unknown target '%s'; 'pmutab-gen targets' lists them", name);
	return name;
}

int main(int argc, char **argv)
{
	const struct command *command = commands;
	bool names_topic = argc > 1 && !strcmp(argv[1], "help");

	argc = pmutab__expand_help(argc, argv);
	while (command->name && (argc < 2 || strcmp(command->name, argv[1])))
		command++;
	if (command->name)
		return flush_output(command->run(argc - 1, argv + 1));
	if (argc > 1 && *argv[1] != '-' && (argc == 2 || names_topic))
		usage_error("", "unknown command '%s'; to generate, give ARCH MODEL DIR", argv[1]);
	return flush_output(command->run(argc, argv));
}
