// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen diff: its command line, and its steps. */
#include <stdio.h>

#include "gen/analysis/git.h"
#include "gen/commands.h"
#include "gen/diff/sides.h"
#include "gen/os/pool.h"
#include "gen/read/report.h"
#include "gen/targets.h"

static const struct usage usage = {
	.synopsis = "[OPTION...] OLD NEW",
	.about =
		"Says what has changed in meaning, by model. OLD and NEW are two event trees, two\n"
		"architectures or two models. Each is a folder, or REV or REV:PATH in this git\n"
		"repository. One may be a checkout of Intel's or Arm's event lists.",
	.statuses =
		"0 equal, 1 different, 2 a side cannot be read, NEW has errors, or wrong usage.",
	.most_operands = 2,
};

#define FORMATS "text json markdown"

static void (*const writers[])(const struct comparison *comparison,
			       bool all) = { comparison_write_text, comparison_write_json,
					     comparison_write_markdown };

struct options {
	int format;
	const char *arch, *model;
	unsigned int jobs;
	bool all;
};

/* Returns OLD and NEW. */
static char **parse_options(struct options *options, int argc, char **argv)
{
	const struct option_row rows[] = {
		{ 0, "format", "F", "text, json or markdown", .choice = &options->format,
		  .words = FORMATS },
		{ 0, "arch", "A", "only this architecture of two trees", .text = &options->arch },
		MODEL_OPTION(&options->model, "only this model, such as skylake or arm/cortex-a53"),
		{ 0, "all", NULL,
		  "fold nothing: show texts, whole formulas, and each change in each model",
		  .flag = &options->all },
		JOBS_OPTION(&options->jobs),
		{ 0 },
	};
	char **sides = options_parse(&usage, rows, argc, argv);

	if (!sides[0] || !sides[1])
		usage_error("expected OLD and NEW");
	return sides;
}

/* Whether whole files are missing from what was read, so that their entries would seem removed. */
static bool is_incomplete(const struct tree *tree)
{
	for (const struct diag *diag = tree->diags.first; diag; diag = diag->next) {
		if (diag_hides_others(diag))
			return true;
	}
	return false;
}

/*
 * Both sides are read as the newest perf reads them, so that two releases can be compared, but each
 * with the tables of its own jevents.py. A side that has none borrows the other's.
 */
static void choose_dialects(struct side sides[2], struct pmu_facts *facts)
{
	struct choice choices[2];

	for (int i = 0; i < 2; i++) {
		target_choose(&choices[i], NATIVE_TARGET, sides[i].request.folder);
		target_warn(&choices[i]);
	}
	for (int i = 0; i < 2; i++)
		sides[i].request.dialect =
			choices[choices[i].survey.jevents.digest ? i : !i].dialect;
	if (choices[1].survey.nearest && !choices[1].survey.doubts.count)
		facts->target = choices[1].survey.nearest->name;
	else if (!choices[1].survey.nearest)
		facts->target = release_newest()->name;
	pmu_facts_add_built_in(facts);
}

enum status command_diff(int argc, char **argv)
{
	struct options options = { 0 };
	char **names = parse_options(&options, argc, argv);
	struct side sides[2] = { { .name = names[0] }, { .name = names[1] } };
	struct tree *old = &sides[0].tree, *new = &sides[1].tree;
	struct pmu_facts facts = { 0 };
	struct comparison comparison = { old, new, .model = options.model, .facts = &facts };
	enum status status = STATUS_TROUBLE;

	pool_prepare(options.jobs);
	if (!sides_find(sides, options.arch))
		return STATUS_TROUBLE;
	choose_dialects(sides, &facts);
	sides_load(sides, &comparison);
	diags_report(&old->diags);
	diags_report(&new->diags);

	/* The errors of OLD may be just what the change mends. */
	if (!is_incomplete(old) && !is_incomplete(new)) {
		if (comparison.vendor) {
			compare_with_vendor(&comparison);
		} else {
			compare_trees(&comparison);
			compare_findings(&comparison);
		}
		writers[options.format](&comparison, options.all);
		if (!new->diags.count)
			status = comparison_is_equal(&comparison) && !old->diags.count
					 ? STATUS_OK
					 : STATUS_REFUSED;
	}
	git_finish();
	comparison_free(&comparison);
	free(facts.machines.at);
	tree_free(old);
	tree_free(new);
	return status;
}
