// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Finds symbolic links that lead out of a folder. Each version of each subfolder is read once. */
#include <sys/stat.h>

#include "tools/sweep/repo/history.h"

struct edge {
	uint32_t folder, entry;
};

struct search {
	struct catalog objects; /* folders and links, in the order that they were found */
	struct commits batch; /* those being read */
	struct commits climbs; /* by object: how many folders up from it a link may lead */
	ARRAY(struct edge) edges;
};

static bool is_link(const struct object *object)
{
	return S_ISLNK(object_mode(object));
}

static void read_object(void *context, size_t index, const char *data, size_t size)
{
	struct search *search = context;
	uint32_t number = search->batch.at[index];
	struct object entry = *(const struct object *)catalog_key(&search->objects, number);
	const char *end = data + size, *name;

	commits_add(&search->climbs, 0);
	if (is_link(&entry)) {
		/* The first step up is from the link to the folder that holds it. */
		search->climbs.at[number] = 1;
		for (const char *at = data; (at = memmem(at, end - at, "..", 2)); at += 2)
			search->climbs.at[number]++;
		return;
	}
	while ((data = tree_next(data, end, &entry, &name)))
		if (is_link(&entry) || object_mode(&entry) == MODE_TREE)
			*array_push(&search->edges) =
				(struct edge){ number, catalog_add(&search->objects, &entry) };
}

static char *read_objects(struct search *search)
{
	char *error = NULL;

	while (!error && search->climbs.count < search->objects.count) {
		search->batch.count = 0;
		for (uint32_t number = search->climbs.count; number < search->objects.count;
		     number++)
			commits_add(&search->batch, number);
		error = git_read_objects(&search->objects, search->batch.at, search->batch.count,
					 SIZE_MAX, read_object, search);
	}
	return error;
}

static bool pass_upwards(struct search *search)
{
	uint32_t *climbs = search->climbs.at;
	bool changed = false;

	array_for_each(edge, &search->edges) {
		if (climbs[edge->entry] > climbs[edge->folder] + 1) {
			climbs[edge->folder] = climbs[edge->entry] - 1;
			changed = true;
		}
	}
	return changed;
}

char *history_find_leaks(const struct history *history, bool *marked)
{
	struct search search = { .objects.key_size = sizeof(struct object) };
	char *error;

	for (uint32_t number = 0; number < history->objects.count; number++) {
		const struct object *object = catalog_key(&history->objects, number);

		marked[number] &= is_link(object) || object_mode(object) == MODE_TREE;
		if (marked[number])
			catalog_add(&search.objects, object);
	}
	error = read_objects(&search);
	while (!error && pass_upwards(&search))
		;
	for (uint32_t number = 0, next = 0;
	     !error && number < history->objects.count && next < search.climbs.count; number++)
		if (marked[number])
			marked[number] = search.climbs.at[next++];
	catalog_free(&search.objects);
	free(search.batch.at);
	free(search.climbs.at);
	free(search.edges.at);
	return error;
}
