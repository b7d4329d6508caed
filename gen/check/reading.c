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
	/* Of the file that is being read: */
	struct diag *last; /* the last finding on the records so far */
	unsigned int suggestions;
	ARRAY(struct entry_notes) notes;
	ARRAY(struct sibling) siblings;

	struct standards standards;
	struct buffer scratch;
};

static struct written written_at(const struct record_view *view, enum key key)
{
	const struct member *member = keyed_get(&view->converter->keyed, key);
	const struct source *source = view->converter->source;
	const char *quote;

	if (!member || member->type != VALUE_STRING || !member->value_size)
		return (struct written){ 0 };
	quote = source->text + member->value_offset;
	return (struct written){
		formula_parse(member->value, member->value_size), member->value_offset,
		member->value == quote + 1
			? ""
			: store_copy(quote, member_end(source, member) - member->value_offset)
	};
}

static uint32_t offset_of(const struct sighting *sighting, enum key key)
{
	const struct member *member = keyed_get(&sighting->converter->keyed, key);

	return member ? member->key_offset : sighting->entry->name_offset;
}

static struct written own_or_inherited(const struct sighting *sighting, struct written own,
				       enum field field)
{
	if (own.formula)
		return own;
	return (struct written){ formula_of(entry_field(sighting->entry, field)),
				 sighting->entry->name_offset, NULL };
}

static const struct metric_notes *note_metric(const struct sighting *sighting,
					      const struct record_view *view)
{
	const struct source *source = view->converter->source;
	size_t end = member_end(source, &view->members[view->member_count - 1]);
	struct metric_notes notes = {
		.expr = own_or_inherited(sighting, view->expr, FIELD_METRIC_EXPR),
		.threshold = own_or_inherited(sighting, view->threshold, FIELD_THRESHOLD),
		.name_offset = offset_of(sighting, KEY_METRIC_NAME),
		.group_offset = offset_of(sighting, KEY_METRIC_GROUP),
		.end_offset = end + strcspn(source->text + end, "}") + 1,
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
					  const struct sighting *sighting,
					  const struct record_view *view)
{
	const intern_id *field = view->record->field;
	const char *name = text_of(field[FIELD_NAME]),
		   *code = strchr(text_of(field[FIELD_EVENT]), '=');
	struct value brief = sound_value(view, KEY_BRIEF);

	if (!field[FIELD_NAME] || !code || view->standard || view->faulty || view->misspelt ||
	    !pmu_is_core(field[FIELD_PMU]))
		return NULL;
	*array_push(&inspector->siblings) = (struct sibling){
		.record = sighting->entry->record,
		.spelling = view->notes.spelling,
		.brief = intern_text(brief.text, brief.size),
		.family = intern_text(name, strchrnul(name, '.') - name),
		.counters = counters_of(inspector, view),
		.encoding = terms_by_value(field[FIELD_EVENT], false),
		.offset = sighting->entry->name_offset,
		.code = strtoull(code + 1, NULL, 0),
		.has_umask = is_set(view, KEY_UMASK),
		.has_cmask = is_set(view, KEY_COUNTER_MASK),
		.has_msr_value = is_set(view, KEY_MSR_VALUE),
	};
	return &inspector->siblings.at[inspector->siblings.count - 1];
}

static struct record_view view_object(struct inspector *inspector, const struct sighting *sighting)
{
	return (struct record_view){
		.tree = inspector->tree,
		.file = sighting->file,
		.members = sighting->scanner->members.at,
		.member_count = sighting->scanner->members.count,
		.converter = sighting->converter,
		.standard = sighting->standard,
		.first =
			inspector->last ? inspector->last->next : sighting->converter->diags->first,
		.suggestions = &inspector->suggestions,
		.standards = &inspector->standards,
	};
}

/* What a faultless object has left behind, for when its very bytes come again. */
struct memo {
	const struct arch *arch;
	bool sys, has_sibling;
	uint32_t offset;
	struct entry_notes notes;
	struct sibling sibling[];
};

static bool in_sys(const struct file *file)
{
	return file->model && file->model->sys;
}

static const struct memo *make_memo(const struct sighting *sighting,
				    const struct entry_notes *notes, const struct sibling *sibling)
{
	struct memo *memo = store_alloc(sizeof(*memo) + (sibling ? sizeof(*sibling) : 0));

	*memo = (struct memo){ sighting->file->arch, in_sys(sighting->file), sibling,
			       sighting->entry->offset, *notes };
	if (sibling)
		memo->sibling[0] = *sibling;
	return memo;
}

static bool recall_record(const struct file *file, uint32_t offset, const void *kept, void *context)
{
	struct inspector *inspector = context;
	const struct memo *memo = kept;
	struct entry_notes notes = memo->notes;
	uint32_t shift = offset - memo->offset;

	if (memo->arch != file->arch || memo->sys != in_sys(file))
		return false;
	if (notes.metric) {
		struct metric_notes *metric = store_copy(notes.metric, sizeof(*metric));

		metric->expr.offset += shift;
		metric->threshold.offset += shift;
		metric->name_offset += shift;
		metric->group_offset += shift;
		metric->end_offset += shift;
		notes.metric = metric;
	}
	*array_push(&inspector->notes) = notes;
	if (memo->has_sibling) {
		struct sibling *sibling = array_push(&inspector->siblings);

		*sibling = memo->sibling[0];
		sibling->offset += shift;
	}
	return true;
}

static const void *inspect_record(const struct sighting *sighting, void *context)
{
	struct inspector *inspector = context;
	const struct keyed *keyed = &sighting->converter->keyed;
	const struct member *name = keyed_name(keyed);
	struct record_view view = view_object(inspector, sighting);
	const struct sibling *sibling;

	if (!arch_is_wanted(inspector->tree, sighting->file->arch))
		return NULL;
	view.record = record_of(sighting->entry->record);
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
		view.notes.metric = note_metric(sighting, &view);
	*array_push(&inspector->notes) = view.notes;
	sibling = note_sibling(inspector, sighting, &view);
	if (inspector->last == sighting->converter->diags->last)
		return make_memo(sighting, &view.notes, sibling);
	inspector->last = sighting->converter->diags->last;
	return NULL;
}

static void inspect_groups(struct inspector *inspector, const struct sighting *sighting)
{
	struct record_view view = view_object(inspector, sighting);

	sighting->converter->keyed.present = 0;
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
	notes->strings = store_copy(strings.at, strings.count * sizeof(*strings.at));
	notes->string_count = strings.count;
	free(strings.at);
}

static const void *inspect_file(const struct sighting *sighting, void *context)
{
	struct inspector *inspector = context;
	struct file_notes *notes = store_alloc(sizeof(*notes));
	struct file_view view = { .file = sighting->file,
				  .source = sighting->converter->source,
				  .diags = sighting->converter->diags,
				  .siblings = inspector->siblings.at,
				  .sibling_count = inspector->siblings.count };

	if (!arch_is_wanted(inspector->tree, sighting->file->arch))
		return NULL;
	if (sighting->scanner->failed)
		note_strings(notes, view.source);
	else if (view.file->kind == FILE_GROUPS)
		inspect_groups(inspector, sighting);
	for (const struct rule *rule = rules; rule->name; rule++) {
		view.rule = rule->name;
		if (rule->file)
			rule->file(&view);
	}
	notes->entries =
		store_copy(inspector->notes.at, inspector->notes.count * sizeof(*notes->entries));
	inspector->notes.count = inspector->siblings.count = inspector->suggestions = 0;
	inspector->last = NULL;
	return notes;
}

void load_and_check(struct tree *tree, const struct tree_request *request)
{
	struct inspector inspector = { .tree = tree };
	struct tree_request hooked = *request;

	hooked.inspect = inspect_record;
	hooked.recall = recall_record;
	hooked.inspect_file = inspect_file;
	hooked.context = &inspector;
	tree_load(tree, &hooked);
	tree->request = *request;
	free(inspector.notes.at);
	free(inspector.siblings.at);
	free(inspector.standards.files.at);
	buffer_free(&inspector.scratch);
}
