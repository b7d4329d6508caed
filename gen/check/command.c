// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen check: the steps from a tree to a report. */
#include <stdio.h>
#include <unistd.h>

#include "gen/analysis/git.h"
#include "gen/analysis/scope.h"
#include "gen/base/bytes.h"
#include "gen/check/baseline.h"
#include "gen/check/fix.h"
#include "gen/check/inspect.h"
#include "gen/check/options.h"
#include "gen/commands.h"
#include "gen/model/inputs.h"
#include "gen/os/files.h"
#include "gen/os/output.h"
#include "gen/os/pool.h"
#include "gen/read/report.h"
#include "gen/targets.h"
#include "gen/vendor/vendor.h"

/* One repair can lay the next fault bare, as a comma that hid the rest of its file does. */
#define MOST_FIX_ROUNDS 8

/* Whether a tree's reader takes a file of that name. */
static bool is_read_in_trees(const char *name)
{
	return ends_with(name, ".json") || !strcmp(name, "mapfile.csv");
}

/*
 * Returns the folder or file below the tree that findings must be in, or NULL for any. A model is
 * read with its whole architecture, whose mapfile and group descriptions it depends on.
 */
static const char *choose_scope(struct options *options, struct tree_request *request)
{
	size_t fixed;
	const char *path = git_mount(options->folder, &fixed), *within = NULL;
	const char *file = path_is_file(path) ? path : NULL;
	enum scope scope;

	if (fixed && options->fix)
		usage_error("--fix changes files on the disk, and %s is in git", options->folder);
	options->folder = file ? folder_of_file(file, fixed) : path;
	scope = scope_of(options->folder, fixed, request);
	if (file && vendor_of(request))
		usage_error("%s is one of a vendor's lists; name their folder", path);
	if (file && (scope == SCOPE_TREE || !request->arch || !is_read_in_trees(path_name(file))))
		*request = (struct tree_request){ .folder = options->folder, .file = file };
	if (vendor_of(request) && options->fix)
		usage_error("--fix is for Linux's format, and %s is a vendor's", path);
	if (!request->arch) {
		request->kind = options->arch;
		return NULL;
	}
	if (options->arch && scope != SCOPE_TREE && strcmp(options->arch, request->arch))
		usage_error("%s is part of %s, not of %s", path, request->arch, options->arch);
	if (options->arch)
		request->arch = options->arch;
	if (scope == SCOPE_MODEL) {
		within = path_join(request->arch, request->models);
		request->models = "all";
	}
	return file ? path_join(within ? within : request->arch, path_name(file + fixed)) : within;
}

static bool load_baseline(struct baseline *baseline, const char *path, struct diags *diags)
{
	struct source source = { 0 };
	bool loaded = source_read(&source, path, diags) && baseline_read(baseline, &source, diags);

	source_free(&source);
	return loaded;
}

/* Only a baseline or an empty file is written over, and its entries may be needed again. */
static bool load_old_baseline(struct baseline *baseline, const char *path, struct diags *diags)
{
	struct source source = { .takes_digest = true };
	bool loaded;

	if (output_is_stream(path) || access(path, F_OK))
		return true;
	loaded = source_read(&source, path, diags) &&
		 (!source.size || baseline_read(baseline, &source, diags));
	baseline->digest = source.digest;
	source_free(&source);
	if (!loaded)
		diag_error(
			diags, place_at(path, NO_OFFSET), NULL,
			"not written: it cannot be read as a baseline; mend it, remove it, or name another file");
	return loaded;
}

static void count_aloud(size_t count, const char *one, const char *many, const char **separator)
{
	if (!count)
		return;
	fprintf(stderr, "%s%zu %s", *separator, count, count == 1 ? one : many);
	*separator = ", ";
}

static void sum_up(const struct findings *findings, size_t fixed)
{
	const char *separator = "";
	size_t fixable = 0;

	for (size_t i = 0; i < findings->list.count; i++)
		fixable += findings->list.at[i].diag->repairs != NULL;
	count_aloud(findings_count(findings, SEVERITY_ERROR), "error", "errors", &separator);
	count_aloud(findings_count(findings, SEVERITY_WARNING), "warning", "warnings", &separator);
	count_aloud(fixable, "that --fix repairs", "that --fix repairs", &separator);
	count_aloud(fixed, "fixed", "fixed", &separator);
	count_aloud(findings->accepted, "in the baseline", "in the baseline", &separator);
	count_aloud(findings->stale, "entry of the baseline no longer needed",
		    "entries of the baseline no longer needed", &separator);
	if (*separator)
		fputc('\n', stderr);
}

static enum status run(const struct options *options, const struct tree_request *request,
		       const char *within, struct baseline *baseline, const struct pmu_facts *facts)
{
	struct coverage coverage = { within, options->severities };
	struct findings findings = { 0 };
	struct diags refusals;
	enum status status;
	size_t fixed = 0, failures;
	struct tree tree;

	if (!within && request->arch && strcmp(request->arch, "all"))
		coverage.folder = request->arch;
	for (int round = 0;; round++) {
		size_t now = 0;

		/* A file that was refused is tried again in the next round. */
		refusals = (struct diags){ 0 };
		inspect_tree(&tree, request, facts);
		/* No such folder or architecture: this is said as generation says it. */
		if (tree.diags.first && (!tree.archs.count || tree.diags.first->place.line)) {
			struct diags first = { tree.diags.first, tree.diags.first, 1 };

			first.first->next = NULL;
			tree_free(&tree);
			free(findings.list.at);
			return diags_report(&first);
		}
		findings_gather(&findings, &tree, within, options->severities);
		if (!options->new_baseline)
			baseline_apply(baseline, &findings, &coverage);
		if (options->fix && round < MOST_FIX_ROUNDS)
			fixed += now = fix_findings(&findings, &tree, options->folder, &refusals);
		if (!now)
			break;
		tree_free(&tree);
	}
	if (options->new_baseline && baseline_renew(baseline, &findings, &coverage))
		baseline_write(baseline, options->new_baseline, &refusals);
	else if (options->new_baseline)
		diag_error(&refusals, place_at(options->new_baseline, NO_OFFSET), NULL,
			   "not written until every file can be read");
	findings_locate(&findings);
	options->write(&findings);
	fflush(stdout);
	status = diags_report(&refusals);
	sum_up(&findings, fixed);

	failures =
		options->strict ? findings.list.count : findings_count(&findings, SEVERITY_ERROR);
	free(findings.list.at);
	tree_free(&tree);
	if (diags_have_trouble(&tree.diags))
		return STATUS_TROUBLE;
	return failures && status == STATUS_OK ? STATUS_REFUSED : status;
}

enum status command_check(int argc, char **argv)
{
	struct options options;
	struct tree_request request = { 0 };
	struct baseline baseline = { 0 };
	struct pmu_facts facts = { 0 };
	struct diags diags = { 0 };
	struct choice choice;
	const char *within;
	enum status status;
	bool loaded = true;

	check_parse_options(&options, argc, argv);
	pool_prepare(options.jobs);
	within = choose_scope(&options, &request);
	target_choose(&choice, options.target, request.folder);
	if (!options.target)
		target_warn(&choice);
	if (options.new_baseline && belongs_to_tree(request.folder, options.new_baseline))
		usage_error("%s would be read as a part of the tree; put the baseline elsewhere",
			    options.new_baseline);
	if (options.new_baseline)
		loaded = load_old_baseline(&baseline, options.new_baseline, &diags);
	else if (options.baseline)
		loaded = load_baseline(&baseline, options.baseline, &diags);
	facts.target = target_release(&choice, options.target);
	if (!loaded || !pmu_facts_load(&facts, &options.pmu_files, &diags)) {
		status = diags_report(&diags);
	} else {
		request.dialect = choice.dialect;
		request.takes_digests = options.fix;
		status = run(&options, &request, within, &baseline, &facts);
	}
	git_finish();
	free(baseline.entries.at);
	free(facts.machines.at);
	strings_free(&options.pmu_files);
	return status;
}
