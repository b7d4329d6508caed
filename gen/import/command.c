// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen import: its command line, its steps, and what it says of them. */
#include <stdio.h>

#include "gen/analysis/git.h"
#include "gen/analysis/scope.h"
#include "gen/check/inspect.h"
#include "gen/check/rules.h"
#include "gen/commands.h"
#include "gen/import/import.h"
#include "gen/model/kinds.h"
#include "gen/os/paths.h"
#include "gen/os/pool.h"
#include "gen/read/report.h"
#include "gen/targets.h"
#include "tools/common/text.h"

static const struct usage usage = {
	.synopsis = "[OPTION...] VENDOR TREE",
	.about =
		"Updates the models of an event tree from VENDOR, a checkout of Intel's or Arm's event\n"
		"lists. Metrics, local additions and layout stay. What the kernel's driver could not\n"
		"take is left out, and listed. \"pmutab-gen diff TREE VENDOR\" shows the differences\n"
		"without changing anything.",
	.statuses = "0 done, 1 bad input and nothing changed, 2 wrong usage or the system failed.",
	.most_operands = 2,
};

struct options {
	const char *vendor, *tree, *model, *target;
	struct string_list pmu_files;
	unsigned int jobs;
};

static void parse_options(struct options *options, int argc, char **argv)
{
	const struct option_row rows[] = {
		MODEL_OPTION(&options->model,
			     "update or add only this model, by its name or a CPU id"),
		PMUS_OPTION(&options->pmu_files),
		TARGET_OPTION(&options->target,
			      "write for this release of perf, in place of the tree's"),
		JOBS_OPTION(&options->jobs),
		{ 0 },
	};
	char **operands = options_parse(&usage, rows, argc, argv);

	if (!operands[0] || !operands[1])
		usage_error("expected VENDOR and TREE");
	options->vendor = operands[0];
	options->tree = operands[1];
}

/* One folder of Intel's stands for its model. */
static void find_vendor(struct import *import, struct options *options,
			struct tree_request *request)
{
	size_t fixed;
	const char *path = git_mount(options->vendor, &fixed);

	scope_of(path, fixed, request);
	import->vendor = vendor_of(request);
	if (!import->vendor)
		usage_error("%s is no folder with Intel's or Arm's event lists", options->vendor);
	if (!options->model && strcmp(request->models, "all"))
		options->model = store_copy(request->models, strcspn(request->models, ","));
}

static bool is_empty_folder(const char *path)
{
	struct folder_listing listing;
	bool is_empty = !folder_list(path, &listing);

	array_for_each(item, &listing.items)
		is_empty &= item->name[0] == '.';
	free(listing.items.at);
	return is_empty;
}

/* The whole architecture is read, even if the user has named one of its models. */
static void find_tree(struct import *import, struct options *options, struct tree_request *request)
{
	const struct vendor *vendor = import->vendor->vendor;
	enum scope scope = scope_of(options->tree, 0, request);
	const char *kind;

	if (!request->arch ||
	    (scope == SCOPE_TREE && !scope_holds_tree(request) && !is_empty_folder(options->tree)))
		usage_error("%s is no event tree: name one, or a part of one, or an empty folder",
			    options->tree);
	if (scope == SCOPE_TREE)
		request->arch = arch_of_kind(request->folder, vendor->kind);
	import->arch_path =
		path_join(request->folder, request->arch ? request->arch : vendor->kind);
	kind = request->arch ? kind_of_folder(import->arch_path) : NULL;
	if (kind && strcmp(kind, vendor->kind))
		usage_error("%s is for %s, and %s's lists are for %s", options->tree, kind,
			    vendor->name, vendor->kind);
	if (scope == SCOPE_MODEL) {
		import->within = request->models;
		options->model = options->model ?: request->models;
	}
	request->models = "all";
}

/* Other faults of the tree may be just what the import mends. */
static bool is_unreadable(const struct diags *diags, struct diags *fatal)
{
	for (const struct diag *diag = diags->first; diag; diag = diag->next) {
		if (diag_hides_others(diag))
			diags_add_copy(fatal, diag);
	}
	return fatal->count;
}

static void plan(struct import *import, const struct options *options, struct tree_request *own,
		 struct tree_request *lists, struct diags *diags)
{
	import->tree.request = *own;
	if (own->arch)
		tree_load(&import->tree, own);
	if (is_unreadable(&import->tree.diags, diags) ||
	    is_unreadable(&import->vendor->diags, diags))
		return;
	import->arch = import->tree.archs.count ? import->tree.archs.at[0] : NULL;
	choose_models(import, options->model);
	lists->models = pairings_models(&import->pairings);
	inspect_tree(&import->lists, lists, import->facts);
	if (is_unreadable(&import->lists.diags, diags))
		return;
	plan_entries(import);
	plan_rows(import);
}

static void say_count(struct string_list *parts, size_t count, const char *what)
{
	if (count)
		strings_adopt(parts, xasprintf("%zu %s", count, what));
}

static void say_outcome(const struct import *import, const struct outcome *outcome)
{
	const struct pairing *pairing = outcome->pairing;
	struct string_list parts = { 0 };
	char *joined;

	if (outcome->is_passed_over)
		strings_adopt(
			&parts,
			xasprintf(
				"not imported, since the list's %s is older than the tree's; --model takes it anyway",
				pairing->lists.at[0]->version));
	if (outcome->old_version)
		strings_adopt(&parts, xasprintf("%s -> %s", outcome->old_version,
						pairing->lists.at[0]->version));
	array_for_each(pattern, &outcome->new_rows)
		strings_adopt(&parts, xasprintf("a row for %s", *pattern));
	say_count(&parts, outcome->reencoded, "re-encoded");
	say_count(&parts, outcome->added, "added");
	say_count(&parts, outcome->updated, "otherwise updated");
	say_count(&parts, outcome->left_out.count, "left out:");
	joined = strings_join(&parts, ", ");
	if (parts.count)
		put_text_line(stdout, "%s%s%s%s: %s", path_name(import->arch_path),
			      *pairing->name ? "/" : "", pairing->name,
			      !pairing->model && outcome->added ? " (new model)" : "", joined);
	array_for_each(reason, &outcome->left_out)
		put_text_line(stdout, "  %s", *reason);
	free(joined);
	strings_free(&parts);
}

static void import_free(struct import *import)
{
	array_for_each(outcome, &import->outcomes) {
		free(outcome->new_rows.at);
		free(outcome->left_out.at);
	}
	free(import->outcomes.at);
	free(import->edits.at);
	buffer_free(&import->mapfile);
	pairings_free(&import->pairings);
	tree_free(&import->tree);
	tree_free(&import->lists);
}

enum status command_import(int argc, char **argv)
{
	struct tree_request own = { .takes_digests = true, .without_built_in = true };
	struct tree_request lists = { .without_built_in = true };
	struct options options = { 0 };
	struct pmu_facts facts = { 0 };
	struct import import = { .facts = &facts };
	struct diags diags = { 0 };
	struct choice choice;
	enum status status;

	parse_options(&options, argc, argv);
	pool_prepare(options.jobs);
	find_vendor(&import, &options, &lists);
	find_tree(&import, &options, &own);
	target_choose(&choice, options.target, own.folder);
	if (!options.target)
		target_warn(&choice);
	own.dialect = lists.dialect = dialect_for_vendors(choice.dialect);
	facts.target = target_release(&choice, options.target);

	if (pmu_facts_load(&facts, &options.pmu_files, &diags))
		plan(&import, &options, &own, &lists, &diags);
	if (!diags.count)
		import_write(&import, &diags);
	for (size_t i = 0; !diags.count && i < import.outcomes.count; i++)
		say_outcome(&import, &import.outcomes.at[i]);
	if (!diags.count && !import.edits.count && !import.mapfile.size)
		puts("Nothing has changed.");

	status = diags_report(&diags);
	git_finish();
	import_free(&import);
	free(facts.machines.at);
	strings_free(&options.pmu_files);
	return status;
}
