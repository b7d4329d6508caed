// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Pairs the entries of a model with those of the vendor's lists for it. */
#include "gen/analysis/names.h"
#include "gen/analysis/pairing.h"
#include "gen/analysis/terms.h"
#include "gen/base/bytes.h"
#include "gen/base/dict.h"

/* One of the tree's entries, as an event or as a metric. */
struct own {
	const struct entry *entry;
	bool metric, is_matched;
	size_t match; /* from 1, if it is an event */
	unsigned int lists; /* that agree with that match */
};

struct matcher {
	struct matches *matches;
	bool by_code;
	struct own *owns; /* in the store, with room for the vendor's events that the tree lacks */
	size_t count;
	const void *by_pmu, *by_core_type, *by_encoding, *metrics; /* dictionaries of those */
};

static intern_id encoding_of(const struct entry *entry)
{
	return terms_by_value(entry_field(entry, FIELD_EVENT), false);
}

static bool is_in_lookup(const struct lookup *lookup, const char *term, size_t size)
{
	for (size_t i = 0; i < lookup->count; i++) {
		if (bytes_are(term, size, lookup->rows[i].to))
			return true;
	}
	return false;
}

bool term_is_vendors(const struct dialect *dialect, const char *term)
{
	size_t size = strcspn(term, "=,");

	return bytes_are(term, size, "event") || bytes_are(term, size, "eq") ||
	       is_in_lookup(&dialect->lookups[LOOKUP_TERMS], term, size + 1) ||
	       is_in_lookup(&dialect->lookups[LOOKUP_MSRS], term, size + 1);
}

bool encodings_agree(const struct dialect *dialect, const struct record *ours,
		     const struct record *theirs)
{
	const char *own, *wanted;

	if (ours->field[FIELD_EVENT] == theirs->field[FIELD_EVENT])
		return true;
	own = text_of(terms_by_value(ours->field[FIELD_EVENT], false));
	wanted = text_of(terms_by_value(theirs->field[FIELD_EVENT], false));
	for (const char *at = wanted, *end; *at; at = end + !!*end) {
		end = strchrnul(at, ',');
		if (!terms_contain(own, at, end - at))
			return false;
	}
	/* What is left over must not come from a key that the vendor has too. */
	for (const char *at = own, *end; *at; at = end + !!*end) {
		size_t size = strcspn(at, "=,") + 1;

		end = strchrnul(at, ',');
		if (!terms_contain(wanted, at, end - at) &&
		    (term_is_vendors(dialect, at) || memmem(wanted, strlen(wanted), at, size)))
			return false;
	}
	return true;
}

bool pmus_agree(const struct drivers *drivers, const struct record *ours,
		const struct record *theirs)
{
	intern_id own = ours->field[FIELD_PMU], wanted = theirs->field[FIELD_PMU];

	return own == wanted || (drivers_judge_event(drivers, wanted, 0).kind == NO_SUCH_PMU &&
				 drivers_have_pmu(drivers, text_of(own)));
}

static struct own *add_event(struct matcher *matcher, const struct entry *entry)
{
	intern_id name = entry_field(entry, FIELD_NAME), pmu = entry_field(entry, FIELD_PMU);
	struct own *own = &matcher->owns[matcher->count++];

	dict_set(matcher->by_pmu, name, pmu, own);
	dict_set(matcher->by_core_type, name, pmu_core_type(pmu), own);
	return own;
}

static void add_own(struct matcher *matcher, const struct entry *entry)
{
	if (entry_field(entry, FIELD_NAME)) {
		struct own *own = add_event(matcher, entry);

		own->entry = entry;
		if (matcher->by_code && pmu_is_core(entry_field(entry, FIELD_PMU)))
			dict_set(matcher->by_encoding, encoding_of(entry), 0, own);
	}
	if (entry_field(entry, FIELD_METRIC_NAME)) {
		struct own *own = &matcher->owns[matcher->count++];

		*own = (struct own){ entry, .metric = true };
		dict_set(matcher->metrics, lower_of(entry_field(entry, FIELD_METRIC_NAME)), 0, own);
	}
}

/* Only the type of core sets two events of one name apart: another PMU is a fault. */
static struct own *find_event(const struct matcher *matcher, const struct entry *entry)
{
	intern_id name = entry_field(entry, FIELD_NAME), pmu = entry_field(entry, FIELD_PMU);
	const struct own *own = dict_get(matcher->by_pmu, name, pmu);

	if (!own)
		own = dict_get(matcher->by_core_type, name, pmu_core_type(pmu));
	return (struct own *)own;
}

/* Of lists that disagree, the match has the one that the tree follows. */
static void match_again(struct matcher *matcher, struct own *own, const struct match *other)
{
	struct match *match = &matcher->matches->at[own->match - 1];

	if (encoding_of(match->theirs) == encoding_of(other->theirs)) {
		own->lists += match->list != other->list;
		return;
	}
	match->is_disputed = true;
	if (own->entry && encoding_of(own->entry) == encoding_of(other->theirs)) {
		match->theirs = other->theirs;
		match->list = other->list;
	}
}

static void match_event(struct matcher *matcher, struct match match)
{
	struct own *own = find_event(matcher, match.theirs);

	if (!own && matcher->by_code) {
		own = (struct own *)dict_get(matcher->by_encoding, encoding_of(match.theirs), 0);
		/* Its own name's match, which may still come, decides whether it is right. */
		if (own) {
			own->is_matched = true;
			return;
		}
	}
	if (!own)
		own = add_event(matcher, match.theirs);
	if (own->match) {
		match_again(matcher, own, &match);
		return;
	}
	match.ours = own->entry;
	*array_push(matcher->matches) = match;
	*own = (struct own){ own->entry, false, true, matcher->matches->count, 1 };
}

static void match_metric(struct matcher *matcher, struct match match)
{
	struct own *own = (struct own *)dict_get(
		matcher->metrics, lower_of(entry_field(match.theirs, FIELD_METRIC_NAME)), 0);

	if (own) {
		own->is_matched = true;
		match.ours = own->entry;
	}
	match.metric = true;
	*array_push(matcher->matches) = match;
}

static size_t count_entries(const struct model *model)
{
	size_t count = 0;

	for (size_t i = 0; model && i < model->files.count; i++)
		count += model->files.at[i]->content->count;
	return count;
}

/* Returns whether the list has metrics. */
static bool match_list(struct matcher *matcher, const struct model *model,
		       const struct vendor_model *list)
{
	bool has_metrics = false;

	for (size_t i = 0; model && i < model->files.count; i++) {
		const struct file_content *content = model->files.at[i]->content;

		for (size_t j = 0; j < content->count; j++) {
			struct match match = { .theirs = &content->entries[j], .list = list };

			has_metrics |= entry_field(match.theirs, FIELD_METRIC_NAME) != 0;
			if (entry_field(match.theirs, FIELD_METRIC_NAME))
				match_metric(matcher, match);
			else
				match_event(matcher, match);
		}
	}
	return has_metrics;
}

void pairing_match(struct matches *matches, const struct pairing *pairing, const struct tree *lists)
{
	const struct model *model = pairing->model;
	struct matcher matcher = { .matches = matches,
				   .by_code = !vendor_of(&lists->request)->vendor->is_converted,
				   .by_pmu = store_alloc(1),
				   .by_core_type = store_alloc(1),
				   .by_encoding = store_alloc(1),
				   .metrics = store_alloc(1) };
	size_t room = 2 * count_entries(model);
	bool has_metrics = false;

	matches->count = 0;
	array_for_each(list, &pairing->lists)
		room += count_entries(model_of_list(lists, *list));
	matcher.owns = store_alloc(room * sizeof(*matcher.owns));
	for (size_t i = 0; model && i < model->files.count; i++) {
		const struct file_content *content = model->files.at[i]->content;

		for (size_t j = 0; content->entries && j < content->count; j++)
			add_own(&matcher, &content->entries[j]);
	}
	array_for_each(list, &pairing->lists)
		has_metrics |= match_list(&matcher, model_of_list(lists, *list), *list);

	for (const struct own *own = matcher.owns; own < matcher.owns + matcher.count; own++) {
		if (own->match)
			matches->at[own->match - 1].is_general =
				own->lists >= pairing->lists.count &&
				!matches->at[own->match - 1].is_disputed;
		else if (!own->is_matched && (has_metrics || !own->metric))
			*array_push(matches) = (struct match){ own->entry, .metric = own->metric };
	}
}
