// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen diff: its command line, and reading the two sides. */
#include <stdio.h>

#include "gen/commands.h"
#include "gen/diff/changes.h"
#include "gen/diff/git.h"
#include "gen/os/pool.h"
#include "gen/read/report.h"
#include "gen/targets.h"

static const struct usage usage = {
	.synopsis = "[OPTION...] OLD NEW",
	.about =
		"Says what has changed in meaning, by model. OLD and NEW are two event trees, two\n"
		"architectures or two models. Each is a folder, or REV:PATH in this git repository.",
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
	const char *arch;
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
		{ 0, "all", NULL,
		  "fold nothing: show changed texts, and all of an added or removed model",
		  .flag = &options->all },
		JOBS_OPTION(&options->jobs),
		{ 0 },
	};
	char **sides = options_parse(&usage, rows, argc, argv);

	if (!sides[0] || !sides[1])
		usage_error("expected OLD and NEW");
	return sides;
}

/*
 * Both sides are read as the newest perf reads them, so that two releases can be compared, but each
 * with the tables of its own jevents.py. A side that has none borrows the other's.
 */
static void choose_dialects(struct tree_request requests[2])
{
	struct choice choices[2];

	for (int i = 0; i < 2; i++) {
		target_choose(&choices[i], NATIVE_TARGET, requests[i].folder);
		target_warn(&choices[i]);
	}
	for (int i = 0; i < 2; i++)
		requests[i].dialect = choices[choices[i].survey.jevents.digest ? i : !i].dialect;
}

/* Where one side names less than the other, the same part is taken of both. */
static enum scope plan(const struct options *options, char **names, struct tree_request requests[2])
{
	enum scope scopes[2];
	int narrow;

	for (int i = 0; i < 2; i++) {
		size_t fixed;
		const char *path = git_mount(names[i], &fixed);

		requests[i] = (struct tree_request){ .without_built_in = true };
		scopes[i] = scope_of(path, fixed, &requests[i]);
		if (options->arch && scopes[i] == SCOPE_TREE) {
			requests[i].arch = options->arch;
			scopes[i] = SCOPE_ARCH;
		}
	}
	narrow = scopes[1] > scopes[0];
	if (scopes[!narrow] >= SCOPE_MODEL || scopes[0] == scopes[1])
		return scopes[narrow];
	if (scopes[narrow] == SCOPE_LONE_MODEL)
		usage_error("%s is one model, and %s is more", names[narrow], names[!narrow]);
	if (scopes[!narrow] == SCOPE_TREE)
		requests[!narrow].arch = requests[narrow].arch;
	requests[!narrow].models = requests[narrow].models;
	return scopes[narrow];
}

/* Whether whole files are missing from what was read, so that their entries would seem removed. */
static bool is_incomplete(const struct tree *tree)
{
	for (const struct diag *diag = tree->diags.first; diag; diag = diag->next) {
		if (!diag->rule || !strcmp(diag->rule, "json-syntax"))
			return true;
	}
	return false;
}

enum status command_diff(int argc, char **argv)
{
	struct options options = { 0 };
	char **sides = parse_options(&options, argc, argv);
	struct tree old, new;
	struct comparison comparison = { .old = &old, .new = &new };
	enum status status = STATUS_TROUBLE;
	struct tree_request requests[2];

	pool_prepare(options.jobs);
	if (scope_refuses_file(sides[0]) || scope_refuses_file(sides[1]))
		return STATUS_TROUBLE;
	comparison.scope = plan(&options, sides, requests);
	choose_dialects(requests);
	tree_load(&old, &requests[0]);
	tree_load(&new, &requests[1]);
	diags_report(&old.diags);
	diags_report(&new.diags);
	git_finish();

	/* The errors of OLD may be just what the change mends. */
	if (!is_incomplete(&old) && !is_incomplete(&new)) {
		compare_trees(&comparison);
		writers[options.format](&comparison, options.all);
		if (!new.diags.count)
			status = comparison_is_equal(&comparison) && !old.diags.count
					 ? STATUS_OK
					 : STATUS_REFUSED;
	}
	free(comparison.models.at);
	free(comparison.rows.at);
	free(comparison.groups.at);
	tree_free(&old);
	tree_free(&new);
	return status;
}
