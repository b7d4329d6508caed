// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/diff/sides.h"

#include "gen/analysis/git.h"
#include "gen/model/kinds.h"
#include "gen/model/walk.h"
#include "tools/common/options.h"

static void find_scope(struct side *side, const char *argument)
{
	size_t fixed;
	const char *path = git_mount(argument, &fixed);

	side->request = (struct tree_request){ .without_built_in = true };
	side->scope = scope_of(path, fixed, &side->request);
}

/*
 * A bare revision is taken at the other side's folder, or else at the current one. Where that is no
 * part of a tree, it stands for the tree of the whole checkout.
 */
static void find_revision(struct side *side, const struct side *other)
{
	const char *paths[] = { other->name, ".", NULL };

	for (const char **path = paths; *path; path++) {
		struct tree_request request = { 0 };

		if (**path == '/' || strchr(*path, ':') || file_probe(*path) != EISDIR)
			continue;
		if (scope_of(*path, 0, &request) == SCOPE_TREE ? !scope_holds_tree(&request)
							       : !request.arch && **path == '.')
			continue;
		find_scope(side, store_printf("%s:./%s", side->name, *path));
		return;
	}
	find_scope(side, store_printf("%s:", side->name));
}

static const char *kind_of_side(const struct side *side)
{
	const struct tree_request *request = &side->request;

	if (vendor_of(request))
		return vendor_of(request)->vendor->kind;
	return kind_of_folder(request->arch ? path_join(request->folder, request->arch)
					    : request->folder);
}

/* Where one side names less than the other, the same part is taken of both. */
static void narrow_down(struct side *wide, const struct side *narrow)
{
	const char *arch = narrow->request.arch, *kind = kind_of_side(narrow);

	if (narrow->scope == SCOPE_LONE_MODEL ||
	    (!wide->request.arch && narrow->scope == SCOPE_MODEL))
		usage_error("%s is one model, and %s is more", narrow->name, wide->name);
	if (wide->scope == SCOPE_TREE) {
		if (!arch || file_probe(path_join(wide->request.folder, arch)) != EISDIR)
			arch = (kind ? arch_of_kind(wide->request.folder, kind) : NULL) ?: arch;
		if (!arch)
			usage_error("%s does not tell its architecture; give --arch", narrow->name);
		wide->request.arch = arch;
	}
	wide->request.models = narrow->request.models;
	wide->scope = narrow->scope;
}

bool sides_find(struct side sides[2], const char *arch)
{
	struct side *narrow, *wide;

	if (scope_refuses_file(sides[0].name) || scope_refuses_file(sides[1].name))
		return false;
	for (int i = 0; i < 2; i++) {
		if (git_is_revision(sides[i].name))
			find_revision(&sides[i], &sides[!i]);
		else
			find_scope(&sides[i], sides[i].name);
		if (arch && sides[i].scope == SCOPE_TREE && !vendor_of(&sides[i].request)) {
			sides[i].request.arch = arch;
			sides[i].scope = SCOPE_ARCH;
		}
	}
	narrow = &sides[sides[1].scope > sides[0].scope];
	wide = &sides[narrow == sides];
	if (wide->scope < SCOPE_MODEL && wide->scope != narrow->scope && !vendor_of(&wide->request))
		narrow_down(wide, narrow);
	return true;
}

/* Files outside a tree take the architecture, and the standard events, of the other side. */
static void load_trees(struct side sides[2])
{
	struct side *first = &sides[!sides[0].request.arch], *second = &sides[first == sides];

	if (!first->request.arch)
		first->request.kind = second->request.kind =
			kind_of_side(first) ?: kind_of_side(second);
	tree_load(&first->tree, &first->request);
	if (first->request.arch && !second->request.arch && first->tree.archs.count) {
		second->request.lender = first->tree.archs.at[0];
		second->request.kind = first->tree.archs.at[0]->kind;
	}
	tree_load(&second->tree, &second->request);
}

static bool is_wanted(const struct comparison *comparison, const struct side *lists,
		      const struct vendor_model *list, const struct model *model)
{
	const char *kind = comparison->vendor->vendor->kind, *word = comparison->model;
	const char *models = lists->request.models;

	if (strcmp(models, "all") && !terms_contain(models, list->name, strlen(list->name)))
		return false;
	return !word || vendor_model_is(list, kind, word) ||
	       (model && model_is_named(model->arch->name, model->name, word));
}

static void keep_wanted(struct comparison *comparison, const struct side *own,
			const struct side *lists)
{
	struct pairings *pairings = &comparison->pairings;
	size_t pairs = 0, strays = 0;

	array_for_each(pairing, &pairings->pairs) {
		bool keeps = false;

		array_for_each(list, &pairing->lists)
			keeps |= pairing->model &&
				 is_wanted(comparison, lists, *list, pairing->model);
		if (keeps && (*pairing->name || own->scope < SCOPE_MODEL))
			pairings->pairs.at[pairs++] = *pairing;
		else
			free(pairing->lists.at);
	}
	array_for_each(stray, &pairings->strays) {
		if ((own->scope < SCOPE_MODEL || stray->namesake) &&
		    is_wanted(comparison, lists, stray->list, stray->namesake))
			pairings->strays.at[strays++] = *stray;
	}
	pairings->pairs.count = pairs;
	pairings->strays.count = strays;
}

static bool lacks_standard_events(const struct tree *tree)
{
	array_for_each(file, &tree->files) {
		const struct file_content *content = (*file)->content;

		for (size_t i = 0; content->entries && i < content->count; i++) {
			if (entry_field(&content->entries[i], FIELD_NAME) &&
			    !entry_field(&content->entries[i], FIELD_EVENT))
				return true;
		}
	}
	return false;
}

/* Without a mapfile there is no CPU id to go by. */
static void pair_by_name(struct comparison *comparison, const struct side *own)
{
	const struct vendor_list *vendor = comparison->vendor;

	if (own->scope != SCOPE_LONE_MODEL || !comparison->model)
		usage_error(
			"%s has no mapfile.csv; name one model's folder, and %s's model with --model",
			own->name, vendor->vendor->name);
	if (lacks_standard_events(&own->tree))
		usage_error(
			"%s takes its codes from the standard events of a tree; name it inside one",
			own->name);
	array_for_each(list, &vendor->models) {
		if (own->tree.models.count &&
		    vendor_model_is(list, vendor->vendor->kind, comparison->model))
			pairings_add(&comparison->pairings, "model", own->tree.models.at[0], list);
	}
}

/* Of the vendor's lists, only those that have a partner are read. */
static void load_with_vendor(struct side *own, struct side *lists, struct comparison *comparison)
{
	const struct vendor *vendor = comparison->vendor->vendor;
	const char *kind = own->scope == SCOPE_TREE ? vendor->kind : kind_of_side(own);

	if (kind && strcmp(kind, vendor->kind))
		usage_error("%s is for %s, and %s's lists are for %s", own->name, kind,
			    vendor->name, vendor->kind);
	if (own->scope == SCOPE_TREE && scope_holds_tree(&own->request))
		own->request.arch = arch_of_kind(own->request.folder, vendor->kind) ?: "none";
	own->request.kind = vendor->kind;
	own->request.dialect = lists->request.dialect = dialect_for_vendors(own->request.dialect);
	tree_load(&own->tree, &own->request);
	if (own->request.arch) {
		pairings_find(&comparison->pairings, &own->tree,
			      own->tree.archs.count ? own->tree.archs.at[0] : NULL,
			      comparison->vendor);
		keep_wanted(comparison, own, lists);
	} else {
		pair_by_name(comparison, own);
	}
	if (!comparison->pairings.pairs.count && !comparison->pairings.strays.count &&
	    !own->tree.diags.count && !comparison->vendor->diags.count)
		usage_error("%s's lists in %s have no model for %s%s%s", vendor->name, lists->name,
			    comparison->model ?: "", comparison->model ? " in " : "", own->name);
	lists->request.models = pairings_models(&comparison->pairings);
	tree_load(&lists->tree, &lists->request);
}

void sides_load(struct side sides[2], struct comparison *comparison)
{
	const struct vendor_list *old = vendor_of(&sides[0].request);
	const struct vendor_list *new = vendor_of(&sides[1].request);

	comparison->scope = sides[sides[1].scope > sides[0].scope].scope;
	if (!old == !new) {
		load_trees(sides);
		return;
	}
	comparison->vendor = old ? old : new;
	comparison->vendor_is_old = old;
	load_with_vendor(&sides[!!old], &sides[!old], comparison);
}
