// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab reclaim: cleans up after dead jobs, and says where the ledger and the kernel disagree. */
#include "tools/cli/commands.h"
#include "tools/cli/report.h"

#include <pmutab/ledger.h>
#include <stdio.h>

static const struct usage usage = {
	.synopsis = "[--keep]",
	.about =
		"Tears down dead and stuck leases, checks the ledger against the kernel's cgroups, and\n"
		"collects finished leases. Root does so for every user. Running jobs are left alone.",
	.statuses =
		"0 done, 1 something is still stuck or does not agree,\n2 wrong usage or a system failure.",
};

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
	unsigned int collected = 0;
	struct pmutab_reclaim_options reclaim = { sizeof(reclaim), .report = print_finding,
						  .context = &collected };
	const struct option_row rows[] = {
		{ 0, "keep", NULL, "leave finished leases listed", .flag = &reclaim.keep_finished },
		{ 0 },
	};
	struct pmutab_error error;
	int problems;

	options_parse(&usage, rows, argc, argv);
	problems = pmutab_reclaim(&reclaim, &error);
	if (problems < 0)
		fatal("%s", error.message);
	if (collected)
		printf("collected %u finished lease%s\n", collected, collected == 1 ? "" : "s");
	return problems ? STATUS_REFUSED : 0;
}
