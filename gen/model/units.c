// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/units.h"

#include "gen/base/bytes.h"

/* A Unit that the dialect does not list becomes "uncore_" and its lower case. */
static intern_id translate(struct converter *converter, struct value unit)
{
	const struct lookup_row *listed =
		lookup_find(&converter->dialect->lookups[LOOKUP_UNITS], unit.text, unit.size);
	struct buffer *text = &converter->text;

	if (listed)
		return intern_string(listed->to);
	if (!unit.size)
		return dialect_has(converter->dialect, DEFAULT_CORE) ? intern_string("default_core")
								     : 0;
	text->size = 0;
	buffer_add_string(text, "uncore_");
	copy_lower(buffer_room(text, unit.size), unit.text, unit.size);
	return intern_text(text->data, text->size + unit.size);
}

intern_id unit_to_pmu(struct converter *converter)
{
	struct value unit = value_text(converter, KEY_UNIT);

	if (!converter->last_pmu || unit.size != text_size(converter->last_unit) ||
	    memcmp(unit.text, text_of(converter->last_unit), unit.size)) {
		if (refuse_padding(converter, KEY_UNIT, unit))
			return translate(converter, unit);
		converter->last_unit = intern_text(unit.text, unit.size);
		converter->last_pmu = translate(converter, unit);
	}
	return converter->last_pmu;
}
