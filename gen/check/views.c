// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/check/views.h"

#include "gen/base/bytes.h"
#include "gen/read/escapes.h"

struct diag *diag_about(struct diag *diag, intern_id name, const char *detail)
{
	diag->detail = detail;
	if (name) {
		diag->subject = quoted(name);
		diag->message = store_printf("%s: %s", diag->subject, diag->message);
	}
	return diag;
}

struct diag *readers_finding(const struct record_view *view, enum key key)
{
	for (struct diag *diag = view->first; diag; diag = diag->next) {
		if (diag->detail == keys[key].name && !strcmp(diag->rule, view->rule))
			return diag;
	}
	return NULL;
}

enum key key_of_term(const struct dialect *dialect, const struct keyed *keyed, const char *term)
{
	const struct lookup *terms = &dialect->lookups[LOOKUP_TERMS];
	const struct member *filter = keyed_get(keyed, KEY_FILTER);

	for (key_set codes = keyed->present & keys_used_as(USE_CODE); codes; codes &= codes - 1) {
		if (starts_with(term, keys[key_set_first(codes)].term))
			return key_set_first(codes);
	}
	for (size_t i = 0; i < terms->count; i++) {
		if (keyed_get(keyed, dialect->key_of_term[i]) &&
		    starts_with(term, terms->rows[i].to))
			return dialect->key_of_term[i];
	}
	if (filter && memmem(filter->value, filter->value_size, term, strcspn(term, "=,")))
		return KEY_FILTER;
	if (keyed_get(keyed, KEY_MSR_INDEX))
		return KEY_MSR_INDEX;
	return keyed_get(keyed, KEY_EXT_SEL) ? KEY_EXT_SEL : KEY_ARCH_STD_EVENT;
}

void diag_extend(struct diag *diag, const char *more)
{
	diag->message = store_printf("%s%s", diag->message, more);
}

void diag_repair(struct diag *diag, size_t offset, size_t size, const char *text)
{
	struct repair repair = { diag->repairs, offset, size, store_copy(text, strlen(text)) };

	diag->repairs = store_copy(&repair, sizeof(repair));
}

uint32_t written_offset(const struct entry *entry, const struct written *written, size_t index)
{
	uint32_t start = entry->offset + written->offset;

	if (!written->quoted)
		return start;
	return start +
	       (*written->quoted ? escapes_source_index(written->quoted, index) : index + 1);
}

const struct entry_notes *notes_of(const struct tree *tree, const struct entry *entry)
{
	const struct file_content *content = tree->files.at[entry->file]->content;

	return content->entry_notes[entry - content->entries];
}

void standards_choose(struct standards *standards, const struct tree *tree, const struct arch *arch)
{
	if (standards->arch == arch)
		return;
	standards->arch = arch;
	standards->files.count = 0;
	for (size_t i = 0; i < tree->files.count; i++) {
		if (tree->files.at[i]->kind == FILE_STANDARD && tree->files.at[i]->arch == arch)
			*array_push(&standards->files) = tree->files.at[i];
	}
}

void offer_standards(struct nearest *nearest, const struct standards *standards, bool all)
{
	for (size_t i = 0; i < standards->files.count; i++) {
		const struct file_content *content = standards->files.at[i]->content;

		for (size_t j = 0; j < content->count; j++) {
			const struct entry_notes *notes = content->entry_notes[j];

			if (all || entry_field(&content->entries[j], FIELD_NAME))
				nearest_offer(nearest, text_of(notes->spelling));
		}
	}
}

struct place use_place(const struct model_view *view, const struct use *use)
{
	const struct entry *entry = view->names.symbols.at[use->symbol].entry;

	return place_at(view->tree->files.at[entry->file]->path,
			written_offset(entry, use->written, use->reference->offset));
}
