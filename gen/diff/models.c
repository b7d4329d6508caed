// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Compares two models. Their tables are sorted and their records interned, so this is one pass. */
#include "gen/base/dict.h"
#include "gen/diff/changes.h"
#include "gen/diff/words.h"

const char *const change_names[CHANGE_KINDS] = {
	[CHANGE_BROKEN] = "broken",   [CHANGE_REMOVED] = "removed",
	[CHANGE_RENAMED] = "renamed", [CHANGE_REENCODED] = "re-encoded",
	[CHANGE_FORMULA] = "formula", [CHANGE_VALUES] = "changed",
	[CHANGE_ALTERED] = "altered", [CHANGE_ADDED] = "added",
	[CHANGE_MOVED] = "moved",     [CHANGE_TEXT] = "text",
};

field_set differing_fields(const struct record *old, const struct record *new, field_set set)
{
	for (field_set rest = set; rest; rest &= rest - 1) {
		if (!field_differs(old, new, __builtin_ctz(rest)))
			set &= ~FIELD_BIT(__builtin_ctz(rest));
	}
	return set;
}

static void compare_records(struct comparer *comparer, const struct record *old,
			    const struct record *new, bool metric)
{
	field_set fields = differing_fields(old, new, fields_of(metric));
	enum change_kind kind = fields & FIELD_BIT(FIELD_TOPIC) ? CHANGE_MOVED : CHANGE_TEXT;

	if (fields & FIELD_BIT(defining_field(metric)) &&
	    what_is_counted(old, metric) != what_is_counted(new, metric))
		kind = metric ? CHANGE_FORMULA : CHANGE_REENCODED;
	else if (fields & ~TEXT_FIELDS)
		kind = CHANGE_VALUES;
	if (fields)
		*array_push(&comparer->changes) =
			(struct change){ kind, metric, old, new, .fields = fields };
}

static int compare_names(const struct record *a, const struct record *b, bool metric)
{
	int order = text_compare(a->field[FIELD_PMU], b->field[FIELD_PMU]);

	return order ? order
		     : text_compare(a->field[name_field(metric)], b->field[name_field(metric)]);
}

int by_kind_and_name(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	if (a->kind != b->kind || a->metric != b->metric)
		return ORDER(2 * a->kind + a->metric, 2 * b->kind + b->metric);
	return compare_names(change_record(a), change_record(b), a->metric);
}

static const struct record *record_at(const struct model *model, bool metric, size_t index)
{
	const struct table *table = !model   ? NULL
				    : metric ? &model->tables->metrics
					     : &model->tables->events;

	return table && index < table->count ? record_of(table->entries[index]->record) : NULL;
}

static void compare_tables(struct comparer *comparer, const struct model *old_model,
			   const struct model *new_model, bool metric)
{
	for (size_t i = 0, j = 0;;) {
		const struct record *old = record_at(old_model, metric, i);
		const struct record *new = record_at(new_model, metric, j);
		int order;

		if (!old && !new)
			return;
		order = old == new ? 0 : !old ? 1 : !new ? -1 : compare_names(old, new, metric);
		if (order < 0)
			*array_push(&comparer->changes) =
				(struct change){ CHANGE_REMOVED, metric, .old = old };
		else if (order > 0)
			*array_push(&comparer->changes) =
				(struct change){ CHANGE_ADDED, metric, .new = new };
		else if (old != new)
			compare_records(comparer, old, new, metric);
		i += order <= 0;
		j += order >= 0;
	}
}

/* An entry that has come or gone, under what it must share with its other self. */
struct orphan {
	intern_id key[4];
	struct change *change;
};

static int by_key(const void *left, const void *right)
{
	const struct orphan *a = left, *b = right;
	int order = memcmp(a->key, b->key, sizeof(a->key));

	order = order ? order : (int)a->change->kind - (int)b->change->kind;
	return order ? order : (a->change > b->change) - (a->change < b->change);
}

/* Pairs off, in the order of their names, removed and added entries that count the same thing. */
static void find_renames(struct comparer *comparer, bool same_description)
{
	ARRAY(struct orphan) orphans = { 0 };

	array_for_each(change, &comparer->changes) {
		const struct record *record = change_record(change);

		if (change->kind == CHANGE_ADDED || change->kind == CHANGE_REMOVED)
			*array_push(&orphans) = (struct orphan){
				{ change->metric, record->field[FIELD_PMU],
				  what_is_counted(record, change->metric),
				  same_description ? record->field[FIELD_DESC] : 0 },
				change
			};
	}
	array_sort(&orphans, by_key);
	for (size_t first = 0, end = 0; first < orphans.count; first = end) {
		size_t removed = 0;

		for (; end < orphans.count &&
		       !memcmp(orphans.at[end].key, orphans.at[first].key, sizeof(orphans.at->key));
		     end++)
			removed += orphans.at[end].change->kind == CHANGE_REMOVED;
		for (size_t i = first; i < first + removed && i + removed < end; i++) {
			struct change *gone = orphans.at[i].change,
				      *come = orphans.at[i + removed].change;

			come->kind = CHANGE_RENAMED;
			come->old = gone->old;
			come->fields =
				differing_fields(come->old, come->new, fields_of(come->metric));
			gone->kind = CHANGE_KINDS;
		}
	}
	free(orphans.at);
}

static bool follows_renames(const struct change *change, const void *renames)
{
	const field_set formulas = FIELD_BIT(FIELD_METRIC_EXPR) | FIELD_BIT(FIELD_THRESHOLD);

	for (field_set rest = change->fields & ~TEXT_FIELDS; rest; rest &= rest - 1) {
		enum field field = __builtin_ctz(rest);

		if (!(formulas & FIELD_BIT(field)) ||
		    !words_only_renamed(text_of(change->old->field[field]),
					text_of(change->new->field[field]), renames))
			return false;
	}
	return true;
}

static void find_echoes(struct comparer *comparer)
{
	const void *renames = store_alloc(1);

	array_for_each(change, &comparer->changes) {
		if (change->kind == CHANGE_RENAMED)
			dict_set(renames, lower_of(change->old->field[name_field(change->metric)]),
				 lower_of(change->new->field[name_field(change->metric)]), renames);
	}
	array_for_each(change, &comparer->changes) {
		if (change->metric &&
		    (change->kind == CHANGE_FORMULA || change->kind == CHANGE_VALUES))
			change->is_echo = follows_renames(change, renames);
	}
	comparer->renames = renames;
}

void comparer_free(struct comparer *comparer)
{
	free(comparer->changes.at);
	names_free(&comparer->old);
	names_free(&comparer->new);
}

/* A counting sort, which keeps the order of the tables. */
struct model_changes *comparer_finish(const struct comparer *comparer)
{
	struct model_changes *result = store_alloc(sizeof(*result));
	struct change *sorted = store_alloc(comparer->changes.count * sizeof(*sorted));
	size_t next[CHANGE_KINDS][2];

	for (size_t i = 0; i < comparer->changes.count; i++) {
		if (comparer->changes.at[i].kind < CHANGE_KINDS)
			result->counts[comparer->changes.at[i].kind]
				      [comparer->changes.at[i].metric]++;
	}
	for (size_t i = 0; i < 2 * CHANGE_KINDS; i++) {
		next[i / 2][i % 2] = result->count;
		result->count += result->counts[i / 2][i % 2];
	}
	array_for_each(change, &comparer->changes) {
		if (change->kind < CHANGE_KINDS)
			sorted[next[change->kind][change->metric]++] = *change;
	}
	result->changes = sorted;
	return result;
}

struct model_changes *compare_models(struct comparer *comparer, const struct comparison *comparison,
				     const struct model *old, const struct model *new)
{
	struct model_changes *result;

	comparer->changes.count = 0;
	compare_tables(comparer, old, new, false);
	compare_tables(comparer, old, new, true);
	if (old && new) {
		find_renames(comparer, true);
		find_renames(comparer, false);
	}
	find_echoes(comparer);
	/* Even an equal model can use a standard event that has changed. */
	if (new != NULL &&new->tables->metrics.count) {
		comparer->old.model = NULL;
		if (old)
			names_index(&comparer->old, comparison->old, old);
		names_index(&comparer->new, comparison->new, new);
		find_impact(comparer);
	}
	result = comparer_finish(comparer);
	result->old = old;
	result->new = new;
	return result;
}
