// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/standard.h"

#include "gen/base/dict.h"

/* Each architecture is a dictionary of its standard entries, by their names in lower case. */
const struct entry *standard_find(const struct arch *arch, const char *name, size_t size)
{
	const struct entry *own = dict_get(arch, intern_lower(name, size), 0);

	return own || !arch->lender ? own : standard_find(arch->lender, name, size);
}

static void add_name(struct tree *tree, const struct entry *entry, enum field field,
		     struct diags *diags)
{
	const struct arch *arch = tree->files.at[entry->file]->arch;
	intern_id name = entry_field(entry, field);
	const struct entry *first;
	struct diag *diag;
	bool replaces;

	if (!name)
		return;
	first = dict_get(arch, lower_of(name), 0);
	/* Some releases ship a name twice in one file. Between files, perf has no fixed order. */
	replaces = first && first->file == entry->file && !tree_has(tree, UNIQUE_EVENTS);
	if (!first || replaces)
		dict_set(arch, lower_of(name), 0, entry);
	if (!first || first == entry || (replaces && !tree->request.inspect))
		return;
	diag = diag_error(diags, entry_place(tree, entry),
			  field == FIELD_NAME ? "duplicate-event" : "duplicate-metric",
			  "%s is defined twice among the standard events and metrics of %s",
			  diag_quote(text_of(name), text_size(name)), arch->name);
	diag->subject = text_of(name);
	diag->other = entry_place(tree, first);
}

void standard_add(struct tree *tree, const struct entry *entry, struct diags *diags)
{
	add_name(tree, entry, FIELD_NAME, diags);
	if (tree_has(tree, METRIC_TABLES))
		add_name(tree, entry, FIELD_METRIC_NAME, diags);
}

void standard_inherit(struct record *record, const struct record *standard)
{
	for (enum field field = 0; field < FIELD_COUNT; field++) {
		if (field == FIELD_EVENT || !text_size(record->field[field]))
			record->field[field] = standard->field[field];
	}
}
