// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A mapfile marks an architecture, and so places the folders above and below it. */
#include "gen/analysis/scope.h"

#include <errno.h>

#include "gen/base/bytes.h"
#include "gen/model/kinds.h"
#include "gen/model/walk.h"
#include "gen/os/files.h"
#include "gen/read/report.h"
#include "gen/vendor/vendor.h"
#include "tools/common/text.h"

const char *path_below(const char *folder, const char *path)
{
	size_t size = strlen(folder);

	return strncmp(path, folder, size) ? path : path + size + strspn(path + size, "/");
}

bool path_is_in(const char *path, const char *folder)
{
	size_t size = strlen(folder);

	return !strncmp(path, folder, size) && (!path[size] || path[size] == '/');
}

static bool has_mapfile(const char *folder, size_t size, const char *below)
{
	int error = file_probe(store_printf("%.*s/%s/mapfile.csv", size ? (int)size : 1,
					    size ? folder : ".", below));

	return !error;
}

enum content {
	HOLDS_NOTHING_KNOWN,
	HOLDS_JSON,
	HOLDS_ARCHS,
	IS_UNREADABLE
};

static enum content content_of(const char *path)
{
	struct folder_listing listing;
	enum content content = folder_list(path, &listing) ? IS_UNREADABLE : HOLDS_NOTHING_KNOWN;

	for (size_t i = 0; i < listing.items.count && content < HOLDS_ARCHS; i++) {
		const struct folder_item *item = &listing.items.at[i];

		if (!item->is_folder && ends_with(item->name, ".json"))
			content = HOLDS_JSON;
		else if (item->is_folder && has_mapfile(path, strlen(path), item->name))
			content = HOLDS_ARCHS;
	}
	free(listing.items.at);
	return content;
}

/* The tree that a Linux checkout has below this folder of it, or NULL. */
static const char *tree_below(const char *path, size_t fixed)
{
	static const char *const ways[] = { "arch", "pmu-events/arch", "perf/pmu-events/arch",
					    "tools/perf/pmu-events/arch" };

	for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
		const char *slash = path[fixed] && !ends_with(path, "/") ? "/" : "";
		const char *below = store_printf("%s%s%s", path, slash, ways[i]);

		if (content_of(below) == HOLDS_ARCHS)
			return below;
	}
	return NULL;
}

static size_t without_slashes(const char *path, size_t fixed, size_t size)
{
	while (size > fixed && size > 1 && path[size - 1] == '/')
		size--;
	return size;
}

static size_t name_start(const char *path, size_t fixed, size_t end)
{
	while (end > fixed && path[end - 1] != '/')
		end--;
	return end;
}

/* Goes up by the names in the path, so that messages keep the user's spelling of it. */
static enum scope scope_by_ancestors(const char *path, size_t fixed, struct tree_request *request)
{
	size_t size = without_slashes(path, fixed, strlen(path)), end = size;

	for (int depth = 0; depth <= TREE_DEEPEST_FOLDER; depth++) {
		size_t start = name_start(path, fixed, end);
		size_t parent = without_slashes(path, fixed, start);
		const char *folder = parent ? store_copy(path, parent) : ".";
		const char *name = store_copy(path + start, end - start);

		if (end - start <= strspn(path + start, "."))
			break;
		if (has_mapfile(path, end, "") ||
		    (arch_is_built_in(name) && content_of(folder) == HOLDS_ARCHS)) {
			request->folder = folder;
			request->arch = name;
			if (depth)
				request->models = store_copy(path + end + 1, size - end - 1);
			return depth ? SCOPE_MODEL : SCOPE_ARCH;
		}
		end = parent;
	}
	return SCOPE_TREE;
}

bool scope_holds_tree(const struct tree_request *request)
{
	return !vendor_of(request) && content_of(request->folder) == HOLDS_ARCHS;
}

bool path_is_file(const char *path)
{
	int error = file_probe(path);

	return !error || error == ESPIPE;
}

const char *folder_of_file(const char *path, size_t fixed)
{
	size_t size = without_slashes(path, fixed, name_start(path, fixed, strlen(path)));

	return size ? store_copy(path, size) : ".";
}

bool scope_refuses_file(const char *path)
{
	const char *folder = folder_of_file(path, 0);
	struct diags diags = { 0 };

	if (!path_is_file(path))
		return false;
	diag_error(
		&diags, place_at(path, NO_OFFSET), NULL,
		"this is one file, and files depend on each other; name a model, an architecture or a tree, such as '%s'",
		diag_quote(folder, strlen(folder)));
	diags_report(&diags);
	return true;
}

const char *arch_of_kind(const char *tree, const char *kind)
{
	struct folder_listing listing;
	const char *found = NULL;

	folder_list(tree, &listing);
	array_for_each(item, &listing.items) {
		const char *path = path_join(tree, item->name);

		if (item->is_folder && has_mapfile(path, strlen(path), "") &&
		    !strcmp(kind_of_folder(path) ?: item->name, kind) &&
		    (!found || !strcmp(item->name, kind)))
			found = item->name;
	}
	free(listing.items.at);
	return found;
}

bool model_is_named(const char *arch, const char *model, const char *word)
{
	const char *wanted = store_copy(word, without_slashes(word, 0, strlen(word)));

	return path_is_in(model, wanted) || !strcmp(path_name(model), wanted) ||
	       (strchr(wanted, '/') && path_is_in(path_join(arch, model), wanted));
}

/* A folder below a vendor's mapfile stands for the models that have files in it. */
static bool narrow_to_vendor(struct tree_request *request)
{
	struct tree_request own = { .folder = path_join(request->folder, request->arch) };
	const char *folder = path_join(own.folder, request->models), *models = "";

	if (!vendor_mount(&own))
		return false;
	array_for_each(model, &vendor_of(&own)->models) {
		if (model->files.count && path_is_in(model->files.at[0]->origin, folder))
			models = store_printf("%s%s%s", models, *models ? "," : "", model->name);
	}
	if (!*models)
		usage_error("%s holds no model's events", folder);
	request->folder = own.folder;
	request->finish = own.finish;
	request->arch = "all";
	request->models = models;
	return true;
}

enum scope scope_of(const char *path, size_t fixed, struct tree_request *request)
{
	enum content content = content_of(path);
	const char *below;
	enum scope scope;
	char *real;

	request->folder = path;
	request->arch = request->models = "all";
	if (content >= HOLDS_ARCHS || vendor_mount(request))
		return SCOPE_TREE;
	scope = scope_by_ancestors(path, fixed, request);
	if (scope == SCOPE_TREE && !fixed && (real = realpath(path, NULL))) {
		scope = scope_by_ancestors(real, 0, request);
		free(real);
	}
	if (scope == SCOPE_MODEL && narrow_to_vendor(request))
		return SCOPE_TREE;
	if (scope != SCOPE_TREE)
		return scope;
	below = tree_below(path, fixed);
	if (below) {
		request->folder = below;
		return SCOPE_TREE;
	}
	if (folder_has_models(path))
		scope = SCOPE_ARCH;
	else if (content == HOLDS_JSON)
		scope = SCOPE_LONE_MODEL;
	if (scope != SCOPE_TREE)
		request->arch = NULL;
	return scope;
}
