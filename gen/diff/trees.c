// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Pairs the models of two trees by their paths, and shares the pairs out among the workers. */
#include "gen/diff/changes.h"
#include "gen/os/files.h"
#include "gen/os/pool.h"

struct keyed_model {
	const char *key;
	const struct model *model;
	bool is_new;
};

struct pair {
	const struct model *model[2]; /* old and new */
};

struct work {
	const struct comparison *comparison;
	ARRAY(struct keyed_model) models;
	ARRAY(struct pair) pairs;
	struct comparer comparer;
};

const char *model_title(const struct model *model)
{
	if (model->arch->lone)
		return model->path;
	return *model->name ? path_join(model->arch->name, model->name) : model->arch->name;
}

/* The path below what the command line has named, or NULL for a model that is not there. */
static const char *key_of_model(enum scope scope, const struct tree *tree,
				const struct model *model)
{
	const char *named = tree->request.arch ? tree->request.models : "model";
	size_t size = strlen(named);

	if (scope == SCOPE_TREE || scope == SCOPE_ARCH)
		return scope == SCOPE_TREE ? model_title(model) : model->name;
	if (strncmp(model->name, named, size) || (model->name[size] && model->name[size] != '/'))
		return NULL;
	return model->name + size;
}

static void add_models(struct work *work, const struct tree *tree, bool is_new)
{
	for (size_t i = 0; i < tree->models.count; i++) {
		const char *key = key_of_model(work->comparison->scope, tree, tree->models.at[i]);
		const char *wanted = work->comparison->model;

		if (key && (!wanted || model_is_named(tree->models.at[i]->arch->name,
						      tree->models.at[i]->name, wanted)))
			*array_push(&work->models) =
				(struct keyed_model){ key, tree->models.at[i], is_new };
	}
}

static int by_key(const void *a, const void *b)
{
	return strcmp(((const struct keyed_model *)a)->key, ((const struct keyed_model *)b)->key);
}

static void *compare_pair(struct pool_job *job, size_t task, bool may_decline)
{
	struct work *work = job->context;
	const struct pair *pair = &work->pairs.at[task];

	(void)may_decline;
	return compare_models(&work->comparer, work->comparison, pair->model[0], pair->model[1]);
}

static void compare_groups(struct comparison *comparison)
{
	const struct tree *a = comparison->old, *b = comparison->new;

	for (size_t i = 0, j = 0; i < a->descriptions.count || j < b->descriptions.count;) {
		int order = i == a->descriptions.count	 ? 1
			    : j == b->descriptions.count ? -1
							 : text_compare(a->descriptions.at[i].name,
									b->descriptions.at[j].name);
		const struct group_description *old = order <= 0 ? &a->descriptions.at[i++] : NULL;
		const struct group_description *new = order >= 0 ? &b->descriptions.at[j++] : NULL;

		if (order || old->description != new->description)
			*array_push(&comparison->groups) =
				(struct group_change){ order < 0 ? old->name : new->name,
						       old ? text_of(old->description) : NULL,
						       new ? text_of(new->description) : NULL };
	}
}

void compare_trees(struct comparison *comparison)
{
	struct work work = { .comparison = comparison };
	struct pool_job job = { .run = compare_pair, .context = &work };

	add_models(&work, comparison->old, false);
	add_models(&work, comparison->new, true);
	array_sort(&work.models, by_key);
	for (size_t i = 0; i < work.models.count; i++) {
		const struct keyed_model *model = &work.models.at[i];

		if (!i || by_key(model - 1, model))
			*array_push(&work.pairs) = (struct pair){ 0 };
		work.pairs.at[work.pairs.count - 1].model[model->is_new] = model->model;
	}
	if (comparison->model && !work.pairs.count)
		usage_error("neither side has a model '%s'", comparison->model);
	job.count = job.independent = work.pairs.count;
	pool_run(&job);
	for (size_t i = 0; i < job.count; i++) {
		const struct model_changes *changes = job.results[i];

		if (changes->count)
			*array_push(&comparison->models) = changes;
	}
	if (comparison->scope <= SCOPE_ARCH && comparison->old->request.arch &&
	    comparison->new->request.arch)
		compare_mapfiles(comparison);
	/* Descriptions belong to the whole tree. */
	if (!comparison->model)
		compare_groups(comparison);

	free(work.models.at);
	free(work.pairs.at);
	comparer_free(&work.comparer);
}

void comparison_free(struct comparison *comparison)
{
	free(comparison->models.at);
	free(comparison->rows.at);
	free(comparison->groups.at);
	free(comparison->brought.list.at);
	free(comparison->mended.list.at);
	free(comparison->versions.at);
	pairings_free(&comparison->pairings);
}
