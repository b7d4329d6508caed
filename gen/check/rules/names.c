// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rules on the names of one model: those that it defines, and those that its formulas use. */
#include "gen/analysis/provided.h"
#include "gen/base/dict.h"
#include "gen/check/rules.h"

static intern_id spelling_of(const struct model_view *view, const struct symbol *symbol)
{
	return symbol->metric ? symbol->name : notes_of(view->tree, symbol->entry)->spelling;
}

static struct place place_of(const struct model_view *view, const struct symbol *symbol)
{
	if (!symbol->metric)
		return entry_place(view->tree, symbol->entry);
	return place_in_entry(view->tree, symbol->entry,
			      notes_of(view->tree, symbol->entry)->metric->name_offset);
}

/* A copy that follows its original in one file can go, with the comma before it. */
static void repair_copy(struct model_view *view, struct diag *diag, const struct symbol *symbol)
{
	const struct entry *entry = symbol->entry, *first = symbol->first->entry;
	const struct metric_notes *before;
	size_t start, end;

	if (entry->record != first->record || entry->file != first->file)
		return;
	before = notes_of(view->tree, entry - 1)->metric;
	if (!before)
		return;
	start = entry[-1].offset + before->end_offset;
	end = entry->offset + notes_of(view->tree, entry)->metric->end_offset;
	diag_repair(diag, start, end - start, "");
}

static void report_duplicates(struct model_view *view, bool metrics, bool all_stay)
{
	array_for_each(symbol, &view->names.symbols) {
		struct diag *diag;

		if (!symbol->first || symbol->metric != metrics ||
		    (all_stay && entry_field(symbol->entry, FIELD_COMPAT) !=
					 entry_field(symbol->first->entry, FIELD_COMPAT)))
			continue;
		diag = diag_error(view->diags, place_of(view, symbol), view->rule,
				  "%s %s is defined twice for PMU %s%s",
				  metrics ? "metric" : "event", quoted(spelling_of(view, symbol)),
				  symbol->pmu ? quoted(symbol->pmu) : "cpu",
				  metrics && !all_stay ? ", and this one is dropped" : "");
		diag->subject = quoted(symbol->name);
		diag->other = place_of(view, symbol->first);
		if (metrics)
			repair_copy(view, diag, symbol);
	}
}

void check_duplicate_event(struct model_view *view)
{
	report_duplicates(view, false, !tree_has(view->tree, UNIQUE_EVENTS));
}

void check_duplicate_metric(struct model_view *view)
{
	report_duplicates(view, true, !tree_has(view->tree, UNIQUE_METRICS));
}

/* A set is a dictionary at a new address in the store. Returns whether the pair is new to it. */
static bool remember(const void *set, uint32_t a, uint32_t b)
{
	return !dict_get(set, a, b) && dict_set(set, a, b, set);
}

/* Returns false if the file could have held any name. */
static bool remember_lost(const void *set, const struct file *file)
{
	const struct file_notes *notes = file->content->notes;

	if (file->kind == FILE_GROUPS)
		return true;
	if (!notes)
		return false;
	for (size_t i = 0; i < notes->string_count; i++)
		remember(set, notes->strings[i], 0);
	for (size_t i = 0; i < file->content->count; i++) {
		const struct entry_notes *entry = file->content->entry_notes[i];

		if (entry->meant)
			remember(set, entry->meant, 0);
	}
	return true;
}

/* The names that faults elsewhere have taken away. NULL if they could be any. */
static const void *lost_names(const struct model_view *view)
{
	const struct arch *arch = view->model->arch;
	const void *set = store_alloc(1);
	/* Outside a tree, a file lacks its neighbours, and a model the standard events. */
	bool known = !view->tree->request.file &&
		     !(arch->lone && arch->standards_broken && !arch_is(arch, "x86"));

	for (size_t i = 0; i < view->standards.files.count; i++)
		known &= remember_lost(set, view->standards.files.at[i]);
	for (size_t i = 0; i < view->model->files.count; i++)
		known &= remember_lost(set, view->model->files.at[i]);
	return known ? set : NULL;
}

/* Reports at the name, once for each metric and name. */
static struct diag *report_use(struct model_view *view, const void *reported, const struct use *use,
			       const char *complaint)
{
	const struct symbol *metric = &view->names.symbols.at[use->symbol];
	struct diag *diag;

	if (!remember(reported, use->symbol, use->resolution.name))
		return NULL;
	diag = diag_error(view->diags, use_place(view, use), view->rule, "%s names '%s', which %s",
			  use->in_threshold ? "MetricThreshold" : "MetricExpr",
			  quoted(use->reference->whole), complaint);
	return diag_about(diag, metric->name, quoted(use->resolution.name));
}

static const char *nearest_name(const struct model_view *view, const struct use *use)
{
	intern_id name = use->resolution.name;
	struct nearest nearest = nearest_to(text_of(name), text_size(name));

	for (size_t i = 0; i < view->names.symbols.count; i++) {
		if (i != use->symbol || use->in_threshold)
			nearest_offer(&nearest,
				      text_of(spelling_of(view, &view->names.symbols.at[i])));
	}
	offer_standards(&nearest, &view->standards, false);
	offer_provided_events(&nearest);
	return nearest.word;
}

/* The uses with that meaning, less those that another finding explains. */
static void for_each_use(struct model_view *view, enum meaning meaning,
			 void (*report)(struct model_view *, const void *, const struct use *,
					size_t))
{
	const void *lost = NULL, *reported = store_alloc(1);
	size_t count = 0;

	array_for_each(use, &view->uses) {
		if (use->resolution.meaning != meaning)
			continue;
		lost = lost ? lost : lost_names(view);
		if (!lost)
			return;
		if (!dict_get(lost, use->resolution.name, 0))
			report(view, reported, use, count++);
	}
}

static void report_unknown(struct model_view *view, const void *reported, const struct use *use,
			   size_t earlier)
{
	struct diag *diag = report_use(view, reported, use, "is no event or metric of ");

	if (!diag)
		return;
	diag_extend(diag, diag_quote(view->model->name, strlen(view->model->name)));
	if (earlier < MOST_SUGGESTIONS)
		diag_extend(diag, did_you_mean(nearest_name(view, use)));
}

void check_unknown_reference(struct model_view *view)
{
	for_each_use(view, MEANS_NOTHING, report_unknown);
}

static void report_wrong_pmu(struct model_view *view, const void *reported, const struct use *use,
			     size_t earlier)
{
	const struct symbol *found = &view->names.symbols.at[use->resolution.symbol];
	const char *complaint = store_printf("exists on %s but not on %s", quoted(found->pmu),
					     quoted(use->resolution.pmu));
	struct diag *diag = report_use(view, reported, use, complaint);

	(void)earlier;
	if (diag)
		diag->other = place_of(view, found);
}

void check_wrong_pmu(struct model_view *view)
{
	for_each_use(view, MEANS_WRONG_PMU, report_wrong_pmu);
}
