// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/show/entry.h"

#include <stdio.h>

#include "gen/analysis/fields.h"
#include "gen/model/encoding.h"
#include "gen/model/reread.h"
#include "gen/model/standard.h"
#include "gen/read/report.h"

#define LABEL_WIDTH 24

/* An object, with the place of each key that has a value. */
struct origin {
	key_set present;
	struct place places[KEY_MOST];
	const struct entry *standard;
};

static void read_origin(struct origin *origin, const struct tree *tree, const struct entry *entry)
{
	const struct file *file = tree->files.at[entry->file];
	struct place *places[KEY_MOST];
	struct rereader rereader = { 0 };
	struct keyed keyed;
	size_t count = 0;

	reread_entry(&rereader, tree, entry);
	keyed_fill(&keyed, &rereader.scanner, tree->request.dialect->keys);
	for (enum key key = 0; key < key_count; key++) {
		const struct member *member = keyed_get(&keyed, key);

		if (!member || !member->value_size)
			continue;
		origin->present |= KEY_BIT(key);
		origin->places[key] = place_at(file->path, member->key_offset);
		places[count++] = &origin->places[key];
		if (key == KEY_ARCH_STD_EVENT)
			origin->standard =
				standard_find(file->arch, member->value, member->value_size);
	}
	places_locate(places, count);
	rereader_free(&rereader);
}

static key_set keys_of_field(enum field field)
{
	key_set set = 0;

	for (enum key key = 0; key < key_count; key++)
		set |= keys[key].field == field ? KEY_BIT(key) : 0;
	/* The notes that go after the short description go after the long one too. */
	if (field == FIELD_LONG_DESC)
		set |= keys_of_field(FIELD_DESC) & ~KEY_BIT(KEY_BRIEF);
	return set;
}

/* The record's own keys count if it has the field's main one; the encoding is never its own. */
static bool is_inherited(const struct origin *own, enum field field)
{
	key_set deciding = field == FIELD_DESC	      ? KEY_BIT(KEY_BRIEF)
			   : field == FIELD_LONG_DESC ? KEY_BIT(KEY_PUBLIC)
						      : keys_of_field(field);

	return own->standard && field != FIELD_PMU &&
	       (field == FIELD_EVENT || !(own->present & deciding));
}

static void print_value(const char *label, const char *text)
{
	struct buffer shown = { 0 };

	add_visibly(&shown, text, strlen(text));
	printf("  %-*s %s\n", LABEL_WIDTH, label, buffer_string(&shown));
	buffer_free(&shown);
}

static void print_keys(const struct origin *origin, key_set set)
{
	for (set &= origin->present; set; set &= set - 1) {
		const struct place *place = &origin->places[key_set_first(set)];

		put_text_line(stdout, "  %*s   %s:%u: %s", LABEL_WIDTH, "", place->path,
			      place->line, keys[key_set_first(set)].name);
	}
}

static void print_field(const struct tree *tree, const struct record *record, enum field field,
			const struct origin *own, const struct origin *standard)
{
	if (!field_text(record, field))
		return;
	print_value(field_name(field), field_text(record, field));
	if (field == FIELD_EVENT &&
	    encoding_of_name(tree->request.dialect, record->field[FIELD_NAME]))
		printf("  %*s   perf fixes this for the name, whatever the file says\n",
		       LABEL_WIDTH, "");
	else if (field == FIELD_TOPIC)
		printf("  %*s   the name of the file\n", LABEL_WIDTH, "");
	else
		print_keys(is_inherited(own, field) ? standard : own, keys_of_field(field));
}

static void print_place(const struct tree *tree, const struct entry *entry)
{
	struct place place = entry_place(tree, entry), *pointer = &place;

	places_locate(&pointer, 1);
	put_text(stdout, place.path);
	printf(":%u", place.line);
}

static void print_references(const struct names *names, const struct symbol *symbol)
{
	static const char *const meanings[] = {
		[MEANS_METRIC] = "metric at ",
		[MEANS_EVENT] = "event at ",
		[MEANS_OUTSIDE] = "left to perf and the kernel",
		[MEANS_WRONG_PMU] = "only on another type of core, at ",
		[MEANS_NOTHING] = "not found",
	};
	const struct formula *formula = formula_of(entry_field(symbol->entry, FIELD_METRIC_EXPR));

	for (size_t i = 0; formula && i < formula->reference_count; i++) {
		const struct reference *reference = &formula->references[i];
		struct resolution resolution = names_resolve(names, reference, symbol->pmu);
		size_t first = 0;

		while (formula->references[first].whole != reference->whole)
			first++;
		if (first < i)
			continue;
		print_value("uses", text_of(reference->whole));
		printf("  %*s   %s", LABEL_WIDTH, "", meanings[resolution.meaning]);
		if (resolution.entry)
			print_place(names->tree, resolution.entry);
		putchar('\n');
	}
}

void show_symbol(const struct names *names, const struct symbol *symbol)
{
	const struct record *record = record_of(symbol->entry->record);
	enum field defining = defining_field(symbol->metric);
	struct origin own = { 0 }, standard = { 0 };

	read_origin(&own, names->tree, symbol->entry);
	if (own.standard)
		read_origin(&standard, names->tree, own.standard);
	putchar('\n');
	print_place(names->tree, symbol->entry);
	printf(": %s %s%s\n", symbol->metric ? "metric" : "event",
	       diag_quote(text_of(symbol->name), text_size(symbol->name)),
	       symbol->first ? " (repeats an earlier name, which perf finds first)" : "");
	print_field(names->tree, record, FIELD_PMU, &own, &standard);
	print_field(names->tree, record, defining, &own, &standard);
	for (field_set rest = fields_of(symbol->metric) & ~FIELD_BIT(defining); rest;
	     rest &= rest - 1)
		print_field(names->tree, record, __builtin_ctz(rest), &own, &standard);
	if (symbol->metric)
		print_references(names, symbol);
}
