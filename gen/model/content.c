// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/content.h"

#include "gen/model/convert.h"
#include "gen/model/encoding.h"
#include "gen/model/standard.h"

static const struct entry *apply_standard(struct converter *converter, const struct file *file,
					  struct record *record)
{
	struct value name = value_text(converter, KEY_ARCH_STD_EVENT);
	const struct entry *standard;

	if (!name.size) {
		if (record->field[FIELD_NAME] && !record->field[FIELD_EVENT])
			encode_object(converter, &record->field[FIELD_EVENT]);
		return NULL;
	}
	standard = standard_find(file->arch, name.text, name.size);
	if (standard)
		standard_inherit(record, record_of(standard->record));
	else if (!file->arch->standards_broken)
		value_error(converter, KEY_ARCH_STD_EVENT, "unknown-arch-std-event",
			    "is not a standard event or metric of %s", file->arch->name);
	else if (file->arch->lone && record->field[FIELD_METRIC_EXPR])
		record->field[FIELD_METRIC_NAME] = intern_text(name.text, name.size);
	else if (file->arch->lone)
		record->field[FIELD_NAME] = intern_lower(name.text, name.size);
	return standard;
}

static void finish_batch(struct reader *reader)
{
	struct intern_queue *queue = &reader->converter.queue;

	intern_flush(queue);
	for (size_t i = 0; i < reader->batched; i++) {
		struct entry *entry = &reader->entries.at[reader->batch[i].entry];
		struct record *record = &reader->batch[i].record;
		intern_id fixed =
			encoding_of_name(reader->converter.dialect, record->field[FIELD_NAME]);

		if (fixed)
			record->field[FIELD_EVENT] = fixed;
		intern_later(queue, INTERN_RECORD, record, sizeof(*record), &entry->record);
	}
	intern_flush(queue);
	for (size_t i = 0; i < reader->batched; i++) {
		if (reader->batch[i].span.end)
			repeats_remember(&reader->repeats, &reader->batch[i].span,
					 &reader->entries.at[reader->batch[i].entry], NULL);
	}
	reader->batched = 0;
}

/* The steps that need the record's fields to be set. Returns the standard entry, if any. */
static const struct entry *complete(struct converter *converter, const struct file *file,
				    struct record *record, size_t errors)
{
	const struct entry *standard;
	intern_id *field = record->field;

	intern_flush(&converter->queue);
	standard = apply_standard(converter, file, record);
	if (file->kind == FILE_STANDARD)
		return standard;
	if (!field[FIELD_NAME])
		field[FIELD_EVENT] = 0;
	if (field[FIELD_METRIC_NAME] && !field[FIELD_METRIC_EXPR] && !file->arch->inspected &&
	    dialect_has(converter->dialect, METRIC_TABLES) && converter->diags->count == errors &&
	    (standard || !value_text(converter, KEY_ARCH_STD_EVENT).size))
		value_error(converter,
			    keyed_get(&converter->keyed, KEY_METRIC_NAME) ? KEY_METRIC_NAME
									  : KEY_ARCH_STD_EVENT,
			    "missing-field", "has no MetricExpr");
	return standard;
}

/* The record is the only one in its batch. */
static void inspect(struct reader *reader, const struct tree_request *request,
		    const struct reading *reading)
{
	struct span span = reader->batch[0].span;
	size_t errors = reading->converter->diags->count;
	const void *notes;

	reader->batch[0].span.end = 0;
	finish_batch(reader);
	notes = request->inspect(reading, request->context);
	*array_push(&reader->notes) = notes;
	if (span.end && reading->converter->diags->count == errors)
		repeats_remember(&reader->repeats, &span, reading->entry, notes);
}

/* An entry without a name is dropped. That is a loss if it says what to count or to compute. */
static void refuse_nameless(struct converter *converter)
{
	key_set lost =
		converter->keyed.present & (keys_used_as(USE_CODE) | KEY_BIT(KEY_METRIC_EXPR));

	if (lost && converter->keyed.member[key_set_first(lost)]->value_size)
		value_error(converter, key_set_first(lost), "missing-field",
			    "is in an entry with neither EventName nor MetricName");
}

static void read_record(struct reader *reader, const struct tree *tree, const struct file *file,
			const struct span *span)
{
	struct converter *converter = &reader->converter;
	struct batched *batched = &reader->batch[reader->batched++];
	struct record *record = &batched->record;
	uint32_t offset = reader->scanner.object_offset;
	struct entry *entry = array_push(&reader->entries);
	size_t errors = converter->diags->count;
	const struct entry *standard = NULL;
	const struct member *name;

	keyed_fill(&converter->keyed, &reader->scanner, converter->dialect->keys);
	convert_object(converter, record,
		       file->kind == FILE_STANDARD &&
			       dialect_has(converter->dialect, METRIC_TABLES));
	if (keyed_get(&converter->keyed, KEY_ARCH_STD_EVENT) ||
	    (keyed_get(&converter->keyed, KEY_METRIC_NAME) && !record->field[FIELD_METRIC_EXPR]))
		standard = complete(converter, file, record, errors);
	record->field[FIELD_TOPIC] = file->topic;

	name = keyed_name(&converter->keyed);
	if (!name && !file->arch->inspected && converter->diags->count == errors)
		refuse_nameless(converter);
	*entry = (struct entry){ 0, file->index, offset, name ? name->key_offset : offset };
	batched->entry = reader->entries.count - 1;
	batched->span.end = 0;
	if (span && span->end == scan_offset(&reader->scanner) &&
	    converter->diags->count == errors && !keyed_get(&converter->keyed, KEY_ARCH_STD_EVENT))
		batched->span = *span;
	if (file->arch->inspected)
		inspect(reader, &tree->request,
			&(struct reading){ file, &reader->scanner, converter, entry, standard });
	else if (reader->batched == ARRAY_SIZE(reader->batch))
		finish_batch(reader);
}

/* All that an object's record and notes depend on, but its bytes. */
static uint64_t context_of(const struct file *file)
{
	uint64_t arch = (const char *)file->arch - store_base;
	bool sys = file->model && file->model->sys;

	return file->arch->inspected ? (arch | sys) << 32 | file->topic : file->topic;
}

static void read_records(struct reader *reader, const struct tree *tree, const struct file *file)
{
	struct scanner *scanner = &reader->scanner;
	bool may_skip = file->kind == FILE_RECORDS;

	repeats_start(&reader->repeats, &reader->source, context_of(file));
	while (scan_find(scanner)) {
		uint32_t offset = scanner->object_offset;
		const struct span *span = may_skip ? repeats_find(&reader->repeats, offset) : NULL;
		const struct outcome *known = span ? repeats_recall(&reader->repeats, span) : NULL;

		if (known) {
			*array_push(&reader->entries) =
				(struct entry){ known->record, file->index, offset,
						offset + known->name_offset };
			if (file->arch->inspected)
				*array_push(&reader->notes) = known->notes;
			scan_skip(scanner, span->end);
		} else if (scan_read(scanner)) {
			read_record(reader, tree, file, span);
		}
	}
	finish_batch(reader);
}

static void read_descriptions(struct reader *reader, struct diags *diags)
{
	array_for_each(member, &reader->scanner.members) {
		if (member->type == VALUE_STRING)
			*array_push(&reader->descriptions) = (struct group_description){
				intern_text(member->key, member->key_size),
				intern_text(member->value, member->value_size)
			};
		else
			diag_error(diags, source_place(&reader->source, member->key_offset),
				   "value-type", "the description of group '%s' must be a string",
				   diag_quote(member->key, member->key_size));
	}
}

struct file_content *content_read(struct reader *reader, const struct tree *tree,
				  const struct file *file)
{
	struct file_content *content = store_alloc(sizeof(*content));
	bool groups = file->kind == FILE_GROUPS;

	reader->source.takes_digest = tree->request.takes_digests;
	content->broken = !source_read(&reader->source, file->path, &content->diags);
	if (content->broken)
		return content;
	content->digest = reader->source.digest;
	reader->converter.dialect = tree->request.dialect;
	reader->converter.source = &reader->source;
	reader->converter.diags = &content->diags;
	reader->converter.keeps_formulas = tree->request.keeps_formulas;
	reader->entries.count = reader->notes.count = reader->descriptions.count = 0;

	scan_start(&reader->scanner, &reader->source,
		   groups ? SCAN_ONE_OBJECT : SCAN_ARRAY_OF_OBJECTS, &content->diags);
	if (!groups)
		read_records(reader, tree, file);
	while (groups && scan_next(&reader->scanner))
		read_descriptions(reader, &content->diags);

	content->broken = reader->scanner.failed;
	content->count = groups ? reader->descriptions.count : reader->entries.count;
	if (groups)
		content->descriptions = store_array(&reader->descriptions);
	else
		content->entries = store_array(&reader->entries);
	if (file->arch->inspected) {
		struct reading end = { .file = file,
				       .scanner = &reader->scanner,
				       .converter = &reader->converter };

		content->entry_notes = store_array(&reader->notes);
		content->notes = tree->request.inspect_file(&end, content, tree->request.context);
	}
	if (content->broken)
		content->count = 0;
	return content;
}

void reader_free(struct reader *reader)
{
	source_free(&reader->source);
	scan_free(&reader->scanner);
	converter_free(&reader->converter);
	free(reader->entries.at);
	free(reader->notes.at);
	free(reader->descriptions.at);
}
