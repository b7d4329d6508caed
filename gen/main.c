// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen: picks the command. Without one, the arguments are those of jevents.py. */
#include "gen/commands.h"

int main(int argc, char **argv)
{
	const struct gen_command *command = gen_commands;
	bool names_topic = argc > 1 && !strcmp(argv[1], "help");

	this_program.name = "pmutab-gen";
	this_program.version = PMUTAB_VERSION;
	argc = options_expand_help(argc, argv);
	while (command->name && (argc < 2 || strcmp(command->name, argv[1])))
		command++;
	this_program.command = command->name;
	if (command->name)
		return flush_output(command->run(argc - 1, argv + 1));
	if (argc > 1 && *argv[1] != '-' && (argc == 2 || names_topic))
		usage_error("unknown command '%s'; to generate, give ARCH MODEL DIR", argv[1]);
	return flush_output(command_generate(argc, argv));
}
