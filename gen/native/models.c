// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Parsing what perf's tables leave as text: terms, scales and formulas. */
#include "gen/native/models.h"

#include <errno.h>
#include <math.h>

#include "gen/base/bytes.h"
#include "gen/base/dict.h"
#include "tools/common/memory.h"
#include "tools/lib/cpuid/cpuid.h"

static uint32_t plain_field(struct image *image, const struct record *record, enum field field)
{
	return image_plain(image, text_of(record->field[field]), text_size(record->field[field]));
}

/*
 * The number that the text starts with, or 0. Unlike strtod(), this takes "instructions" for none.
 */
static double leading_real(const char *text, const char **rest)
{
	char *end = (char *)text;
	double real = is_digit(text[*text == '.' || *text == '-']) ? strtod(text, &end) : 0;

	*rest = end + strspn(end, " ");
	return isfinite(real) ? real : 0;
}

static uint32_t add_traits(struct image *image, const struct record *record)
{
	static const enum grouping groupings[] = { GROUP_ALWAYS, GROUP_NEVER,
						   GROUP_WITHOUT_WATCHDOG, GROUP_WITHOUT_SMT,
						   GROUP_WITHOUT_THRESHOLD_OR_WATCHDOG };
	uint64_t fields[TRAITS_FIELDS];
	const char *rest;

	fields[TRAITS_PMU] = plain_field(image, record, FIELD_PMU);
	fields[TRAITS_TOPIC] = plain_field(image, record, FIELD_TOPIC);
	fields[TRAITS_COMPAT] = plain_field(image, record, FIELD_COMPAT);
	fields[TRAITS_SCALE] =
		real_to_number(leading_real(text_of(record->field[FIELD_UNIT]), &rest));
	fields[TRAITS_UNIT] = image_plain_string(image, rest);
	fields[TRAITS_LATENCY] =
		real_to_number(leading_real(text_of(record->field[FIELD_LATENCY_MEAN]), &rest));
	fields[TRAITS_FLAGS] = (record_number(record, FIELD_DEPRECATED) ? FLAG_DEPRECATED : 0) |
			       (record_number(record, FIELD_PERPKG) ? FLAG_PER_PACKAGE : 0) |
			       (record_number(record, FIELD_AGGR_MODE) == 1 ? FLAG_PER_CHIP : 0);
	fields[TRAITS_GROUPING] = groupings[record_number(record, FIELD_GROUPING)];
	fields[TRAITS_LOOSE_GROUPS] = plain_field(image, record, FIELD_NO_GROUP);
	return image_record(image, fields, TRAITS_FIELDS);
}

static void trim(const char **start, const char **end)
{
	while (*start < *end && is_space(**start))
		++*start;
	while (*end > *start && is_space((*end)[-1]))
		--*end;
}

static bool read_value(const char *start, const char *end, uint64_t *value)
{
	char *stop;

	trim(&start, &end);
	errno = 0;
	*value = strtoull(start, &stop, start[0] == '0' && to_lower(start[1]) == 'x' ? 16 : 10);
	return is_digit(*start) && stop == end && !errno;
}

/* A term whose value is no number stays whole as a name, which no PMU will have. */
static uint32_t add_terms(struct image *image, struct buffer *bytes, const char *text)
{
	bytes->size = 0;
	for (const char *next; *text; text = next + !!*next) {
		const char *end = next = strchrnul(text, ',');
		const char *equals = memchr(text, '=', end - text);
		uint64_t value = 1;

		if (equals && read_value(equals + 1, end, &value))
			end = equals;
		trim(&text, &end);
		if (text == end)
			continue;
		number_add(bytes, image_plain(image, text, end - text));
		number_add(bytes, value);
	}
	number_add(bytes, 0);
	return image_bytes(image, bytes->data, bytes->size);
}

static void fill_entry(struct image *image, const struct record *record, enum field name,
		       uint64_t *fields)
{
	fields[ENTRY_NAME] = image_text(image, record->field[name]);
	fields[ENTRY_TRAITS] = add_traits(image, record);
	fields[ENTRY_DESCRIPTION] = image_text(image, record->field[FIELD_DESC]);
	fields[ENTRY_LONG_DESCRIPTION] = image_text(image, record->field[FIELD_LONG_DESC]);
}

/* Half of all events repeat in some other model, so a record's position remembers the result. */
static uint32_t add_event(struct compiler *compiler, const struct entry *entry)
{
	const struct record *record = record_of(entry->record);
	uint32_t *known = &interned(entry->record)->position;
	uint64_t fields[EVENT_FIELDS];

	if (!*known) {
		fill_entry(compiler->image, record, FIELD_NAME, fields);
		fields[EVENT_TERMS] = add_terms(compiler->image, &compiler->bytes,
						text_of(record->field[FIELD_EVENT]));
		*known = image_record(compiler->image, fields, EVENT_FIELDS);
	}
	return *known;
}

static uint32_t add_program(struct compiler *compiler, struct tree *tree, const struct model *model,
			    const struct entry *entry, enum field field)
{
	intern_id name = entry_field(entry, FIELD_METRIC_NAME), text = entry_field(entry, field);
	bool is_threshold = field == FIELD_THRESHOLD;
	uint32_t program;

	if (!text && is_threshold)
		return 0;
	program = program_compile(compiler, text, &model->tables->metrics,
				  entry_field(entry, FIELD_PMU));
	if (!program)
		diag_error(&tree->diags, entry_place(tree, entry),
			   is_threshold ? "threshold-syntax" : "expr-syntax", "the %s of %s: %s",
			   is_threshold ? "MetricThreshold" : "MetricExpr",
			   diag_quote(text_of(name), text_size(name)), compiler->error);
	return program;
}

static uint32_t add_metric(struct compiler *compiler, struct tree *tree, const struct model *model,
			   const struct entry *entry)
{
	const struct record *record = record_of(entry->record);
	struct image *image = compiler->image;
	uint64_t fields[METRIC_FIELDS];

	fill_entry(image, record, FIELD_METRIC_NAME, fields);
	fields[METRIC_GROUPS] = image_text(image, record->field[FIELD_METRIC_GROUP]);
	fields[METRIC_EXPRESSION] = image_text(image, record->field[FIELD_METRIC_EXPR]);
	fields[METRIC_THRESHOLD] = image_text(image, record->field[FIELD_THRESHOLD]);
	fields[METRIC_PROGRAM] = add_program(compiler, tree, model, entry, FIELD_METRIC_EXPR);
	fields[METRIC_THRESHOLD_PROGRAM] =
		add_program(compiler, tree, model, entry, FIELD_THRESHOLD);
	return image_record(image, fields, METRIC_FIELDS);
}

void native_check_pattern(struct tree *tree, intern_id pattern, struct place place,
			  const char *rule)
{
	static const char checked;
	const char *text = text_of(pattern);
	struct pattern_fault fault;

	if (dict_get(&checked, pattern, 0))
		return;
	dict_set(&checked, pattern, 0, text);
	if (!pmutab__pattern_is_valid(text, &fault))
		diag_error(&tree->diags, place, rule, "the pattern '%s' would match nothing: %s",
			   diag_quote(text, text_size(pattern)), fault.text);
}

static uint32_t add_table(struct compiler *compiler, struct tree *tree, const struct model *model,
			  enum field name)
{
	const struct table *table =
		name == FIELD_NAME ? &model->tables->events : &model->tables->metrics;
	struct indexed *items = xcalloc(table->count + 1, sizeof(*items));
	uint32_t index;

	/* Names first and together, so that a look-up in packed tables unpacks no descriptions. */
	for (size_t i = 0; i < table->count; i++)
		image_text(compiler->image, entry_field(table->entries[i], name));
	for (size_t i = 0; i < table->count; i++) {
		const struct entry *entry = table->entries[i];

		if (entry_field(entry, FIELD_COMPAT))
			native_check_pattern(tree, entry_field(entry, FIELD_COMPAT),
					     entry_place(tree, entry), "sys-needs-compat");
		items[i].name = text_of(entry_field(entry, name));
		items[i].order = i;
		items[i].record = name == FIELD_NAME ? add_event(compiler, entry)
						     : add_metric(compiler, tree, model, entry);
	}
	index = image_index(compiler->image, items, table->count);
	free(items);
	return index;
}

uint32_t native_model(struct compiler *compiler, struct tree *tree, const struct model *model)
{
	uint64_t fields[MODEL_FIELDS];

	fields[MODEL_NAME] = image_plain_string(
		compiler->image, store_printf("%s/%s", model->arch->name, model->name));
	fields[MODEL_EVENTS] = add_table(compiler, tree, model, FIELD_NAME);
	fields[MODEL_METRICS] = add_table(compiler, tree, model, FIELD_METRIC_NAME);
	return image_record(compiler->image, fields, MODEL_FIELDS);
}
