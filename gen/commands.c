// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/commands.h"

#include "gen/targets.h"

const struct gen_command gen_commands[] = {
	{ "check", "report the mistakes in a tree", command_check },
	{ "diff", "say what has changed in meaning between two trees or models", command_diff },
	{ "fmt", "lay out JSON files", command_fmt },
	{ "import", "update a tree from a vendor's event lists", command_import },
	{ "pmus", "record this machine's PMUs and their terms, for check", command_pmus },
	{ "show", "trace a CPU id to its model, and a name to its values", command_show },
	{ "targets", "list the targets, or name the one that fits a tree", command_targets },
	{ "workers", "run a command with the number of processes that it may use",
	  command_workers },
	{ 0 },
};

void take_model(void *model, const char *option, const char *name)
{
	if (*(const char **)model)
		usage_error("%s may be given only once", option);
	*(const char **)model = name;
}

void take_target(void *target, const char *option, const char *name)
{
	(void)option;
	if (strcmp(name, "auto") && !target_is_known(name))
		usage_error("unknown target '%s'; 'pmutab-gen targets' lists them", name);
	*(const char **)target = strcmp(name, "auto") ? name : NULL;
}
