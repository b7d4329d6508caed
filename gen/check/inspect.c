// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Records and files are checked as they are read; then the pool shares out models and mapfiles. */
#include "gen/check/inspect.h"

#include "gen/check/reading.h"
#include "gen/check/rules.h"
#include "gen/native/topology.h"
#include "gen/os/pool.h"
#include "gen/vendor/vendor.h"

static void resolve(struct model_view *view, size_t symbol, const struct written *written,
		    bool in_threshold)
{
	for (size_t i = 0; written->formula && i < written->formula->reference_count; i++) {
		const struct reference *reference = &written->formula->references[i];
		struct resolution resolution =
			names_resolve(&view->names, reference, view->names.symbols.at[symbol].pmu);

		if (resolution.meaning != MEANS_EVENT && resolution.meaning != MEANS_OUTSIDE)
			*array_push(&view->uses) = (struct use){ symbol, written, reference,
								 resolution, in_threshold };
	}
}

static void inspect_model(struct model_view *view)
{
	names_index(&view->names, view->tree, view->model);
	standards_choose(&view->standards, view->tree, view->model->arch);
	view->uses.count = 0;
	for (size_t i = 0; i < view->names.symbols.count; i++) {
		const struct symbol *symbol = &view->names.symbols.at[i];

		if (symbol->metric) {
			resolve(view, i, &notes_of(view->tree, symbol->entry)->metric->expr, false);
			resolve(view, i, &notes_of(view->tree, symbol->entry)->metric->threshold,
				true);
		}
	}
	for (const struct rule *rule = rules; rule->name; rule++) {
		view->rule = rule->name;
		if (rule->model)
			rule->model(view);
	}
}

/*
 * The first line is the header, unless it has a model's folder or a row's type in its place. The
 * usual header may also come later, except for Linux 6.1, whose jevents.py drops no row.
 */
static bool is_header(const struct tree *tree, const struct mapfile_row *row)
{
	const struct csv_row *csv = &row->csv;

	if (row->model)
		return false;
	if (csv->first_line)
		return csv->field_count < 4 || strcmp(csv->fields[3].text, "core");
	return csv->field_count > 2 && !strcmp(csv->fields[2].text, "Filename") &&
	       tree_has(tree, METRIC_TABLES);
}

static void inspect_arch(const struct tree *tree, const struct arch *arch, struct diags *diags)
{
	struct arch_view view = { .tree = tree, .arch = arch, .diags = diags };

	view.referenced = xcalloc(tree->models.count + 1, sizeof(*view.referenced));
	array_for_each(row, &arch->rows) {
		*array_push(&view.lines) =
			(struct mapfile_line){ row->csv, row->model, is_header(tree, row), false };
		if (row->model)
			view.referenced[row->model->index] = true;
	}
	for (const struct rule *rule = rules; rule->name; rule++) {
		view.rule = rule->name;
		if (rule->arch)
			rule->arch(&view);
	}
	free(view.lines.at);
	free(view.referenced);
}

/* The tasks are the architectures, and then the models. */
static void *run_task(struct pool_job *job, size_t task, bool may_decline)
{
	struct model_view *view = job->context;
	const struct tree *tree = view->tree;
	struct diags *diags = store_alloc(sizeof(*diags));

	(void)may_decline;
	if (task < tree->archs.count) {
		/* A vendor's folders and rows are of our own making. */
		if (tree->archs.at[task]->inspected && !tree->archs.at[task]->lone &&
		    !vendor_of(&tree->request))
			inspect_arch(tree, tree->archs.at[task], diags);
		return diags;
	}
	view->model = tree->models.at[task - tree->archs.count];
	view->diags = diags;
	if (view->model->arch->inspected)
		inspect_model(view);
	return diags;
}

void inspect_tree(struct tree *tree, const struct tree_request *request,
		  const struct pmu_facts *facts)
{
	struct model_view view = { .tree = tree, .facts = facts };
	struct pool_job job = { .run = run_task, .context = &view };

	load_and_check(tree, request, facts);

	/* Past a limit, the walk has dropped the files. */
	job.count = tree->files.count || !tree->bytes ? tree->archs.count + tree->models.count : 0;
	job.independent = job.count;
	pool_run(&job);
	for (size_t i = 0; i < job.count; i++)
		diags_append(&tree->diags, job.results[i]);
	if (request->arch)
		topology_files_check(tree);
	free(view.uses.at);
	free(view.drivers.machines.at);
	rereader_free(&view.rereader);
	free(view.standards.files.at);
	names_free(&view.names);
}
