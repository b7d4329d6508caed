// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen targets: the names that --target takes, or the one that fits a tree. */
#include <getopt.h>
#include <stdio.h>
#include <unistd.h>

#include "gen/commands.h"
#include "gen/os/pool.h"
#include "gen/read/report.h"
#include "gen/targets.h"

static const char help[] =
	"usage: pmutab-gen targets [DIR]\n"
	"\n"
	"Lists the names that --target takes. With DIR, an event tree, it prints the one that the\n"
	"tree's pmu-events.h, jevents.py and metric.py call for.\n"
	"\n"
	"Exit status: 0 done, 1 no target fits the tree, 2 wrong usage or a system failure.\n";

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
	static const struct option known[] = { { "help", no_argument, NULL, 'h' }, { 0 } };
	int option = getopt_long(argc, argv, ":h", known, NULL);

	if (option == 'h') {
		fputs(help, stdout);
		return STATUS_OK;
	}
	if (option != -1)
		option_error("targets", option, argv);
	if (argc - optind > 1)
		usage_error("targets", "unexpected argument '%s'", argv[optind + 1]);
	if (argv[optind])
		return print_target_of(argv[optind]);
	list_targets();
	return STATUS_OK;
}
