// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab reclaim: cleans up after dead jobs, and says where the ledger and the kernel disagree. */
#include "tools/cli/commands.h"
#include "tools/cli/report.h"

#include <getopt.h>
#include <pmutab/ledger.h>
#include <stdio.h>

static const char help[] =
	"usage: pmutab reclaim [--keep]\n"
	"\n"
	"Tears down dead and stuck leases, checks the ledger against the kernel's cgroups, and\n"
	"collects finished leases. Root does so for every user. Running jobs are left alone.\n"
	"\n"
	"  --keep            leave finished leases listed\n"
	"\n"
	"Exit status: 0 done, 1 something is still stuck or does not agree, 2 wrong usage or a\n"
	"system failure.\n";

static void print_finding(void *collected, enum pmutab_finding finding, const char *id,
			  const char *message)
{
	static const char *const labels[] = {
		[PMUTAB_RECLAIMED] = "reclaimed",
		[PMUTAB_STILL_STUCK] = "stuck",
		[PMUTAB_MISMATCH] = "mismatch",
	};

	if (finding == PMUTAB_COLLECTED)
		++*(unsigned int *)collected;
	else
		printf("%s %s: %s\n", labels[finding], id, message);
}

int cmd_reclaim(int argc, char **argv)
{
	static const struct option options[] = {
		{ "keep", no_argument, NULL, 256 },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	unsigned int collected = 0;
	struct pmutab_reclaim_options reclaim = { sizeof(reclaim), .report = print_finding,
						  .context = &collected };
	struct pmutab_error error;
	int option, problems;

	while ((option = getopt_long(argc, argv, ":h", options, NULL)) != -1) {
		if (option == 'h')
			return fputs(help, stdout) < 0;
		if (option != 256)
			return report_odd_option(option, argv);
		reclaim.keep_finished = true;
	}
	if (optind < argc)
		return report_usage("unexpected argument '%s'", argv[optind]);
	problems = pmutab_reclaim(&reclaim, &error);
	if (problems < 0) {
		report_error("%s", error.message);
		return STATUS_TROUBLE;
	}
	if (collected)
		printf("collected %u finished lease%s\n", collected, collected == 1 ? "" : "s");
	return problems ? STATUS_REFUSED : 0;
}
