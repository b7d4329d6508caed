// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/walk.h"

#include "gen/base/bytes.h"
#include "gen/model/filter.h"
#include "gen/model/kinds.h"
#include "gen/model/mapfile.h"
#include "gen/os/files.h"

struct walk {
	struct tree *tree;
	struct filter filter;
	struct arch *arch;
	size_t items;
	bool over_limit;
};

/* Returns false, with nothing to free, after reporting why. */
static bool list(struct walk *walk, const char *path, struct folder_listing *listing)
{
	int error = folder_list(path, listing);

	walk->items += listing->items.count;
	if (error) {
		diag_unreadable(&walk->tree->diags, path, error);
		free(listing->items.at);
		return false;
	}
	tree_add_input(walk->tree, path, listing->inode);
	return true;
}

/* A file over its own limit is refused unread, and does not count here. */
static bool within_limits(struct walk *walk, const char *path)
{
	if (!walk->over_limit &&
	    (walk->items > TREE_MOST_ITEMS || walk->tree->bytes > TREE_LARGEST)) {
		diag_error(&walk->tree->diags, place_at(path, NO_OFFSET), NULL,
			   "the tree passes its limit here, of %d files and folders or %d MiB",
			   TREE_MOST_ITEMS, (int)(TREE_LARGEST >> 20));
		walk->over_limit = true;
	}
	return !walk->over_limit;
}

static bool is_json(const struct folder_item *item)
{
	return !item->is_folder && !item_is_lock(item) && ends_with(item->name, ".json");
}

/* Whether what cannot be examined may be a folder of events. A dead link "notes.txt" is none. */
static bool may_hide_folder(const struct folder_item *item)
{
	return item->error && (item->error != ENOENT || !strchr(item->name, '.'));
}

static bool holds_groups(const struct tree *tree, const char *name)
{
	if (tree_has(tree, ANY_GROUP_FILE))
		return ends_with(name, "metricgroups.json");
	return tree_has(tree, GROUP_FILE) && !strcmp(name, "metricgroups.json");
}

static enum file_kind kind_of_records(const struct tree *tree, const char *name)
{
	return holds_groups(tree, name) ? FILE_GROUPS : FILE_RECORDS;
}

static intern_id topic_of(const char *name)
{
	size_t suffix = ends_with(name, ".json") ? strlen(".json") : 0;
	char *topic = store_copy(name, strlen(name) - suffix);

	for (char *dash = topic; (dash = strchr(dash, '-'));)
		*dash = ' ';
	return intern_string(ends_with(name, "metrics.json") ? "metrics" : topic);
}

static void add_file(struct walk *walk, const char *path, const struct folder_item *item,
		     struct model *model, enum file_kind kind)
{
	struct file *file = store_alloc(sizeof(*file));
	struct tree *tree = walk->tree;

	*file = (struct file){ .kind = kind,
			       .arch = walk->arch,
			       .model = model,
			       .path = path,
			       .topic = topic_of(item->name),
			       .index = tree->files.count };
	*array_push(&tree->files) = file;
	tree_add_input(tree, file->path, item->inode);
	if (model)
		*array_push(&model->files) = file;
	tree->bytes += item->size <= SOURCE_LARGEST ? item->size : 0;
}

/* A folder that only groups others is a vendor's. */
static bool is_model(const struct tree *tree, const struct folder_listing *listing)
{
	bool has_models = false;

	array_for_each(item, &listing->items) {
		if (is_json(item) && !holds_groups(tree, item->name))
			return true;
		has_models |= item->is_folder && strcmp(item->name, "sys");
	}
	return !has_models;
}

static struct model *add_model(struct walk *walk, const char *path, const char *name)
{
	struct model *model = store_alloc(sizeof(*model));
	char *id = store_copy(name, strlen(name));

	for (char *at = id; (at = strpbrk(at, "/-"));)
		*at = '_';
	*model = (struct model){ .arch = walk->arch,
				 .path = path,
				 .name = name,
				 .id = id,
				 .sys = ends_with(path, "/sys"),
				 .index = walk->tree->models.count };
	*array_push(&walk->tree->models) = model;
	*array_push(&walk->arch->models) = model;
	return model;
}

static void refuse_deep_files(struct walk *walk, const char *path)
{
	struct folder_listing listing;
	bool holds_more = false;

	if (!list(walk, path, &listing))
		return;
	array_for_each(item, &listing.items)
		holds_more |= item->is_folder || is_json(item);
	if (holds_more)
		diag_error(
			&walk->tree->diags, place_at(path, NO_OFFSET), NULL,
			"this is more than %d folders below its architecture, so its files would be left out",
			TREE_DEEPEST_FOLDER);
	free(listing.items.at);
}

/* name is the path below the architecture, whose own folder has depth 0. */
static void walk_folder(struct walk *walk, const char *path, const char *name, int depth)
{
	struct folder_listing listing;
	struct model *model = NULL;

	if (!list(walk, path, &listing))
		return;
	if (depth && is_model(walk->tree, &listing))
		model = add_model(walk, path, name);
	for (size_t i = 0; i < listing.items.count && within_limits(walk, path); i++) {
		const struct folder_item *item = &listing.items.at[i];

		if (is_json(item) && depth) {
			add_file(walk, path_join(path, item->name), item, model,
				 kind_of_records(walk->tree, item->name));
		} else if (is_json(item) && strcmp(item->name, "topology.json")) {
			add_file(walk, path_join(path, item->name), item, NULL, FILE_STANDARD);
		} else if (item->is_folder || may_hide_folder(item)) {
			const char *below = path_join(name, item->name);

			if (filter_skips(&walk->filter, below) && !walk->arch->built_in)
				continue;
			if (depth < TREE_DEEPEST_FOLDER)
				walk_folder(walk, path_join(path, item->name), below, depth + 1);
			else
				refuse_deep_files(walk, path_join(path, item->name));
		}
	}
	free(listing.items.at);
}

static int by_name(const void *a, const void *b)
{
	return strcmp((*(struct model *const *)a)->name, (*(struct model *const *)b)->name);
}

const struct model *arch_find_model(const struct arch *arch, const char *name)
{
	const struct model wanted = { .name = name }, *key = &wanted;
	struct model **found = NULL;

	if (arch->models.count)
		found = bsearch(&key, arch->models.at, arch->models.count, sizeof(key), by_name);
	return found ? *found : NULL;
}

bool arch_is_built_in(const char *arch)
{
	return !strcmp(arch, "test") || !strcmp(arch, "common");
}

static void walk_arch(struct walk *walk, const char *name)
{
	const struct tree_request *request = &walk->tree->request;
	struct arch *arch = store_alloc(sizeof(*arch));

	arch->name = arch->kind = name;
	arch->path = path_join(request->folder, name);
	arch->built_in = arch_is_built_in(name);
	arch->inspected = request->inspect && (!arch->built_in || !strcmp(name, request->arch));
	*array_push(&walk->tree->archs) = arch;
	walk->arch = arch;
	walk_folder(walk, arch->path, "", 0);
	array_sort(&arch->models, by_name);
}

static bool is_arch(const struct tree *tree, const struct folder_item *item)
{
	return (item->is_folder || (item->error == ENOENT && may_hide_folder(item))) &&
	       item->name[0] != '.' && strcmp(item->name, "machines") &&
	       (tree_has(tree, COMMON_EVENTS) || strcmp(item->name, "common"));
}

static void walk_archs(struct tree *tree)
{
	const struct tree_request *request = &tree->request;
	bool all = !strcmp(request->arch, "all"), known = all || !strcmp(request->arch, "none");
	struct buffer names = { 0 };
	struct walk walk = { .tree = tree };
	struct folder_listing listing;
	struct diags ignored = { 0 };

	if (!list(&walk, request->folder, &listing))
		return;
	filter_parse(&walk.filter, request->models);
	for (size_t i = 0; i < listing.items.count && !walk.over_limit; i++) {
		const char *name = listing.items.at[i].name;
		bool named = !strcmp(name, request->arch);

		if (!is_arch(tree, &listing.items.at[i]))
			continue;
		known |= named;
		buffer_printf(&names, "%s%s", names.size ? ", " : "", name);
		if (all || named || (arch_is_built_in(name) && !request->without_built_in))
			walk_arch(&walk, name);
	}
	if (!known || !names.size)
		diag_error(&tree->diags, place_in_argument(1), NULL,
			   "unknown architecture '%s': %s has %s",
			   diag_quote(request->arch, strlen(request->arch)), request->folder,
			   names.size ? diag_quote(names.data, names.size) : "no folders");
	filter_finish(&walk.filter, known && !walk.over_limit ? &tree->diags : &ignored);

	filter_parse(&walk.filter, request->models);
	for (size_t i = 0; i < tree->archs.count && !walk.over_limit; i++)
		mapfile_read(tree, tree->archs.at[i],
			     path_join(tree->archs.at[i]->path, "mapfile.csv"), &walk.filter);
	filter_finish(&walk.filter, &ignored);

	if (walk.over_limit) {
		tree->files.count = 0;
		for (size_t i = 0; i < tree->models.count; i++)
			tree->models.at[i]->files.count = 0;
	}
	buffer_free(&names);
	free(listing.items.at);
}

bool folder_has_models(const char *path)
{
	struct folder_listing listing, below;
	bool found = false;

	folder_list(path, &listing);
	array_for_each(item, &listing.items) {
		if (found || !item->is_folder || *item->name == '.' || !strcmp(item->name, "sys"))
			continue;
		folder_list(path_join(path, item->name), &below);
		array_for_each(file, &below.items)
			found |= is_json(file);
		free(below.items.at);
	}
	free(listing.items.at);
	return found;
}

static void walk_lone_files(struct tree *tree)
{
	const struct tree_request *request = &tree->request;
	struct arch *arch = store_alloc(sizeof(*arch));
	struct walk walk = { .tree = tree, .arch = arch, .filter.everything = true };
	const char *kind = request->kind;

	if (!kind)
		kind = request->file ? kind_of_file(request->file)
				     : kind_of_folder(request->folder);
	*arch = (struct arch){ .name = "the files outside a tree",
			       .kind = kind ? kind : "",
			       .path = "",
			       .lone = true,
			       .inspected = request->inspect,
			       .standards_broken = !request->lender,
			       .lender = request->lender };
	*array_push(&tree->archs) = arch;
	if (request->file)
		add_file(&walk, request->file,
			 &(struct folder_item){ .name = path_name(request->file) },
			 add_model(&walk, request->folder, "model"),
			 kind_of_records(tree, path_name(request->file)));
	else if (folder_has_models(request->folder))
		walk_folder(&walk, request->folder, "", 0);
	else
		walk_folder(&walk, request->folder, "model", 1);
	array_sort(&arch->models, by_name);
	array_for_each(file, &tree->files)
		arch->standards_broken &= (*file)->kind != FILE_STANDARD;
}

void tree_walk(struct tree *tree)
{
	if (tree->request.arch)
		walk_archs(tree);
	else
		walk_lone_files(tree);
}
