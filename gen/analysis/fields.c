// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/analysis/fields.h"

#include "gen/analysis/terms.h"
#include "gen/base/bytes.h"
#include "gen/expr/formula.h"
#include "tools/common/text.h"

enum {
	EVENT = 1,
	METRIC = 2,
	BOTH = 3
};

static intern_id same_encoding(intern_id text)
{
	return terms_by_value(text, true);
}

static intern_id same_flag(intern_id text)
{
	return *text_of(text) == '0' ? 0 : text;
}

/* Takes the text, which it frees. */
static intern_id intern_buffer(struct buffer *text)
{
	intern_id id = intern_text(text->data, text->size);

	buffer_free(text);
	return id;
}

/* "100%" and "1e2%", or "5.50" and "5.5". */
static intern_id same_number(intern_id text)
{
	const char *rest = NULL;
	struct buffer out = { 0 };
	struct number number;

	if (is_digit(text_of(text)[*text_of(text) == '.']))
		rest = number_parse(text_of(text), text_of(text) + text_size(text), &number);
	if (!rest)
		return text;
	number_print(&number, &out);
	buffer_add_string(&out, rest);
	return intern_buffer(&out);
}

static intern_id same_formula(intern_id text)
{
	const struct formula *formula = formula_of(text);
	struct buffer out = { 0 };

	if (!formula->root)
		return text;
	expr_print(formula->root, &out);
	return intern_buffer(&out);
}

static intern_id same_list(intern_id text)
{
	ARRAY(intern_id) items = { 0 };
	struct buffer out = { 0 };

	for (const char *at = text_of(text), *end; *at; at = end + !!*end) {
		end = strchrnul(at, ';');
		*array_push(&items) = intern_text(at, end - at);
	}
	array_sort(&items, ids_by_text);
	for (size_t i = 0; i < items.count; i++) {
		if (items.at[i] && (!i || items.at[i] != items.at[i - 1]))
			buffer_printf(&out, "%s;", text_of(items.at[i]));
	}
	free(items.at);
	return intern_buffer(&out);
}

static const struct {
	const char *name;
	int owners;
	intern_id (*meaning)(intern_id text);
	const char *words[5]; /* of an enumeration */
} fields[FIELD_COUNT] = {
	[FIELD_EVENT] = { "event", EVENT, .meaning = same_encoding },
	[FIELD_NAME] = { .name = "name" },
	[FIELD_PMU] = { .name = "pmu" },
	[FIELD_METRIC_NAME] = { .name = "metric_name" },
	[FIELD_DESC] = { "desc", .owners = BOTH },
	[FIELD_LONG_DESC] = { "long_desc", .owners = BOTH },
	[FIELD_TOPIC] = { "topic", .owners = EVENT },
	[FIELD_UNIT] = { "unit", BOTH, .meaning = same_number },
	[FIELD_COMPAT] = { "compat", .owners = BOTH },
	[FIELD_PERPKG] = { "perpkg", EVENT, .meaning = same_flag },
	[FIELD_DEPRECATED] = { "deprecated", EVENT, .meaning = same_flag },
	[FIELD_LATENCY_MEAN] = { "retirement_latency_mean", EVENT, .meaning = same_number },
	[FIELD_LATENCY_MIN] = { "retirement_latency_min", EVENT, .meaning = same_number },
	[FIELD_LATENCY_MAX] = { "retirement_latency_max", EVENT, .meaning = same_number },
	[FIELD_METRIC_GROUP] = { "metric_group", METRIC, .meaning = same_list },
	[FIELD_METRIC_EXPR] = { "metric_expr", .owners = METRIC },
	[FIELD_THRESHOLD] = { "metric_threshold", METRIC, .meaning = same_formula },
	[FIELD_NO_GROUP] = { "metricgroup_no_group", METRIC, .meaning = same_list },
	[FIELD_DEFAULT_GROUP] = { "default_metricgroup_name", .owners = METRIC },
	[FIELD_AGGR_MODE] = { "aggr_mode", METRIC, .words = { NULL, "PerChip", "PerCore" } },
	[FIELD_GROUPING] = { "event_grouping", METRIC,
			     .words = { NULL, "NO_GROUP_EVENTS", "NO_GROUP_EVENTS_NMI",
					"NO_GROUP_EVENTS_SMT", "NO_THRESHOLD_AND_NMI" } },
	[FIELD_SHOW_EVENTS] = { "default_show_events", METRIC, .meaning = same_flag },
};

field_set fields_of(bool metric)
{
	field_set set = 0;

	for (enum field field = 0; field < FIELD_COUNT; field++)
		set |= fields[field].owners & (metric ? METRIC : EVENT) ? FIELD_BIT(field) : 0;
	return set;
}

const char *field_name(enum field field)
{
	return fields[field].name;
}

const char *field_text(const struct record *record, enum field field)
{
	unsigned int number = record_number(record, field);

	if (fields[field].words[1] && number < ARRAY_SIZE(fields[field].words))
		return fields[field].words[number];
	return text_size(record->field[field]) ? text_of(record->field[field]) : NULL;
}

intern_id field_meaning(const struct record *record, enum field field)
{
	intern_id text = record->field[field];

	/* A standard event can bring back a long description that only repeats the short one. */
	if (field == FIELD_LONG_DESC && text == record->field[FIELD_DESC])
		return 0;
	return text && fields[field].meaning ? fields[field].meaning(text) : text;
}
