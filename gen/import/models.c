// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Which of the vendor's models go into which folders. */
#include "gen/analysis/scope.h"
#include "gen/base/nearest.h"
#include "gen/import/import.h"
#include "gen/os/paths.h"
#include "tools/common/options.h"

static bool names_list(const struct import *import, const struct vendor_model *list,
		       const char *word)
{
	return word && vendor_model_is(list, import->vendor->vendor->kind, word);
}

static bool is_wanted(const struct import *import, const struct pairing *pairing, const char *word)
{
	if (!word)
		return pairing->model;
	array_for_each(list, &pairing->lists) {
		if (names_list(import, *list, word))
			return true;
	}
	return *pairing->name && model_is_named(path_name(import->arch_path), pairing->name, word);
}

/* The folder that bears the list's name, or else the first that it goes into. */
static const struct pairing *home_of(const struct pairings *pairings,
				     const struct vendor_model *list)
{
	const struct pairing *home = NULL;

	array_for_each(pairing, &pairings->pairs) {
		if (pairing_has_list(pairing, list) &&
		    (!home || !strcmp(pairing->name, list->name)))
			home = pairing;
	}
	return home;
}

/*
 * A model that no row selects goes into the folder of its name. That must exist already, unless the
 * user has asked for the model.
 */
static void house(struct import *import, const struct stray *stray, const char *word)
{
	const struct pairing *taken = pairing_named(&import->pairings, stray->list->name);

	if (home_of(&import->pairings, stray->list) ||
	    !(names_list(import, stray->list, word) || (stray->namesake && !stray->row)))
		return;
	if (!taken || !import->vendor->vendor->is_converted)
		pairings_add(&import->pairings, stray->list->name, stray->namesake, stray->list);
	else if (names_list(import, stray->list, word))
		usage_error("the mapfile gives the folder %s to the CPUs of %s", taken->name,
			    taken->lists.at[0]->name);
}

static void refuse_word(const struct import *import, const char *word)
{
	struct nearest nearest = nearest_to(word, strlen(word));

	array_for_each(list, &import->vendor->models)
		nearest_offer(&nearest, path_name(list->name));
	usage_error("%s's lists in %s have no model '%s'%s", import->vendor->vendor->name,
		    import->vendor->folder, word, did_you_mean(nearest.word));
}

void choose_models(struct import *import, const char *word)
{
	struct pairings *pairings = &import->pairings;
	size_t pairs = 0, strays = 0, models = 0;

	import->has_one_model = word;
	pairings_find(pairings, &import->tree, import->arch, import->vendor);
	array_for_each(stray, &pairings->strays)
		house(import, stray, word);
	array_for_each(pairing, &pairings->pairs) {
		if (is_wanted(import, pairing, word)) {
			if (import->within && !path_is_in(pairing->name, import->within))
				usage_error(
					"%s goes into %s, which lies outside the folder that you named",
					word, pairing->name);
			models += *pairing->name != '\0';
			pairings->pairs.at[pairs++] = *pairing;
		} else {
			free(pairing->lists.at);
		}
	}
	pairings->pairs.count = pairs;
	if (!models && word)
		refuse_word(import, word);
	if (!models)
		usage_error("the tree has none of the models in %s; add one with --model",
			    import->vendor->folder);

	/* An id that has another model's table keeps it, unless the user asks for this one. */
	array_for_each(stray, &pairings->strays) {
		const struct pairing *home = home_of(pairings, stray->list);

		if (!home || (stray->row && !word))
			continue;
		stray->folder = home->name;
		pairings->strays.at[strays++] = *stray;
	}
	pairings->strays.count = strays;
}
