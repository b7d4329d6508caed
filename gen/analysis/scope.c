// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A mapfile marks an architecture, and so places the folders above and below it. */
#include "gen/analysis/scope.h"

#include <errno.h>

#include "gen/base/bytes.h"
#include "gen/os/files.h"

const char *path_below(const char *folder, const char *path)
{
	size_t size = strlen(folder);

	return strncmp(path, folder, size) ? path : path + size + strspn(path + size, "/");
}

static bool has_mapfile(const char *folder, size_t size, const char *below)
{
	struct buffer path = { 0 }, text = { 0 };
	int error;

	buffer_printf(&path, "%.*s/%s/mapfile.csv", size ? (int)size : 1, size ? folder : ".",
		      below);
	error = file_read(path.data, 0, &text);
	buffer_free(&path);
	buffer_free(&text);
	return !error || error == EFBIG;
}

/* SCOPE_TREE or SCOPE_LONE_MODEL, by what the folder holds. */
static enum scope scope_by_content(const char *path, bool *certain)
{
	struct folder_listing listing;
	bool has_json = false;

	*certain = folder_list(path, &listing) != 0;
	for (size_t i = 0; i < listing.items.count && !*certain; i++) {
		const struct folder_item *item = &listing.items.at[i];

		has_json |= !item->is_folder && ends_with(item->name, ".json");
		*certain = item->is_folder && has_mapfile(path, strlen(path), item->name);
	}
	free(listing.items.at);
	return has_json && !*certain ? SCOPE_LONE_MODEL : SCOPE_TREE;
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

		if (end - start <= strspn(path + start, "."))
			break;
		if (has_mapfile(path, end, "")) {
			request->folder = parent ? store_copy(path, parent) : ".";
			request->arch = store_copy(path + start, end - start);
			if (depth)
				request->models = store_copy(path + end + 1, size - end - 1);
			return depth ? SCOPE_MODEL : SCOPE_ARCH;
		}
		end = parent;
	}
	return SCOPE_TREE;
}

enum scope scope_of(const char *path, size_t fixed, struct tree_request *request)
{
	bool certain;
	enum scope by_content = scope_by_content(path, &certain), scope = SCOPE_TREE;
	char *real;

	request->folder = path;
	request->arch = request->models = "all";
	if (certain)
		return SCOPE_TREE;
	scope = scope_by_ancestors(path, fixed, request);
	if (scope == SCOPE_TREE && !fixed && (real = realpath(path, NULL))) {
		scope = scope_by_ancestors(real, 0, request);
		free(real);
	}
	if (scope == SCOPE_TREE && by_content == SCOPE_LONE_MODEL)
		request->arch = NULL;
	return scope == SCOPE_TREE ? by_content : scope;
}
