// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rules that hold a model's events and formulas to the PMUs of the CPUs that select it. */
#include "gen/base/bytes.h"
#include "gen/check/rules.h"

static const char *const rule_names[] = {
	[NO_SUCH_PMU] = "unknown-pmu",
	[NO_SUCH_TERM] = "unknown-term",
	[TERM_TOO_WIDE] = "term-range",
	[NO_FIXED_COUNTER] = "no-fixed-counter",
};

/* Of the key that the refused PMU or term comes from. */
static struct place place_of_cause(struct model_view *view, const struct entry *entry,
				   const struct refusal *refusal)
{
	const struct dialect *dialect = view->tree->request.dialect;
	const struct member *member;
	struct keyed keyed;

	reread_entry(&view->rereader, view->tree, entry);
	keyed_fill(&keyed, &view->rereader.scanner, dialect->keys);
	member = keyed_get(&keyed,
			   refusal->term ? key_of_term(dialect, &keyed, refusal->term) : KEY_UNIT);
	return member ? place_at(view->rereader.file->path, member->key_offset)
		      : entry_place(view->tree, entry);
}

/* A baseline tells findings apart by the term's name, so that it outlasts a new value. */
static void report(struct model_view *view, struct place place, intern_id name, const char *lead,
		   const struct refusal *refusal)
{
	struct diag *diag = diag_error(view->diags, place, rule_names[refusal->kind], "%s%s", lead,
				       refusal->reason);

	diag->is_doubtful = refusal->is_doubtful;
	diag_about(diag, name,
		   refusal->term ? store_copy(refusal->term, strcspn(refusal->term, "=")) : NULL);
}

static void check_event(struct model_view *view, const struct symbol *symbol)
{
	const struct entry_notes *notes = notes_of(view->tree, symbol->entry);
	struct refusal refusal;

	if (notes->has_faulty_keys || entry_field(symbol->entry, FIELD_COMPAT))
		return;
	refusal = drivers_judge_event(&view->drivers, symbol->pmu,
				      entry_field(symbol->entry, FIELD_EVENT));
	if (refusal.kind)
		report(view, place_of_cause(view, symbol->entry, &refusal), notes->spelling, "",
		       &refusal);
}

/* What stands between the '@' signs, less the one bare word that may be an event's name. */
static const char *terms_of(const struct reference *reference, bool has_event)
{
	const char *at = strchr(text_of(reference->whole), '@') + 1, *last = strchrnul(at, '@');
	char *terms = store_alloc(last - at + 2), *out = terms;

	for (const char *end; at < last; at = end + 1) {
		end = at + strcspn(at, ",@");
		if (!has_event && !memchr(at, '=', end - at)) {
			has_event = true;
			continue;
		}
		out = mempcpy(out, at, end - at);
		*out++ = ',';
	}
	return terms;
}

static struct refusal judge_reference(struct model_view *view, const struct symbol *metric,
				      const struct reference *reference)
{
	struct resolution resolution = names_resolve(&view->names, reference, metric->pmu);
	bool is_event = resolution.meaning == MEANS_EVENT;
	bool starts_with_event = is_event && resolution.name == reference->head;
	const char *pmu = text_of(reference->head);
	const char *own = is_event ? text_of(entry_field(resolution.entry, FIELD_PMU)) : "";

	/* If the event's own PMU is missing, that is said at the event. */
	if (resolution.meaning >= MEANS_WRONG_PMU ||
	    (is_event && !drivers_have_pmu(&view->drivers, own)))
		return (struct refusal){ .kind = NOT_REFUSED };
	if (starts_with_event)
		pmu = own;
	else if (starts_with(own, "uncore_") && !starts_with(pmu, "uncore_") &&
		 !starts_with(pmu, "cpu"))
		pmu = store_printf("uncore_%s", pmu);
	return drivers_judge(&view->drivers, pmu, terms_of(reference, starts_with_event));
}

static void check_formula(struct model_view *view, size_t index, const struct written *written)
{
	const struct symbol *metric = &view->names.symbols.at[index];

	for (size_t i = 0; written->formula && i < written->formula->reference_count; i++) {
		const struct reference *reference = &written->formula->references[i];
		struct use use = { .symbol = index, .written = written, .reference = reference };
		struct refusal refusal;

		if (!reference->wrapped || reference->guarded)
			continue;
		refusal = judge_reference(view, metric, reference);
		if (refusal.kind && refusal.kind != NO_FIXED_COUNTER)
			report(view, use_place(view, &use), metric->name,
			       store_printf("for '%s', ", quoted(reference->whole)), &refusal);
	}
}

/* One pass serves the four rules. */
void check_pmus(struct model_view *view)
{
	drivers_find(&view->drivers, view->facts, view->tree, view->model);
	for (size_t i = 0; view->drivers.machines.count && i < view->names.symbols.count; i++) {
		const struct symbol *symbol = &view->names.symbols.at[i];

		if (symbol->metric) {
			check_formula(view, i, &notes_of(view->tree, symbol->entry)->metric->expr);
			check_formula(view, i,
				      &notes_of(view->tree, symbol->entry)->metric->threshold);
		} else {
			check_event(view, symbol);
		}
	}
}
