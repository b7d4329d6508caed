// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/analysis/pairing.h"

#include "gen/analysis/cpuids.h"
#include "gen/analysis/scope.h"
#include "gen/base/bytes.h"
#include "gen/model/mapfile.h"
#include "gen/model/walk.h"

static const struct mapfile_row *row_taking(const struct arch *arch, const char *id)
{
	if (arch)
		array_for_each(row, &arch->rows) {
			if (row->csv.field_count > COLUMN_FOLDER &&
			    cpuid_matches(arch->kind, row->csv.fields[COLUMN_CPUID].text, id))
				return row;
		}
	return NULL;
}

/* How well the vendor's model fits the folder: by its ids, and above all by its name. */
static size_t claim_of(const struct arch *arch, const struct vendor_model *list, const char *folder)
{
	size_t claim = strcmp(list->name, folder) ? 0 : VENDOR_MOST_PARTS;

	array_for_each(id, &list->ids) {
		const struct mapfile_row *row = row_taking(arch, id->sample);

		claim += row && !strcmp(row_folder(row), folder);
	}
	return claim;
}

struct pairing *pairing_named(const struct pairings *pairings, const char *name)
{
	array_for_each(pairing, &pairings->pairs) {
		if (!strcmp(pairing->name, name))
			return pairing;
	}
	return NULL;
}

bool pairing_has_list(const struct pairing *pairing, const struct vendor_model *list)
{
	if (pairing)
		array_for_each(other, &pairing->lists) {
			if (*other == list)
				return true;
		}
	return false;
}

struct pairing *pairings_add(struct pairings *pairings, const char *name, const struct model *model,
			     const struct vendor_model *list)
{
	struct pairing *pairing = pairing_named(pairings, name);

	if (!pairing) {
		pairing = array_push(&pairings->pairs);
		pairing->name = name;
		pairing->model = model;
	}
	if (!pairing_has_list(pairing, list))
		*array_push(&pairing->lists) = list;
	return pairing;
}

static void pair_by_row(struct pairings *pairings, const struct arch *arch,
			const struct vendor *vendor, const struct vendor_model *list,
			const struct mapfile_row *row)
{
	struct pairing *pairing = pairings_add(pairings, row_folder(row), row->model, list);

	if (!pairing->row || row < pairing->row)
		pairing->row = row;
	if (!vendor->is_converted || pairing->lists.count == 1)
		return;
	if (claim_of(arch, list, pairing->name) >
	    claim_of(arch, pairing->lists.at[0], pairing->name))
		pairing->lists.at[0] = list;
	pairing->lists.count = 1;
}

static void find_strays(struct pairings *pairings, const struct arch *arch,
			const struct vendor_model *list)
{
	array_for_each(id, &list->ids) {
		const struct mapfile_row *row = row_taking(arch, id->sample);

		if (!row || !pairing_has_list(pairing_named(pairings, row_folder(row)), list))
			*array_push(&pairings->strays) =
				(struct stray){ list, id, row,
						.namesake = arch ? arch_find_model(arch, list->name)
								 : NULL };
	}
}

static int by_name(const void *a, const void *b)
{
	return strcmp(((const struct pairing *)a)->name, ((const struct pairing *)b)->name);
}

void pairings_find(struct pairings *pairings, const struct tree *tree, const struct arch *arch,
		   const struct vendor_list *vendor)
{
	array_for_each(list, &vendor->models) {
		/* The mapfile is among the files at the top. */
		if (arch && !*list->name && list->files.count > 1)
			pairings_add(pairings, "", standard_model(tree, arch), list);
		array_for_each(id, &list->ids) {
			const struct mapfile_row *row = row_taking(arch, id->sample);

			if (row)
				pair_by_row(pairings, arch, vendor->vendor, list, row);
		}
	}
	array_for_each(list, &vendor->models)
		find_strays(pairings, arch, list);
	array_sort(&pairings->pairs, by_name);
}

void pairings_free(struct pairings *pairings)
{
	array_for_each(pairing, &pairings->pairs)
		free(pairing->lists.at);
	free(pairings->pairs.at);
	free(pairings->strays.at);
}

bool vendor_model_is(const struct vendor_model *list, const char *kind, const char *word)
{
	array_for_each(id, &list->ids) {
		if (cpuid_matches(kind, id->pattern, cpuid_in_full(kind, word)))
			return true;
	}
	return *list->name && model_is_named(kind, list->name, word);
}

const char *pairings_models(const struct pairings *pairings)
{
	struct string_list names = { 0 };
	char *joined;
	const char *copy;

	array_for_each(pairing, &pairings->pairs) {
		array_for_each(list, &pairing->lists) {
			if (*(*list)->name)
				strings_intern(&names, (*list)->name);
		}
	}
	joined = strings_join(&names, ",");
	copy = names.count ? store_copy(joined, strlen(joined)) : "none";
	free(joined);
	strings_free(&names);
	return copy;
}

const struct model *standard_model(const struct tree *tree, const struct arch *arch)
{
	struct model *model = store_alloc(sizeof(*model));

	*model = (struct model){ .arch = arch, .path = arch->path, .name = "" };
	model->files.at = store_alloc(tree->files.count * sizeof(*model->files.at));
	array_for_each(file, &tree->files) {
		if ((*file)->arch == arch && (*file)->kind == FILE_STANDARD)
			model->files.at[model->files.count++] = *file;
	}
	return model;
}

const struct model *model_of_list(const struct tree *lists, const struct vendor_model *list)
{
	const struct arch *arch = lists->archs.count ? lists->archs.at[0] : NULL;

	if (!arch)
		return NULL;
	return *list->name ? arch_find_model(arch, list->name) : standard_model(lists, arch);
}
