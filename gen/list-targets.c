// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen targets: the names that --target takes, or the one that fits a tree. */
#include <stdio.h>
#include <unistd.h>

#include "gen/commands.h"
#include "gen/os/pool.h"
#include "gen/read/report.h"
#include "gen/targets.h"

static const struct usage usage = {
	.synopsis = "[DIR]",
	.about =
		"Lists the names that --target takes. With DIR, an event tree, it prints the one that the\n"
		"tree's pmu-events.h, jevents.py and metric.py call for.",
	.statuses = "0 done, 1 no target fits the tree, 2 wrong usage or a system failure.",
	.most_operands = 1,
};

static void list_targets(void)
{
	for (const struct release *release = releases; release->name; release++)
		puts(release->name);
	puts(NATIVE_TARGET);
}

static enum status print_target_of(const char *folder)
{
	struct choice choice;

	pool_prepare(1);
	if (access(folder, F_OK))
		fatal("there is no folder %s", folder);
	target_choose(&choice, NULL, folder);
	if (choice.survey.doubts.count)
		return diags_report(&choice.survey.doubts);
	puts(choice.name);
	return STATUS_OK;
}

enum status command_targets(int argc, char **argv)
{
	char **operands = options_parse(&usage, &(struct option_row){ 0 }, argc, argv);

	if (*operands)
		return print_target_of(*operands);
	list_targets();
	return STATUS_OK;
}
