// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Compares the rows of two maps. Their order matters only where it sends a CPU elsewhere. */
#include "gen/analysis/cpuids.h"
#include "gen/diff/changes.h"
#include "tools/common/memory.h"

struct side {
	const struct tree *tree;
	const struct map_row **partner; /* by the index of a row */
};

struct maps {
	struct comparison *comparison;
	struct side old, new;
	const struct map_row *row; /* whose ids are being tried */
};

static bool same_model(const struct map_row *a, const struct map_row *b)
{
	return !strcmp(a->model->name, b->model->name);
}

/* Pairs the free rows that have the same pattern, the same model, or both. */
static void pair_rows(struct maps *maps, bool by_pattern, bool by_model, const char *verb)
{
	for (size_t i = 0, guess = 0; i < maps->new.tree->map.count; i++) {
		const struct map_row *new = &maps->new.tree->map.at[i];
		size_t count = maps->old.tree->map.count;

		for (size_t tried = 0; !maps->new.partner[i] && tried < count; tried++) {
			size_t j = guess++ % count;
			const struct map_row *old = &maps->old.tree->map.at[j];

			if (maps->old.partner[j] ||
			    (by_pattern && strcmp(old->cpuid, new->cpuid)) ||
			    (by_model && !same_model(old, new)) ||
			    (maps->comparison->scope == SCOPE_TREE && strcmp(old->arch, new->arch)))
				continue;
			maps->old.partner[j] = new;
			maps->new.partner[i] = old;
			if (verb)
				*array_push(&maps->comparison->rows) =
					(struct row_change){ verb, old, new, NULL };
		}
	}
}

static bool changes_hands(const char *id, void *context)
{
	struct maps *maps = context;
	const struct map_row *own = maps->new.partner[maps->row - maps->new.tree->map.at], *old;

	if (row_for_cpuid(maps->new.tree, maps->row->arch, id) != maps->row)
		return false;
	old = row_for_cpuid(maps->old.tree, own->arch, id);
	if (!old || same_model(old, maps->row) ||
	    !maps->old.partner[old - maps->old.tree->map.at] ||
	    maps->old.partner[old - maps->old.tree->map.at] <= maps->row)
		return false;
	*array_push(&maps->comparison->rows) =
		(struct row_change){ "reordered", old, maps->row, store_copy(id, strlen(id)) };
	return true;
}

/* Only a row that has overtaken another can have taken ids from it. */
static void find_reorderings(struct maps *maps)
{
	const struct map_row *earliest_below = NULL;

	for (size_t i = maps->new.tree->map.count; i--;) {
		const struct map_row *old = maps->new.partner[i];

		maps->row = &maps->new.tree->map.at[i];
		if (old && earliest_below && old > earliest_below)
			cpuids_any(maps->row->model->arch->kind, maps->row->cpuid, changes_hands,
				   maps);
		else if (old)
			earliest_below = old;
	}
}

static void list_unpaired(struct maps *maps, const struct side *side)
{
	bool added = side == &maps->new;

	for (size_t i = 0; i < side->tree->map.count; i++) {
		const struct map_row *row = &side->tree->map.at[i];

		if (!side->partner[i] && row->place.path)
			*array_push(&maps->comparison->rows) =
				(struct row_change){ added ? "added" : "removed",
						     added ? NULL : row, added ? row : NULL, NULL };
	}
}

static struct side side_of(const struct tree *tree)
{
	return (struct side){ tree, xcalloc(tree->map.count + 1, sizeof(struct map_row *)) };
}

static bool is_wanted(const struct comparison *comparison, const struct map_row *row)
{
	return row && model_is_named(row->model->arch->name, row->model->name, comparison->model);
}

static void keep_wanted(struct comparison *comparison)
{
	size_t kept = 0;

	array_for_each(row, &comparison->rows) {
		if (is_wanted(comparison, row->old) || is_wanted(comparison, row->new))
			comparison->rows.at[kept++] = *row;
	}
	comparison->rows.count = kept;
}

void compare_mapfiles(struct comparison *comparison)
{
	struct maps maps = { comparison, side_of(comparison->old), side_of(comparison->new), NULL };

	pair_rows(&maps, true, true, NULL);
	pair_rows(&maps, true, false, "retargeted");
	pair_rows(&maps, false, true, "repatterned");
	find_reorderings(&maps);
	list_unpaired(&maps, &maps.old);
	list_unpaired(&maps, &maps.new);
	if (comparison->model)
		keep_wanted(comparison);
	free(maps.old.partner);
	free(maps.new.partner);
}
