// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/standard.h"

#include "gen/base/bytes.h"

/* The key is the architecture's address, which no other tree shares, and the name in lower case. */
static intern_id key_for(const struct arch *arch, const char *name, size_t size,
			 intern_id (*look_up)(unsigned int, const void *, size_t))
{
	struct buffer key = { 0 };
	intern_id id;

	buffer_add(&key, &arch, sizeof(arch));
	copy_lower(buffer_room(&key, size), name, size);
	id = look_up(INTERN_STANDARD, key.data, key.size + size);
	buffer_free(&key);
	return id;
}

static const struct entry *entry_of_key(intern_id key)
{
	return interned(key)->note ? (const struct entry *)(store_base + interned(key)->note)
				   : NULL;
}

static void add_name(struct tree *tree, const struct entry *entry, enum field field,
		     struct diags *diags)
{
	const struct arch *arch = tree->files.at[entry->file]->arch;
	intern_id name = entry_field(entry, field), key;
	const struct entry *first;
	struct diag *diag;
	bool replaces;

	if (!name)
		return;
	key = key_for(arch, text_of(name), text_size(name), intern);
	first = entry_of_key(key);
	/* Some releases ship a name twice in one file. Between files, perf has no fixed order. */
	replaces = first && first->file == entry->file && !tree_has(tree, UNIQUE_EVENTS);
	if (!first || replaces)
		interned(key)->note = (const char *)entry - store_base;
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

const struct entry *standard_find(const struct arch *arch, const char *name, size_t size)
{
	return entry_of_key(key_for(arch, name, size, intern_find));
}

void standard_inherit(struct record *record, const struct record *standard)
{
	for (enum field field = 0; field < FIELD_COUNT; field++) {
		if (field == FIELD_EVENT || !text_size(record->field[field]))
			record->field[field] = standard->field[field];
	}
}
