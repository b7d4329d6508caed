// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Loading a tree: walk it, read the standard files, then share out the others and the sorting. */
#include "gen/model/tree.h"

#include "gen/base/dict.h"
#include "gen/model/content.h"
#include "gen/model/order.h"
#include "gen/model/standard.h"
#include "gen/model/walk.h"
#include "gen/os/pool.h"

/* What real trees add to the store, for so much JSON. */
#define STORE_PER_100_BYTES 38

/* Each process has its own copy. */
struct loader {
	struct tree *tree;
	struct reader reader;
	struct sorter sorter;
};

/* The lists of things in the store go there too: nothing in it may own other memory. */
#define move_to_store(array)                      \
	do {                                      \
		void *heap_ = (array)->at;        \
		(array)->at = store_array(array); \
		free(heap_);                      \
	} while (0)

static void keep_lists(struct tree *tree)
{
	for (size_t i = 0; i < tree->archs.count; i++) {
		move_to_store(&tree->archs.at[i]->models);
		move_to_store(&tree->archs.at[i]->rows);
	}
	for (size_t i = 0; i < tree->models.count; i++)
		move_to_store(&tree->models.at[i]->files);
}

static void read_standards(struct loader *loader)
{
	struct tree *tree = loader->tree;

	for (size_t i = 0; i < tree->files.count; i++) {
		struct file *file = tree->files.at[i];
		struct file_content *content;

		if (file->kind != FILE_STANDARD)
			continue;
		file->content = content = content_read(&loader->reader, tree, file);
		file->arch->standards_broken |= content->broken;
		for (size_t j = 0; j < content->count; j++)
			standard_add(tree, &content->entries[j], &content->diags);
	}
}

static void *read_file(struct loader *loader, const struct file *file, bool may_decline)
{
	struct file_content *content = (struct file_content *)file->content;

	if (!content)
		content = content_read(&loader->reader, loader->tree, file);
	/* What the system lacks now, descriptors or memory, it may have when no other reads. */
	return may_decline && diags_have_trouble(&content->diags) ? NULL : content;
}

/* Backwards, since files are taken in order: mostly the first look settles it. */
static bool is_read(const struct pool_job *job, const struct model *model)
{
	for (size_t i = model->files.count; i--;) {
		if (!pool_result(job, model->files.at[i]->index))
			return false;
	}
	return true;
}

static void *order_model(struct loader *loader, const struct pool_job *job,
			 const struct model *model)
{
	for (size_t i = 0; i < model->files.count; i++)
		order_add(&loader->sorter, loader->tree,
			  pool_result(job, model->files.at[i]->index));
	return order_finish(&loader->sorter, loader->tree, model);
}

/* The tasks are the files, and then the models. */
static void *run_task(struct pool_job *job, size_t task, bool may_decline)
{
	struct loader *loader = job->context;
	const struct tree *tree = loader->tree;

	if (task < tree->files.count)
		return read_file(loader, tree->files.at[task], may_decline);
	return order_model(loader, job, tree->models.at[task - tree->files.count]);
}

static size_t next_task(const struct pool_job *job, size_t task)
{
	const struct tree *tree = ((const struct loader *)job->context)->tree;
	const struct model *model = task < tree->files.count ? tree->files.at[task]->model : NULL;

	return model && is_read(job, model) ? tree->files.count + model->index : job->count;
}

/* No file makes an empty model ready, so its task is not waited for. */
static bool collect_model(struct pool_job *job, size_t task)
{
	static const struct model_tables empty;
	const struct tree *tree = ((const struct loader *)job->context)->tree;
	struct model *model = tree->models.at[task - tree->files.count];

	model->tables = model->files.count ? pool_result(job, task) : &empty;
	if (model->tables && tree->request.take_model)
		tree->request.take_model(model, tree->request.context);
	return model->tables;
}

static int by_group_name(const void *a, const void *b)
{
	return text_compare(((const struct group_description *)a)->name,
			    ((const struct group_description *)b)->name);
}

/* The last description of a group wins, so go backwards and keep the first. */
static void gather_descriptions(struct tree *tree)
{
	const void *seen = store_alloc(1);

	for (size_t i = tree->files.count; i--;) {
		const struct file_content *content = tree->files.at[i]->content;

		for (size_t j = content->descriptions ? content->count : 0; j--;) {
			const struct group_description *group = &content->descriptions[j];

			if (dict_get(seen, group->name, 0))
				continue;
			dict_set(seen, group->name, 0, group);
			*array_push(&tree->descriptions) = *group;
		}
	}
	array_sort(&tree->descriptions, by_group_name);
}

void tree_load(struct tree *tree, const struct tree_request *request)
{
	struct loader loader = { .tree = tree };
	struct pool_job job = {
		.run = run_task, .next = next_task, .collect = collect_model, .context = &loader
	};

	*tree = (struct tree){ .request = *request };
	tree_walk(tree);
	keep_lists(tree);
	if (tree->files.count) {
		uint64_t bytes = tree->bytes * (request->keeps_formulas ? 2 : 1);

		job.expected_bytes = bytes * STORE_PER_100_BYTES / 100;
		intern_expect(bytes);
		repeats_prepare(&loader.reader.repeats, tree->bytes);
	}
	read_standards(&loader);

	job.independent = tree->files.count;
	job.count = tree->files.count + tree->models.count;
	pool_run(&job);
	tree->workers = job.workers;

	for (size_t i = 0; i < tree->files.count; i++) {
		tree->files.at[i]->content = job.results[i];
		diags_append(&tree->diags, &tree->files.at[i]->content->diags);
	}
	for (size_t i = 0; i < tree->models.count; i++)
		diags_append(&tree->diags, &tree->models.at[i]->tables->diags);
	gather_descriptions(tree);
	reader_free(&loader.reader);
	sorter_free(&loader.sorter);
	if (request->finish)
		request->finish(tree);
}

void tree_free(struct tree *tree)
{
	free(tree->archs.at);
	free(tree->models.at);
	free(tree->files.at);
	free(tree->map.at);
	free(tree->descriptions.at);
	free(tree->inputs.at);
}
