// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Follows references backwards, from what has changed to the metrics that depend on it. */
#include "gen/diff/changes.h"
#include "gen/diff/words.h"

/* A metric of the new model, by the index of its symbol. */
struct dependant {
	const struct record *old; /* NULL if it is new */
	intern_id through[3]; /* for each effect, the name that brings it; or 0 */
	size_t first_user; /* in the edges, from 1 */
	bool own_formula_changed;
	bool follows_renames; /* that is all the change of its own formula */
};

enum {
	ALTERS,
	BREAKS,
	TRULY_ALTERS /* not only by a rename */
};

struct edge {
	size_t user, next;
	bool in_threshold;
};

struct impact {
	struct comparer *comparer;
	struct dependant *metrics;
	ARRAY(struct edge) edges;
	ARRAY(size_t) queue;
};

static bool is_missing(const struct resolution *resolution)
{
	return resolution->meaning >= MEANS_WRONG_PMU;
}

static bool encodings_differ(const struct record *a, const struct record *b)
{
	return a->field[FIELD_EVENT] != b->field[FIELD_EVENT] &&
	       what_is_counted(a, false) != what_is_counted(b, false);
}

static bool old_formula_uses(const struct record *old, enum field field, intern_id name)
{
	const struct formula *formula = old ? formula_of(old->field[field]) : NULL;

	for (size_t i = 0; formula && i < formula->reference_count; i++) {
		if (formula->references[i].whole == name)
			return true;
	}
	return false;
}

static void follow(struct impact *impact, size_t index, const struct reference *reference,
		   enum field field)
{
	const struct comparer *comparer = impact->comparer;
	struct dependant *metric = &impact->metrics[index];
	intern_id pmu = comparer->new.symbols.at[index].pmu;
	struct resolution now = names_resolve(&comparer->new, reference, pmu);
	struct resolution before = { .meaning = MEANS_NOTHING };
	int effect = -1;

	if (comparer->old.model)
		before = names_resolve(&comparer->old, reference, pmu);
	if (now.meaning == MEANS_METRIC) {
		struct dependant *used = &impact->metrics[now.symbol];

		*array_push(&impact->edges) =
			(struct edge){ index, used->first_user, field == FIELD_THRESHOLD };
		used->first_user = impact->edges.count;
	}
	if (is_missing(&now)) {
		if (!is_missing(&before) || !old_formula_uses(metric->old, field, reference->whole))
			effect = BREAKS;
	} else if (before.meaning == MEANS_EVENT && now.meaning == MEANS_OUTSIDE) {
		/* Only the tree could have told perf of "uncore_pmu@EVENT@". */
		effect = reference->inner == before.name && !now.pmu && !reference->guarded
				 ? BREAKS
				 : ALTERS;
	} else if (before.meaning != now.meaning ||
		   (now.meaning == MEANS_EVENT && before.entry->record != now.entry->record &&
		    encodings_differ(record_of(before.entry->record),
				     record_of(now.entry->record)))) {
		effect = ALTERS;
	}
	if (effect == ALTERS && field == FIELD_METRIC_EXPR && !metric->follows_renames)
		metric->through[TRULY_ALTERS] = reference->whole;
	if (effect >= 0 && (effect == BREAKS || field == FIELD_METRIC_EXPR) &&
	    !metric->through[effect])
		metric->through[effect] = reference->whole;
}

static void examine(struct impact *impact, size_t index)
{
	static const enum field formulas[] = { FIELD_METRIC_EXPR, FIELD_THRESHOLD };
	const struct symbol *symbol = &impact->comparer->new.symbols.at[index];
	const struct record *record = record_of(symbol->entry->record);
	struct dependant *metric = &impact->metrics[index];
	const struct names *old = &impact->comparer->old;

	if (old->model) {
		struct reference self = { .whole = symbol->name, .head = symbol->key };
		struct resolution before = names_resolve(old, &self, symbol->pmu);

		if (before.meaning == MEANS_METRIC &&
		    entry_field(before.entry, FIELD_PMU) == symbol->pmu)
			metric->old = record_of(before.entry->record);
	}
	metric->own_formula_changed =
		!metric->old || field_differs(metric->old, record, FIELD_METRIC_EXPR);
	metric->follows_renames = metric->old && metric->own_formula_changed &&
				  words_only_renamed(text_of(metric->old->field[FIELD_METRIC_EXPR]),
						     text_of(record->field[FIELD_METRIC_EXPR]),
						     impact->comparer->renames);
	if (metric->own_formula_changed && !metric->follows_renames)
		metric->through[TRULY_ALTERS] = record->field[FIELD_METRIC_NAME];
	for (size_t i = 0; i < ARRAY_SIZE(formulas); i++) {
		const struct formula *formula = formula_of(record->field[formulas[i]]);

		for (size_t j = 0; formula && j < formula->reference_count; j++)
			follow(impact, index, &formula->references[j], formulas[i]);
	}
}

/* A threshold does not alter the value, but perf cannot use a metric whose threshold is broken. */
static void spread(struct impact *impact, int effect)
{
	const struct names *names = &impact->comparer->new;

	impact->queue.count = 0;
	for (size_t i = 0; i < names->symbols.count; i++) {
		if (impact->metrics[i].through[effect] ||
		    (effect == ALTERS && impact->metrics[i].own_formula_changed))
			*array_push(&impact->queue) = i;
	}
	for (size_t done = 0; done < impact->queue.count; done++) {
		size_t used = impact->queue.at[done];

		for (size_t number = impact->metrics[used].first_user; number && impact->edges.at;
		     number = impact->edges.at[number - 1].next) {
			const struct edge *edge = &impact->edges.at[number - 1];

			if (impact->metrics[edge->user].through[effect] ||
			    (edge->in_threshold && effect != BREAKS))
				continue;
			impact->metrics[edge->user].through[effect] = names->symbols.at[used].name;
			*array_push(&impact->queue) = edge->user;
		}
	}
}

void find_impact(struct comparer *comparer)
{
	const struct names *names = &comparer->new;
	struct impact impact = { comparer, .metrics = xcalloc(names->symbols.count + 1,
							      sizeof(*impact.metrics)) };

	for (size_t i = 0; i < names->symbols.count; i++) {
		if (names->symbols.at[i].metric && !names->symbols.at[i].first)
			examine(&impact, i);
	}
	spread(&impact, ALTERS);
	spread(&impact, BREAKS);
	spread(&impact, TRULY_ALTERS);
	for (size_t i = 0; i < names->symbols.count; i++) {
		const struct dependant *metric = &impact.metrics[i];
		bool broken = metric->through[BREAKS];

		if (broken || (metric->through[ALTERS] && !metric->own_formula_changed))
			*array_push(&comparer->changes) =
				(struct change){ broken ? CHANGE_BROKEN : CHANGE_ALTERED,
						 true,
						 metric->old,
						 record_of(names->symbols.at[i].entry->record),
						 0,
						 metric->through[broken],
						 .is_echo = !broken &&
							    !metric->through[TRULY_ALTERS] };
	}
	free(impact.metrics);
	free(impact.edges.at);
	free(impact.queue.at);
}
