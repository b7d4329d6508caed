// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/description.h"

#include "gen/base/bytes.h"
#include "gen/model/encoding.h"

static inline struct value without_full_stop(struct value text)
{
	if (bytes_end_with(text.text, text.size, ".  "))
		text.size -= 3;
	if (bytes_end_with(text.text, text.size, ". "))
		text.size -= 2;
	if (bytes_end_with(text.text, text.size, "."))
		text.size -= 1;
	return text;
}

/* PEBS or Data_LA as a number. Other text counts as 1. */
static inline uint64_t level_of(struct value value)
{
	uint64_t number;

	if (!value.size || bytes_are(value.text, value.size, "false"))
		return 0;
	return encoding_parse_number(value, &number) ? number : 1;
}

static void build_suffix(struct converter *converter, struct value brief)
{
	static const char said[] = "(Precise Event)";
	struct value errata = value_text(converter, KEY_ERRATA);
	uint64_t pebs = level_of(value_numeric(converter, KEY_PEBS));
	struct buffer *suffix = &converter->suffix;

	suffix->size = 0;
	if (level_of(value_numeric(converter, KEY_DATA_LA))) {
		buffer_add_string(suffix, "  Supports address when precise");
		if (errata.size)
			buffer_add_char(suffix, '.');
	}
	if (errata.size) {
		buffer_add_string(suffix, "  Spec update: ");
		buffer_add(suffix, errata.text, errata.size);
	}
	if (pebs && brief.size && !memmem(brief.text, brief.size, said, strlen(said)))
		buffer_add_string(suffix, pebs == 2 ? " (Must be precise)" : " (Precise event)");
}

/* pmu is 0, or is named at the end. */
static inline void finish(struct converter *converter, struct value description, intern_id pmu,
			  intern_id *field)
{
	struct buffer *text = &converter->text;

	if (!converter->suffix.size && !pmu) {
		intern_text_later(&converter->queue, description.text, description.size, true,
				  field);
		return;
	}
	text->size = 0;
	buffer_add(text, description.text, description.size);
	if (description.size && converter->suffix.size)
		buffer_add(text, converter->suffix.data, converter->suffix.size);
	if (pmu && text->size && !bytes_end_with(text->data, text->size, ". "))
		buffer_add_string(text, ". ");
	if (pmu)
		buffer_printf(text, "Unit: %s ", text_of(pmu));
	intern_text_later(&converter->queue, text->data, text->size, false, field);
}

void describe_record(struct converter *converter, struct record *record)
{
	struct value brief = without_full_stop(value_text(converter, KEY_BRIEF));
	struct value full = without_full_stop(value_text(converter, KEY_PUBLIC));
	intern_id *field = record->field;
	intern_id named_pmu = dialect_has(converter->dialect, UNIT_IN_DESC) ? field[FIELD_PMU] : 0;

	build_suffix(converter, brief);
	finish(converter, brief, named_pmu, &field[FIELD_DESC]);
	if (!dialect_has(converter->dialect, DISTINCT_LONG_DESC) || full.size != brief.size ||
	    memcmp(full.text, brief.text, full.size))
		finish(converter, full, 0, &field[FIELD_LONG_DESC]);

	/* Where the order asks whether there is a description, an empty one counts. */
	if (!brief.size && !named_pmu && keyed_get(&converter->keyed, KEY_BRIEF) &&
	    (dialect_has(converter->dialect, BARE_METRICS_FIRST) ||
	     !dialect_has(converter->dialect, UNIQUE_EVENTS)))
		field[FIELD_DESC] = intern(INTERN_TEXT, "", 0);
}
