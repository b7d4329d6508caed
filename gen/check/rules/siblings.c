// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rules that compare the events of one file, or of one model, with each other. */
#include "gen/analysis/terms.h"
#include "gen/base/bytes.h"
#include "gen/base/dict.h"
#include "gen/check/rules.h"

static intern_id field_of(const struct sibling *sibling, enum field field)
{
	return record_of(sibling->record)->field[field];
}

static bool is_deprecated(const struct sibling *sibling)
{
	return record_number(record_of(sibling->record), FIELD_DEPRECATED);
}

/* Ids differ from run to run, which moves whole sets but nothing within one. */
static int compare_codes(const struct sibling *a, const struct sibling *b)
{
	if (a->code != b->code)
		return ORDER(a->code, b->code);
	if (a->family != b->family)
		return ORDER(a->family, b->family);
	return ORDER(field_of(a, FIELD_PMU), field_of(b, FIELD_PMU));
}

static int compare_encodings(const struct sibling *a, const struct sibling *b)
{
	if (a->encoding != b->encoding)
		return ORDER(a->encoding, b->encoding);
	return a->counters != b->counters ? ORDER(a->counters, b->counters) : compare_codes(a, b);
}

/* Calls report() for each set of two or more that compare as equal, in the order of the file. */
static void for_each_set(struct file_view *view,
			 int (*compare)(const struct sibling *, const struct sibling *),
			 int (*order)(const void *, const void *),
			 void (*report)(struct file_view *, struct sibling *, struct sibling *))
{
	struct sibling *set = view->siblings, *end = set + view->sibling_count;

	qsort(set, view->sibling_count, sizeof(*set), order);
	for (struct sibling *next; set < end; set = next) {
		for (next = set + 1; next < end && !compare(set, next);)
			next++;
		if (next - set > 1)
			report(view, set, next);
	}
}

static int by_code(const void *left, const void *right)
{
	const struct sibling *a = left, *b = right;
	int order = compare_codes(a, b);

	return order ? order : ORDER(a->offset, b->offset);
}

static int by_encoding(const void *left, const void *right)
{
	const struct sibling *a = left, *b = right;
	int order = compare_encodings(a, b);

	return order ? order : ORDER(a->offset, b->offset);
}

/* Mask 0 is the usual way to count every kind. */
static bool counts_everything(const struct sibling *sibling)
{
	const char *name = text_of(field_of(sibling, FIELD_NAME)) + text_size(sibling->family);

	for (const char *word = name; *word; word += 1 + strcspn(word + 1, "._")) {
		size_t size = strcspn(word + 1, "._");

		if (bytes_are(word + 1, size, "all") || bytes_are(word + 1, size, "any"))
			return true;
	}
	return !*name || ends_with(name, "_p");
}

static void report_missing_umasks(struct file_view *view, struct sibling *set, struct sibling *end)
{
	const struct sibling *example = NULL;
	size_t masked = 0;

	for (const struct sibling *sibling = set; sibling < end; sibling++) {
		if (sibling->has_umask && !masked++)
			example = sibling;
	}
	for (struct sibling *sibling = set; masked >= 2 && sibling < end; sibling++) {
		struct diag *diag;

		if (sibling->has_umask || sibling->has_cmask || is_deprecated(sibling) ||
		    counts_everything(sibling))
			continue;
		diag = diag_error(
			view->diags, source_place(view->source, sibling->offset), view->rule,
			"%s has no UMask, though %s and %zu more with EventCode 0x%llx have one",
			quoted(sibling->spelling), quoted(example->spelling), masked - 1,
			(unsigned long long)sibling->code);
		diag->subject = quoted(sibling->spelling);
		diag->other = source_place(view->source, example->offset);
		sibling->reported = true;
	}
}

void check_missing_umask(struct file_view *view)
{
	if (view->sibling_count && arch_is(view->file->arch, "x86"))
		for_each_set(view, compare_codes, by_code, report_missing_umasks);
}

static bool is_alias(const struct record *record)
{
	return record_number(record, FIELD_DEPRECATED) ||
	       strcasestr(text_of(record->field[FIELD_DESC]), "alias") ||
	       strcasestr(text_of(record->field[FIELD_LONG_DESC]), "alias");
}

static bool may_share_encoding(const struct sibling *sibling)
{
	return sibling->reported || sibling->has_msr_value || is_alias(record_of(sibling->record));
}

static void report_encodings(struct file_view *view, struct sibling *set, struct sibling *end)
{
	const struct sibling *first = NULL;

	for (const struct sibling *sibling = set; sibling < end; sibling++) {
		struct diag *diag;

		if (may_share_encoding(sibling))
			continue;
		first = first ? first : sibling;
		if (field_of(sibling, FIELD_NAME) == field_of(first, FIELD_NAME) ||
		    (sibling->brief && sibling->brief == first->brief))
			continue;
		diag = diag_error(view->diags, source_place(view->source, sibling->offset),
				  view->rule, "%s has the encoding %s, and so has %s",
				  quoted(sibling->spelling), quoted(sibling->encoding),
				  quoted(first->spelling));
		/* Which of them comes first must not matter to a baseline. */
		diag->subject = quoted(sibling->family);
		diag->detail = quoted(sibling->encoding);
		diag->other = source_place(view->source, first->offset);
	}
}

void check_duplicate_encoding(struct file_view *view)
{
	if (view->sibling_count)
		for_each_set(view, compare_encodings, by_encoding, report_encodings);
}

/* Names of one family are left to the rule on files. */
static bool are_distinct(const struct record *a, const struct record *b)
{
	const char *name = text_of(a->field[FIELD_NAME]);

	return strncmp(name, text_of(b->field[FIELD_NAME]), strcspn(name, ".") + 1) &&
	       a->field[FIELD_COMPAT] == b->field[FIELD_COMPAT] &&
	       (!a->field[FIELD_DESC] || a->field[FIELD_DESC] != b->field[FIELD_DESC]);
}

/* Arm's events have no masks and no families: a code means one thing in the whole model. */
void check_duplicate_code(struct model_view *view)
{
	const void *firsts = store_alloc(1);

	if (!arch_is(view->model->arch, "arm64"))
		return;
	array_for_each(symbol, &view->names.symbols) {
		const struct entry_notes *notes = notes_of(view->tree, symbol->entry);
		const struct record *record = record_of(symbol->entry->record);
		intern_id encoding = terms_by_value(record->field[FIELD_EVENT], false);
		const struct entry *first = dict_get(firsts, symbol->pmu, encoding);
		struct diag *diag;

		if (symbol->metric || !encoding || notes->has_faulty_keys || is_alias(record))
			continue;
		if (!first)
			dict_set(firsts, symbol->pmu, encoding, symbol->entry);
		if (!first || !are_distinct(record_of(first->record), record))
			continue;
		diag = diag_error(view->diags, entry_place(view->tree, symbol->entry), view->rule,
				  "%s has the encoding %s, and so has %s", quoted(notes->spelling),
				  quoted(encoding), quoted(notes_of(view->tree, first)->spelling));
		diag->subject = symbol->pmu ? quoted(symbol->pmu) : "cpu";
		diag->detail = quoted(encoding);
		diag->other = entry_place(view->tree, first);
	}
}
