// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Compares a tree with a vendor's lists, in all that the vendor has a say in. */
#include <strings.h>

#include "gen/analysis/drivers.h"
#include "gen/analysis/evaluate.h"
#include "gen/diff/changes.h"
#include "gen/model/mapfile.h"
#include "gen/os/pool.h"

/* The fields, besides the encoding, that are converted from a list. */
#define CONVERTED_FIELDS                                                                         \
	(FIELD_BIT(FIELD_EVENT) | FIELD_BIT(FIELD_DESC) | FIELD_BIT(FIELD_LONG_DESC) |           \
	 FIELD_BIT(FIELD_PERPKG) | FIELD_BIT(FIELD_DEPRECATED) | FIELD_BIT(FIELD_LATENCY_MEAN) | \
	 FIELD_BIT(FIELD_LATENCY_MIN) | FIELD_BIT(FIELD_LATENCY_MAX))

/* Each process has its own copy. */
struct work {
	const struct comparison *comparison;
	const struct tree *ours, *theirs;
	struct comparer comparer;
	struct matches matches;
	struct drivers drivers;
};

static void add_change(struct work *work, enum change_kind kind, const struct match *match,
		       field_set fields, const char *note)
{
	const struct record *ours = match->ours ? record_of(match->ours->record) : NULL;
	const struct record *theirs = match->theirs ? record_of(match->theirs->record) : NULL;
	bool swaps = work->comparison->vendor_is_old;

	*array_push(&work->comparer.changes) = (struct change){
		kind,	match->metric, swaps ? theirs : ours, swaps ? ours : theirs,
		fields, .note = note
	};
}

static void compare_events(struct work *work, const struct match *match)
{
	const struct record *ours = record_of(match->ours->record);
	const struct record *theirs = record_of(match->theirs->record);
	bool is_converted = work->comparison->vendor->vendor->is_converted;
	field_set fields = is_converted ? differing_fields(ours, theirs, CONVERTED_FIELDS) : 0;

	if (ours->field[FIELD_PMU] != theirs->field[FIELD_PMU])
		fields |= FIELD_BIT(FIELD_PMU);
	if (!encodings_agree(work->ours->request.dialect, ours, theirs) ||
	    !pmus_agree(&work->drivers, ours, theirs))
		add_change(work, CHANGE_REENCODED, match,
			   fields | differing_fields(ours, theirs, FIELD_BIT(FIELD_EVENT)),
			   drivers_judge_event(&work->drivers, theirs->field[FIELD_PMU],
					       theirs->field[FIELD_EVENT])
				   .reason);
	else if (fields)
		add_change(work, fields & ~TEXT_FIELDS ? CHANGE_VALUES : CHANGE_TEXT, match, fields,
			   NULL);
}

static void compare_metrics(struct work *work, const struct pairing *pairing,
			    const struct match *match)
{
	struct names *ours = &work->comparer.old, *theirs = &work->comparer.new;
	const struct model *listed = model_of_list(work->theirs, match->list);

	if (ours->model != pairing->model)
		names_index(ours, work->ours, pairing->model);
	if (theirs->model != listed)
		names_index(theirs, work->theirs, listed);
	array_for_each(id, &match->list->revisions) {
		if (metrics_agree((struct metric_in){ ours, match->ours },
				  (struct metric_in){ theirs, match->theirs }, *id,
				  match->list->slots))
			continue;
		add_change(work, CHANGE_FORMULA, match, FIELD_BIT(FIELD_METRIC_EXPR),
			   store_printf("the values differ on %s", *id));
		return;
	}
}

/* Two lists may have the same metric. */
static void drop_repeats(struct comparer *comparer)
{
	for (size_t i = 1; i < comparer->changes.count; i++) {
		struct change *change = &comparer->changes.at[i];

		if (change->metric && !by_kind_and_name(change - 1, change))
			change[-1].kind = CHANGE_KINDS;
	}
}

static void *compare_pairing(struct pool_job *job, size_t task, bool may_decline)
{
	struct work *work = job->context;
	const struct comparison *comparison = work->comparison;
	const struct pairing *pairing = &comparison->pairings.pairs.at[task];
	struct model_changes *result;

	(void)may_decline;
	work->comparer.changes.count = 0;
	pairing_match(&work->matches, pairing, work->theirs);
	drivers_find(&work->drivers, comparison->facts, work->ours, pairing->model);
	array_for_each(match, &work->matches) {
		if (match->ours && match->theirs && match->metric)
			compare_metrics(work, pairing, match);
		else if (match->ours && match->theirs)
			compare_events(work, match);
		else if (*pairing->name)
			add_change(work,
				   !match->ours == comparison->vendor_is_old ? CHANGE_REMOVED
									     : CHANGE_ADDED,
				   match, 0, NULL);
	}
	array_sort(&work->comparer.changes, by_kind_and_name);
	drop_repeats(&work->comparer);
	result = comparer_finish(&work->comparer);
	result->old = result->new = pairing->model;
	array_for_each(match, &work->matches)
		result->compared += match->ours && match->theirs && !match->metric;
	return result;
}

static void compare_versions(struct comparison *comparison)
{
	array_for_each(pairing, &comparison->pairings.pairs) {
		const char *theirs = pairing->lists.at[0]->version;
		const char *ours =
			pairing->row ? pairing->row->csv.fields[COLUMN_VERSION].text : NULL;

		if (ours && theirs && strcasecmp(ours, theirs))
			*array_push(&comparison->versions) =
				(struct version_change){ pairing->model, ours, theirs };
	}
}

void compare_with_vendor(struct comparison *comparison)
{
	bool swaps = comparison->vendor_is_old;
	struct work work = { comparison, swaps ? comparison->new : comparison->old,
			     .theirs = swaps ? comparison->old : comparison->new };
	struct pool_job job = { .run = compare_pairing, .context = &work };

	job.count = job.independent = comparison->pairings.pairs.count;
	pool_run(&job);
	for (size_t i = 0; i < job.count; i++) {
		const struct model_changes *changes = job.results[i];

		comparison->compared += changes->compared;
		if (changes->count)
			*array_push(&comparison->models) = changes;
	}
	compare_versions(comparison);
	comparer_free(&work.comparer);
	free(work.matches.at);
	free(work.drivers.machines.at);
}
