// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The hooks that check each record and file inside the reader, and take notes for later rules. */
#include "gen/check/reading.h"

#include "gen/analysis/terms.h"
#include "gen/base/bytes.h"
#include "gen/check/rules.h"
#include "gen/model/encoding.h"

/* Each process has its own copy. */
struct inspector {
	struct tree *tree;
	const struct pmu_facts *facts;
	/* Of the file that is being read: */
	struct diag *last; /* the last finding on the records so far */
	unsigned int suggestions;
	ARRAY(struct sibling) siblings;

	struct standards standards;
	struct buffer scratch;
};

static struct written written_at(const struct record_view *view, enum key key)
{
	const struct member *member = keyed_get(&view->converter->keyed, key);
	const struct source *source = view->converter->source;
	struct written written = { .quoted = "" };
	const char *quote;

	if (!member || member->type != VALUE_STRING || !member->value_size)
		return (struct written){ 0 };
	quote = source->text + member->value_offset;
	written.formula = formula_of(intern_text(member->value, member->value_size));
	written.offset = member->value_offset - view->entry->offset;
	if (member->value != quote + 1)
		written.quoted =
			store_copy(quote, member_end(source, member) - member->value_offset);
	return written;
}

static uint32_t offset_of(const struct reading *reading, enum key key)
{
	const struct member *member = keyed_get(&reading->converter->keyed, key);

	return (member ? member->key_offset : reading->entry->name_offset) - reading->entry->offset;
}

static struct written own_or_inherited(const struct reading *reading, struct written own,
				       enum field field)
{
	if (own.formula)
		return own;
	return (struct written){ formula_of(entry_field(reading->entry, field)),
				 reading->entry->name_offset - reading->entry->offset, NULL };
}

static const struct metric_notes *note_metric(const struct reading *reading,
					      const struct record_view *view)
{
	const struct source *source = view->converter->source;
	size_t end = member_end(source, &view->members[view->member_count - 1]);
	struct metric_notes notes = {
		.expr = own_or_inherited(reading, view->expr, FIELD_METRIC_EXPR),
		.threshold = own_or_inherited(reading, view->threshold, FIELD_THRESHOLD),
		.name_offset = offset_of(reading, KEY_METRIC_NAME),
		.group_offset = offset_of(reading, KEY_METRIC_GROUP),
		.end_offset = end + strcspn(source->text + end, "}") + 1 - view->entry->offset,
	};

	return store_copy(&notes, sizeof(notes));
}

static bool is_set(const struct record_view *view, enum key key)
{
	uint64_t number;

	return encoding_parse_number(sound_value(view, key), &number) && number;
}

static intern_id counters_of(struct inspector *inspector, const struct record_view *view)
{
	struct value pebs = sound_value(view, KEY_PEBS);
	struct buffer *text = &inspector->scratch;

	text->size = 0;
	buffer_add(text, pebs.text, pebs.size);
	buffer_add_char(text, ';');
	for (size_t i = 0; i < view->member_count; i++) {
		if (bytes_are(view->members[i].key, view->members[i].key_size, "Counter"))
			buffer_add(text, view->members[i].value, view->members[i].value_size);
	}
	return intern_text(text->data, text->size);
}

static const struct sibling *note_sibling(struct inspector *inspector,
					  const struct record_view *view)
{
	const intern_id *field = view->record->field;
	const char *name = text_of(field[FIELD_NAME]),
		   *code = strchr(text_of(field[FIELD_EVENT]), '=');
	struct value brief = sound_value(view, KEY_BRIEF);
	struct sibling sibling;

	if (!field[FIELD_NAME] || !code || view->standard || view->faulty || view->misspelt)
		return NULL;
	/* Intel gives many uncore masks two names. Events that share a bare code have lost theirs.
	 */
	if (!pmu_is_core(field[FIELD_PMU]) && is_set(view, KEY_UMASK))
		return NULL;
	sibling = (struct sibling){
		.record = view->entry->record,
		.spelling = view->notes.spelling,
		.brief = intern_text(brief.text, brief.size),
		.family = intern_text(name, strchrnul(name, '.') - name),
		.counters = counters_of(inspector, view),
		.encoding = terms_by_value(field[FIELD_EVENT], false),
		.code = strtoull(code + 1, NULL, 0),
		.has_umask = is_set(view, KEY_UMASK),
		.has_cmask = is_set(view, KEY_COUNTER_MASK),
		.has_msr_value = is_set(view, KEY_MSR_VALUE),
	};
	return store_copy(&sibling, sizeof(sibling));
}

static struct record_view view_object(struct inspector *inspector, const struct reading *reading)
{
	return (struct record_view){
		.tree = inspector->tree,
		.facts = inspector->facts,
		.file = reading->file,
		.scanner = reading->scanner,
		.members = reading->scanner->members.at,
		.member_count = reading->scanner->members.count,
		.converter = reading->converter,
		.entry = reading->entry,
		.standard = reading->standard,
		.first = inspector->last ? inspector->last->next : reading->converter->diags->first,
		.suggestions = &inspector->suggestions,
		.standards = &inspector->standards,
	};
}

static const void *inspect_record(const struct reading *reading, void *context)
{
	struct inspector *inspector = context;
	const struct keyed *keyed = &reading->converter->keyed;
	const struct member *name = keyed_name(keyed);
	struct record_view view = view_object(inspector, reading);

	view.record = record_of(reading->entry->record);
	view.notes.spelling = name ? intern_text(name->value, name->value_size) : 0;
	view.expr = written_at(&view, KEY_METRIC_EXPR);
	view.threshold = written_at(&view, KEY_THRESHOLD);
	for (const struct diag *diag = view.first; diag; diag = diag->next) {
		for (enum key key = 0; key < key_count; key++)
			view.faulty |= diag->detail == keys[key].name ? KEY_BIT(key) : 0;
	}

	for (const struct rule *rule = rules; rule->name; rule++) {
		if (rule->record && (!rule->keys || rule->keys & keyed->present)) {
			view.rule = rule->name;
			rule->record(&view);
		}
	}

	if (view.record->field[FIELD_METRIC_NAME])
		view.notes.metric = note_metric(reading, &view);
	view.notes.has_faulty_keys = view.faulty | view.misspelt;
	view.notes.sibling = note_sibling(inspector, &view);
	inspector->last = reading->converter->diags->last;
	return store_copy(&view.notes, sizeof(view.notes));
}

static void inspect_groups(struct inspector *inspector, const struct reading *reading)
{
	struct record_view view = view_object(inspector, reading);

	reading->converter->keyed.present = 0;
	for (const struct rule *rule = rules; rule->name; rule++) {
		view.rule = rule->name;
		if (rule->groups)
			rule->record(&view);
	}
}

/* After a lost quote, names are between the strings; so take both. */
static void note_strings(struct file_notes *notes, const struct source *source)
{
	const char *end = source->text + source->size;
	ARRAY(intern_id) strings = { 0 };

	for (const char *at = source->text; at < end; at++) {
		size_t size = strcspn(at, "\"', \t\r\n");

		if (size && is_letter(*at))
			*array_push(&strings) = intern_lower(at, size);
		at += size;
	}
	notes->strings = store_array(&strings);
	notes->string_count = strings.count;
	free(strings.at);
}

static void gather_siblings(struct inspector *inspector, const struct file_content *content)
{
	inspector->siblings.count = 0;
	for (size_t i = 0; content->entries && i < content->count; i++) {
		const struct entry_notes *notes = content->entry_notes[i];
		struct sibling *sibling;

		if (!notes->sibling)
			continue;
		sibling = array_push(&inspector->siblings);
		*sibling = *notes->sibling;
		sibling->offset = content->entries[i].name_offset;
	}
}

static const void *inspect_file(const struct reading *reading, const struct file_content *content,
				void *context)
{
	struct inspector *inspector = context;
	struct file_notes *notes = store_alloc(sizeof(*notes));
	struct file_view view = { .file = reading->file,
				  .source = reading->converter->source,
				  .diags = reading->converter->diags };

	gather_siblings(inspector, content);
	view.siblings = inspector->siblings.at;
	view.sibling_count = inspector->siblings.count;
	if (reading->scanner->failed)
		note_strings(notes, view.source);
	else if (view.file->kind == FILE_GROUPS)
		inspect_groups(inspector, reading);
	for (const struct rule *rule = rules; rule->name; rule++) {
		view.rule = rule->name;
		if (rule->file)
			rule->file(&view);
	}
	inspector->suggestions = 0;
	inspector->last = NULL;
	return notes;
}

void load_and_check(struct tree *tree, const struct tree_request *request,
		    const struct pmu_facts *facts)
{
	struct inspector inspector = { .tree = tree, .facts = facts };
	struct tree_request hooked = *request;

	hooked.inspect = inspect_record;
	hooked.keeps_formulas = true;
	hooked.inspect_file = inspect_file;
	hooked.context = &inspector;
	tree_load(tree, &hooked);
	tree->request = *request;
	free(inspector.siblings.at);
	free(inspector.standards.files.at);
	buffer_free(&inspector.scratch);
}
