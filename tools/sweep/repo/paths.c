// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Follows paths through every commit at once, one folder at a time. Each version of a folder is
 * read once, however many commits have it and however many paths lead through it.
 */
#include <string.h>

#include "tools/sweep/repo/history.h"

/* A path, less the folders already entered. */
struct route {
	const char *rest;
	uint32_t **found;
};

/* One folder, in all its versions. */
struct folder {
	struct history *history;
	struct string_list names; /* of the entries wanted, sorted */
	struct commits versions; /* as numbers of objects */
	uint32_t *version_of; /* by commit: a position in "versions", or NONE */
	uint32_t *entries; /* by version and then name: the object, or NONE */
	size_t id_length;
};

static int compare_name(const void *name, const void *wanted)
{
	return strcmp(name, *(char *const *)wanted);
}

static void read_version(void *context, size_t version, const char *data, size_t size)
{
	struct folder *folder = context;
	struct object entry = { .id_length = folder->id_length };
	const char *end = data + size, *name;

	while ((data = tree_next(data, end, &entry, &name))) {
		char **wanted = bsearch(name, folder->names.at, folder->names.count, sizeof(char *),
					compare_name);

		if (wanted)
			folder->entries[version * folder->names.count +
					(wanted - folder->names.at)] =
				catalog_add(&folder->history->objects, &entry);
	}
}

static char *read_folder(struct folder *folder, const uint32_t *objects)
{
	const struct catalog *catalog = &folder->history->objects;
	size_t commits = folder->history->commits.count, cells;
	uint32_t *known = xcalloc(catalog->count, sizeof(uint32_t)); /* a version plus one */

	folder->version_of = xcalloc(commits, sizeof(uint32_t));
	for (size_t commit = 0; commit < commits; commit++) {
		uint32_t number = objects[commit];
		const struct object *object = number == NONE ? NULL : catalog_key(catalog, number);

		folder->version_of[commit] = NONE;
		if (!object || object_mode(object) != MODE_TREE)
			continue;
		if (!known[number]) {
			commits_add(&folder->versions, number);
			known[number] = folder->versions.count;
		}
		folder->version_of[commit] = known[number] - 1;
		folder->id_length = object->id_length;
	}
	free(known);
	cells = folder->versions.count * folder->names.count;
	folder->entries = memset(xcalloc(cells, sizeof(uint32_t)), 0xff, cells * sizeof(uint32_t));
	return git_read_objects(catalog, folder->versions.at, folder->versions.count, SIZE_MAX,
				read_version, folder);
}

static char *follow(struct history *history, const uint32_t *objects, const struct route *routes,
		    size_t count);

static char *enter(const struct folder *folder, size_t entry, const struct route *routes,
		   size_t count)
{
	size_t commits = folder->history->commits.count;
	uint32_t *objects = xcalloc(commits, sizeof(uint32_t));
	const char *name = folder->names.at[entry];
	size_t length = strlen(name);
	ARRAY(struct route) inner = { 0 };
	char *error;

	for (size_t commit = 0; commit < commits; commit++) {
		size_t version = folder->version_of[commit];

		objects[commit] = version == NONE
					  ? NONE
					  : folder->entries[version * folder->names.count + entry];
	}
	for (const struct route *route = routes; route < routes + count; route++)
		if (strcspn(route->rest, "/") == length && !memcmp(route->rest, name, length))
			*array_push(&inner) =
				(struct route){ route->rest + length + (route->rest[length] == '/'),
						route->found };
	error = follow(folder->history, objects, inner.at, inner.count);
	free(inner.at);
	free(objects);
	return error;
}

static char *follow(struct history *history, const uint32_t *objects, const struct route *routes,
		    size_t count)
{
	size_t size = history->commits.count * sizeof(uint32_t);
	struct folder folder = { .history = history };
	char *error = NULL;

	for (size_t i = 0; i < count; i++) {
		char *name = xstrndup(routes[i].rest, strcspn(routes[i].rest, "/"));

		if (*name)
			strings_intern(&folder.names, name);
		else
			*routes[i].found = memcpy(xcalloc(size, 1), objects, size);
		free(name);
	}
	strings_sort(&folder.names);
	if (folder.names.count)
		error = read_folder(&folder, objects);
	for (size_t entry = 0; !error && entry < folder.names.count; entry++)
		error = enter(&folder, entry, routes, count);
	strings_free(&folder.names);
	free(folder.versions.at);
	free(folder.version_of);
	free(folder.entries);
	return error;
}

char *history_find_paths(struct history *history, const struct string_list *paths, uint32_t **found)
{
	uint32_t *trees = xcalloc(history->commits.count, sizeof(uint32_t));
	struct route *routes = xcalloc(paths->count, sizeof(*routes));
	char *error;

	for (size_t commit = 0; commit < history->commits.count; commit++)
		trees[commit] = history->commits.at[commit].tree;
	for (size_t i = 0; i < paths->count; i++)
		routes[i] = (struct route){ paths->at[i], &found[i] };
	error = follow(history, trees, routes, paths->count);
	free(routes);
	free(trees);
	return error;
}
