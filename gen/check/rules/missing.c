// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rules on the keys that an entry lacks. */
#include "gen/check/rules.h"
#include "gen/model/encoding.h"

static bool has_any(const struct record_view *view, key_set set)
{
	if ((view->faulty | view->misspelt) & set)
		return true;
	for (set &= view->converter->keyed.present; set; set &= set - 1) {
		if (view->converter->keyed.member[key_set_first(set)]->value_size)
			return true;
	}
	return false;
}

static void report_nameless(struct record_view *view, key_set present, const char *name_key)
{
	const struct member *member = view->converter->keyed.member[key_set_first(present)];

	complain(view, key_set_first(present), "is in an entry without %s, which is dropped",
		 name_key)
		->subject = diag_quote(member->value, member->value_size);
}

/* The keys that mean nothing without a name. A counter.json has entries with only a Unit. */
static key_set lost_without_name(const struct record_view *view)
{
	const key_set naming =
		KEY_BIT(KEY_EVENT_NAME) | KEY_BIT(KEY_METRIC_NAME) | KEY_BIT(KEY_ARCH_STD_EVENT);

	if (has_any(view, naming))
		return 0;
	return view->converter->keyed.present & ~KEY_BIT(KEY_UNIT);
}

void check_missing_field(struct record_view *view)
{
	const key_set codes = keys_used_as(USE_CODE), present = view->converter->keyed.present;
	const intern_id *field = view->record->field;

	if (has_any(view, KEY_BIT(KEY_ARCH_STD_EVENT)) && !view->standard)
		return;
	if (field[FIELD_NAME] && !view->standard && !arch_is(view->file->arch, "x86") &&
	    !has_any(view, codes) && !encoding_of_name(view->converter->dialect, field[FIELD_NAME]))
		complain(view, KEY_EVENT_NAME, "has no EventCode, and would count event 0");
	if (present & codes && !field[FIELD_NAME] && !field[FIELD_METRIC_NAME] &&
	    !has_any(view, KEY_BIT(KEY_EVENT_NAME)))
		report_nameless(view, present & codes, "EventName");
	if (present & KEY_BIT(KEY_METRIC_EXPR) && field[FIELD_METRIC_EXPR] &&
	    !field[FIELD_METRIC_NAME] && !has_any(view, KEY_BIT(KEY_METRIC_NAME)) &&
	    (dialect_has(view->converter->dialect, METRIC_TABLES) || !field[FIELD_NAME]))
		report_nameless(view, KEY_BIT(KEY_METRIC_EXPR), "MetricName");
	else if (!(present & codes) && lost_without_name(view))
		report_nameless(view, lost_without_name(view), "a name");
	if (field[FIELD_METRIC_NAME] && !field[FIELD_METRIC_EXPR] &&
	    view->file->kind != FILE_STANDARD && !has_any(view, KEY_BIT(KEY_METRIC_EXPR)))
		complain(view,
			 present & KEY_BIT(KEY_METRIC_NAME) ? KEY_METRIC_NAME : KEY_ARCH_STD_EVENT,
			 "has no MetricExpr");
}

void check_missing_description(struct record_view *view)
{
	const struct member *name;

	if (has_any(view, KEY_BIT(KEY_BRIEF) | KEY_BIT(KEY_PUBLIC) | KEY_BIT(KEY_ARCH_STD_EVENT)))
		return;
	name = keyed_name(&view->converter->keyed);
	if (name)
		value_error(view->converter, key_of(name), view->rule,
			    "has neither BriefDescription nor PublicDescription");
}
