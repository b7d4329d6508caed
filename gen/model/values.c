// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/values.h"

#include <stdarg.h>
#include <stdio.h>

#include "gen/base/bytes.h"

const struct member *keyed_name(const struct keyed *keyed)
{
	static const enum key naming[] = { KEY_EVENT_NAME, KEY_METRIC_NAME, KEY_ARCH_STD_EVENT };

	for (size_t i = 0; i < ARRAY_SIZE(naming); i++) {
		const struct member *member = keyed_get(keyed, naming[i]);

		if (member && member->type == VALUE_STRING && member->value_size)
			return member;
	}
	return NULL;
}

struct diag *value_error(struct converter *converter, enum key key, const char *rule,
			 const char *format, ...)
{
	const struct member *member = converter->keyed.member[key];
	const struct member *name = keyed_name(&converter->keyed);
	const char *subject = name ? diag_quote(name->value, name->value_size) : NULL;
	const char *quote = member->type == VALUE_STRING ? "\"" : "";
	bool prefix = name && name != member;
	char complaint[1024];
	va_list arguments;
	struct diag *diag;

	va_start(arguments, format);
	vsnprintf(complaint, sizeof(complaint), format, arguments);
	va_end(arguments);
	diag = diag_error(converter->diags, source_place(converter->source, member->key_offset),
			  rule, "%s%s%s %s%s%s%s%s", prefix ? subject : "", prefix ? ": " : "",
			  keys[key].name, quote, diag_quote(member->value, member->value_size),
			  quote, *complaint == ':' ? "" : " ", complaint);
	diag->subject = subject;
	diag->detail = keys[key].name;
	return diag;
}

struct value value_of_other_type(struct converter *converter, enum key key, bool numeric)
{
	const struct member *member = converter->keyed.member[key];
	bool integer = member->type == VALUE_NUMBER;

	for (size_t i = 0; integer && i < member->value_size; i++)
		integer = is_digit(member->value[i]) || (!i && member->value[0] == '-');
	if (numeric && integer)
		return (struct value){ member->value, member->value_size };
	if (numeric && (member->type == VALUE_TRUE || member->type == VALUE_FALSE))
		return (struct value){ member->type == VALUE_TRUE ? "1" : "0", 1 };

	value_error(converter, key, "value-type", "must be a string%s",
		    numeric ? " or an integer" : "");
	return (struct value){ "", 0 };
}

#define NO_BREAK_SPACE "\xc2\xa0"

struct value value_trimmed(struct value value)
{
	while (value.size) {
		size_t front = 0, back = 0;

		if (is_space(value.text[0]))
			front = 1;
		else if (is_space(value.text[value.size - 1]))
			back = 1;
		else if (value.size > 1 && bytes_are(value.text, 2, NO_BREAK_SPACE))
			front = 2;
		else if (bytes_end_with(value.text, value.size, NO_BREAK_SPACE))
			back = 2;
		else
			break;
		value.text += front;
		value.size -= front + back;
	}
	return value;
}

bool report_padding(struct converter *converter, enum key key, struct value value)
{
	if (value_trimmed(value).size == value.size)
		return false;
	value_error(converter, key, "bad-name",
		    "has white space around it, so perf would never find it");
	return true;
}
