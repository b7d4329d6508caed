// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report on a tree and a vendor's lists: by the kind of difference, the worst first. */
#include "gen/diff/writer.h"
#include "gen/model/mapfile.h"

#define MOST_NAMES 5 /* of one model, in the sections that are mainly counts */

enum section {
	WRONG_ENCODINGS,
	WRONG_FORMULAS,
	OMISSIONS,
	ONLY_OURS,
	OTHER_VALUES,
	OTHER_TEXTS,
	SECTION_COUNT
};

static const struct {
	const char *title, *one, *many;
} sections[SECTION_COUNT] = {
	{ "Wrong encodings (the tree's -> the vendor's)", "wrong encoding", "wrong encodings" },
	{ "Formulas with other values (the tree's -> the vendor's)", "other formula",
	  "other formulas" },
	{ "Omitted from the tree", "omission", "omissions" },
	{ "Only in the tree", "only in the tree", "only in the tree" },
	{ "Other filters, periods and flags (the tree's -> the vendor's)", "with other values",
	  "with other values" },
	{ "Other descriptions", "with another description", "with other descriptions" },
};

static const struct record *ours(const struct comparison *comparison, const struct change *change)
{
	return comparison->vendor_is_old ? change->new : change->old;
}

static const struct record *theirs(const struct comparison *comparison, const struct change *change)
{
	return comparison->vendor_is_old ? change->old : change->new;
}

static enum section section_of(const struct comparison *comparison, const struct change *change)
{
	if (!change->old || !change->new)
		return ours(comparison, change) ? ONLY_OURS : OMISSIONS;
	if (change->kind == CHANGE_REENCODED || change->kind == CHANGE_FORMULA)
		return change->metric ? WRONG_FORMULAS : WRONG_ENCODINGS;
	return change->kind == CHANGE_TEXT ? OTHER_TEXTS : OTHER_VALUES;
}

static void add_versions(struct writer *writer, const struct comparison *comparison)
{
	if (!comparison->versions.count)
		return;
	say_heading(writer, "The versions differ, which may explain much of what follows");
	array_for_each(version, &comparison->versions) {
		buffer_add_string(&writer->out, writer->markdown ? "- " : "  ");
		say(writer, "%s: the tree has %s, and the vendor %s\n", model_title(version->model),
		    version->ours, version->theirs);
	}
	say(writer, "\n");
}

static void add_namesake(struct writer *writer, const struct model *model)
{
	say(writer, ", though %s bears its name", model_title(model));
	array_for_each(row, &model->arch->rows) {
		if (row->model == model)
			say(writer, "; its row has %s", row->csv.fields[COLUMN_CPUID].text);
	}
}

/* Those with a namesake come first: there, a row is probably wrong. */
static void add_strays(struct writer *writer, const struct comparison *comparison)
{
	if (!comparison->pairings.strays.count)
		return;
	say_heading(writer, "CPUs that the mapfile lacks");
	for (int pass = 0; pass < 2; pass++) {
		array_for_each(stray, &comparison->pairings.strays) {
			if (stray->namesake ? pass : !pass)
				continue;
			buffer_add_string(&writer->out, writer->markdown ? "- " : "  ");
			say(writer, "%s, %s, gets ", stray->id->pattern, stray->list->name);
			if (stray->row)
				say(writer, "the table of %s",
				    stray->row->csv.fields[COLUMN_FOLDER].text);
			else
				say(writer, "no table");
			if (stray->namesake)
				add_namesake(writer, stray->namesake);
			say(writer, "\n");
		}
	}
	say(writer, "\n");
}

static void add_entry(struct writer *writer, const struct comparison *comparison,
		      const struct change *change)
{
	buffer_add_string(&writer->out, writer->markdown ? "- " : "    ");
	say_name(writer, change_record(change), change->metric);
	if (!change->fields)
		say(writer, ": %s",
		    field_text(change_record(change), defining_field(change->metric)));
	if (change->note)
		say(writer, change->metric ? ": %s" : ", but %s", change->note);
	say(writer, "\n");
	for (field_set rest = change->fields & (writer->all ? ~0U : ~TEXT_FIELDS); rest;
	     rest &= rest - 1) {
		enum field field = __builtin_ctz(rest);

		say_values(writer, field_name(field), field_text(ours(comparison, change), field),
			   field_text(theirs(comparison, change), field));
	}
}

static size_t count_section(const struct comparison *comparison, const struct model_changes *model,
			    enum section section)
{
	size_t count = 0;

	for (size_t i = 0; i < model->count; i++)
		count += section_of(comparison, &model->changes[i]) == section;
	return count;
}

static void add_model(struct writer *writer, const struct comparison *comparison,
		      const struct model_changes *model, enum section section, size_t count)
{
	bool in_full = writer->all || section <= WRONG_FORMULAS || section == OTHER_VALUES;
	size_t shown = 0;

	buffer_add_string(&writer->out, writer->markdown ? "" : "  ");
	say(writer, "%s", model_title(model->new));
	buffer_printf(&writer->out, ": %zu%s", count,
		      !in_full		 ? " ("
		      : writer->markdown ? "\n\n"
					 : "\n");
	for (size_t i = 0;
	     i < model->count && (in_full ? !writer_is_full(writer) : shown < MOST_NAMES); i++) {
		const struct change *change = &model->changes[i];

		if (section_of(comparison, change) != section)
			continue;
		if (in_full) {
			add_entry(writer, comparison, change);
		} else {
			buffer_add_string(&writer->out, shown ? ", " : "");
			say(writer, "%s",
			    field_text(change_record(change), name_field(change->metric)));
		}
		shown++;
	}
	if (!in_full)
		buffer_add_string(&writer->out, shown < count ? ", ...)\n" : ")\n");
	buffer_add_string(&writer->out, writer->markdown ? "\n" : "");
	writer_flush(writer);
}

static size_t add_section(struct writer *writer, const struct comparison *comparison,
			  enum section section)
{
	size_t total = 0;

	array_for_each(model, &comparison->models) {
		size_t count = count_section(comparison, *model, section);

		if (count && !total)
			say_heading(writer, sections[section].title);
		if (count)
			add_model(writer, comparison, *model, section, count);
		total += count;
	}
	buffer_add_string(&writer->out, total && !writer->markdown ? "\n" : "");
	return total;
}

void write_vendor_report(struct writer *writer, const struct comparison *comparison)
{
	size_t totals[SECTION_COUNT], models = 0, strays = comparison->pairings.strays.count;

	add_versions(writer, comparison);
	add_strays(writer, comparison);
	for (enum section section = 0; section < SECTION_COUNT; section++)
		totals[section] = add_section(writer, comparison, section);
	array_for_each(pairing, &comparison->pairings.pairs)
		models += *pairing->name != '\0';
	buffer_printf(&writer->out, "Compared with %s's lists, %zu event%s of %zu model%s",
		      comparison->vendor->vendor->name, comparison->compared,
		      plural(comparison->compared), models, plural(models));
	for (enum section section = 0; section < SECTION_COUNT; section++) {
		if (totals[section] || !section)
			buffer_printf(&writer->out, "%s %zu %s", section ? "," : ":",
				      totals[section],
				      totals[section] == 1 ? sections[section].one
							   : sections[section].many);
	}
	if (strays)
		buffer_printf(&writer->out, "; %zu CPU%s without a row", strays, plural(strays));
	say(writer, ".\n");
}
