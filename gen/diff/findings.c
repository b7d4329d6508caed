// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What "check" finds on only one side of a change. */
#include "gen/base/dict.h"
#include "gen/check/inspect.h"
#include "gen/diff/changes.h"
#include "gen/os/paths.h"

/* As in a baseline, a finding is known by its model, rule, name and detail, and not by its line. */
static intern_id key_of_finding(const struct finding *finding, const char *model)
{
	const struct diag *diag = finding->diag;

	return intern_string(store_printf("%s\n%s\n%s\n%s", model, finding->rule->name,
					  diag->subject ?: "", diag->detail ?: ""));
}

/* Beside a model outside any tree, one inside is checked without its tree too. */
static struct tree_request request_for(const struct comparison *comparison, const struct tree *side)
{
	const struct tree *other = side == comparison->old ? comparison->new : comparison->old;
	struct tree_request request = side->request;

	if (request.arch && !other->request.arch && comparison->scope == SCOPE_LONE_MODEL) {
		request = other->request;
		request.folder = path_join(path_join(side->request.folder, side->request.arch),
					   side->request.models);
		request.dialect = side->request.dialect;
	}
	return request;
}

/* The part of the finding's folder that both sides share, or NULL if it is not being compared. */
static const char *shared_part(const struct comparison *comparison, const struct tree *tree,
			       const struct finding *finding)
{
	const struct tree_request own = request_for(comparison, tree), *request = &own;
	const char *below = finding->model, *arch;

	if (request->arch && comparison->scope != SCOPE_TREE)
		below = path_below(request->arch, below);
	if (request->arch && comparison->scope >= SCOPE_MODEL)
		return path_is_in(below, request->models) ? path_below(request->models, below)
							  : NULL;
	if (!comparison->model)
		return below;
	arch = request->arch ? store_copy(finding->model, strcspn(finding->model, "/")) : "";
	return model_is_named(arch, path_below(arch, finding->model), comparison->model) ? below
											 : NULL;
}

static void gather(struct findings *findings, const struct comparison *comparison,
		   const struct tree *side)
{
	enum severity severities[MOST_RULES];
	struct tree_request request = request_for(comparison, side);
	struct tree tree;

	for (const struct rule *rule = rules; rule->name; rule++)
		severities[rule - rules] = rule->severity;
	request.without_built_in = false;
	if (request.arch && !vendor_of(&request))
		request.models = "all";
	inspect_tree(&tree, &request, comparison->facts);
	findings_gather(findings, &tree, NULL, severities);
	tree_free(&tree);
}

/* Returns a dictionary of counts, by key. */
static const void *count_all(const struct comparison *comparison, const struct tree *side,
			     const struct findings *findings)
{
	const void *counts = store_alloc(1);

	array_for_each(finding, &findings->list) {
		const char *model = shared_part(comparison, side, finding);
		intern_id key = model ? key_of_finding(finding, model) : 0;
		size_t *count = (size_t *)dict_get(counts, key, 0);

		if (!count)
			count = (size_t *)dict_set(counts, key, 0, store_alloc(sizeof(*count)));
		++*count;
	}
	return counts;
}

static void keep_unmatched(const struct comparison *comparison, const struct tree *side,
			   struct findings *findings, const void *others)
{
	size_t kept = 0;

	array_for_each(finding, &findings->list) {
		const char *model = shared_part(comparison, side, finding);
		size_t *count =
			model ? (size_t *)dict_get(others, key_of_finding(finding, model), 0)
			      : NULL;

		if (count && *count)
			--*count;
		else if (model)
			findings->list.at[kept++] = *finding;
		finding->diag->other.path = NULL;
	}
	findings->list.count = kept;
	findings_locate(findings);
}

/* Puts first the findings on entries that were there before, since those have been spoilt. */
static void put_regressions_first(struct comparison *comparison)
{
	struct findings *brought = &comparison->brought;
	const void *spoilt = store_alloc(1);
	struct finding *sorted = xcalloc(brought->list.count + 1, sizeof(*sorted));
	size_t count = 0;

	array_for_each(model, &comparison->models) {
		for (size_t i = 0; (*model)->new &&i < (*model)->count; i++) {
			const struct change *change = &(*model)->changes[i];
			intern_id name = change_record(change)->field[name_field(change->metric)];

			if (change->old && change->new)
				dict_set(spoilt, intern_string((*model)->new->path), lower_of(name),
					 spoilt);
		}
	}
	for (int rank = 0; rank < 4; rank++) {
		array_for_each(finding, &brought->list) {
			const char *name = finding->diag->subject ?: "";
			bool is_old = dict_get(
				spoilt, intern_string(path_folder(finding->diag->place.path)),
				intern_lower(name, strlen(name)));

			if (rank == 2 * !is_old + (finding->severity != SEVERITY_ERROR))
				sorted[count++] = *finding;
		}
	}
	free(brought->list.at);
	brought->list.at = sorted;
	brought->list.capacity = count;
}

void compare_findings(struct comparison *comparison)
{
	const void *before, *after;

	gather(&comparison->mended, comparison, comparison->old);
	gather(&comparison->brought, comparison, comparison->new);
	before = count_all(comparison, comparison->old, &comparison->mended);
	after = count_all(comparison, comparison->new, &comparison->brought);
	keep_unmatched(comparison, comparison->old, &comparison->mended, after);
	keep_unmatched(comparison, comparison->new, &comparison->brought, before);
	put_regressions_first(comparison);
}
