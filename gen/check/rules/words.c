// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rules on the names and other text of one entry. */
#include "gen/analysis/cpuids.h"
#include "gen/base/bytes.h"
#include "gen/base/nearest.h"
#include "gen/check/rules.h"

static bool holds(const struct member *member, char c)
{
	return memchr(member->value, c, member->value_size);
}

/* What jevents.py cannot put into C, or NULL. */
static const char *unescaped(const struct record_view *view, const struct member *member,
			     enum key key)
{
	bool has_escapes =
		member->value != view->converter->source->text + member->value_offset + 1;

	if (holds(member, '*') && memmem(member->value, member->value_size, "*/", 2))
		return "\"*/\", which ends a comment in the C that jevents.py writes";
	if (!has_escapes)
		return NULL;
	if (key != KEY_THRESHOLD && holds(member, '\\'))
		return "a backslash, which jevents.py passes on as the start of a C escape";
	if (key == KEY_BRIEF || key == KEY_PUBLIC)
		return NULL;
	if (holds(member, '"'))
		return "a double quote, which jevents.py does not escape here";
	if (holds(member, '\n') || holds(member, '\r'))
		return "a line break, which jevents.py does not escape here";
	return NULL;
}

void check_string_escape(struct record_view *view)
{
	key_set texts = keys_used_as(USE_TEXT) | KEY_BIT(KEY_BRIEF) | KEY_BIT(KEY_PUBLIC) |
			KEY_BIT(KEY_ERRATA) | KEY_BIT(KEY_FILTER);
	const char *what;

	for (size_t i = 0; !view->record && i < view->member_count; i++) {
		const struct member *member = &view->members[i];

		if (member->type == VALUE_STRING && (what = unescaped(view, member, KEY_UNKNOWN)))
			complain_at(view, member, "the description of group '%s' holds %s",
				    diag_quote(member->key, member->key_size), what);
	}
	texts &= ~(KEY_BIT(KEY_METRIC_NAME) | view->faulty);
	for (texts &= view->converter->keyed.present; texts; texts &= texts - 1) {
		enum key key = key_set_first(texts);

		what = unescaped(view, view->converter->keyed.member[key], key);
		if (what)
			complain(view, key, "holds %s", what);
	}
}

enum {
	IN_IDENTIFIER = 1,
	IN_EVENT = 2,
	IN_METRIC = 4,
	ANYWHERE = 7
};

static const unsigned char allowed[256] = {
	['0' ... '9'] = ANYWHERE, ['A' ... 'Z'] = ANYWHERE,	['a' ... 'z'] = ANYWHERE,
	['_'] = ANYWHERE,	  ['.'] = IN_EVENT | IN_METRIC, ['-'] = IN_EVENT | IN_METRIC,
	['%'] = IN_METRIC,
};

static void check_characters(struct record_view *view, enum key key, unsigned int where,
			     const char *noun)
{
	struct value name = sound_value(view, key);

	for (size_t i = 0; i < name.size; i++) {
		if (!(allowed[(unsigned char)name.text[i]] & where)) {
			complain(view, key, "holds '%s', which cannot be in %s",
				 diag_quote(name.text + i, pmutab__utf8_length(name.text + i)),
				 noun);
			return;
		}
	}
}

/* A Unit that the generators do not list keeps its own spelling, after "uncore_". */
static bool unit_is_unlisted(const struct record_view *view)
{
	intern_id pmu = view->record->field[FIELD_PMU];
	struct value unit = sound_value(view, KEY_UNIT);

	return unit.size && text_size(pmu) == strlen("uncore_") + unit.size &&
	       !strncasecmp(text_of(pmu) + strlen("uncore_"), unit.text, unit.size);
}

/* The reader has reported it. This adds the repair, where the value has no escapes. */
static void trim(struct record_view *view, enum key key)
{
	const struct member *member = view->converter->keyed.member[key];
	struct value name = value_trimmed((struct value){ member->value, member->value_size });
	struct diag *diag = readers_finding(view, key);
	size_t start = member->value_offset + 1;

	if (diag && name.size && member->value == view->converter->source->text + start)
		diag_repair(diag, start, member->value_size, store_copy(name.text, name.size));
}

void check_bad_name(struct record_view *view)
{
	for (key_set set = view->faulty & view->converter->keyed.present & MATCHED_KEYS; set;
	     set &= set - 1)
		trim(view, key_set_first(set));
	check_characters(view, KEY_EVENT_NAME, IN_EVENT, "the name of an event");
	check_characters(view, KEY_METRIC_NAME, IN_METRIC, "the name of a metric");
	if (dialect_has(view->converter->dialect, METRIC_TABLES) && view->notes.spelling &&
	    unit_is_unlisted(view) &&
	    !memchr(sound_value(view, KEY_UNIT).text, ',', sound_value(view, KEY_UNIT).size))
		check_characters(view, KEY_UNIT, IN_IDENTIFIER,
				 "the C name that jevents.py makes of it");
}

/* The reader has reported it. This adds the nearest name. */
void check_unknown_arch_std_event(struct record_view *view)
{
	struct diag *diag = readers_finding(view, KEY_ARCH_STD_EVENT);
	const struct member *member = view->converter->keyed.member[KEY_ARCH_STD_EVENT];
	struct nearest nearest = nearest_to(member->value, member->value_size);

	if (!diag)
		return;
	view->notes.meant = intern_lower(member->value, member->value_size);
	if (++*view->suggestions > MOST_SUGGESTIONS)
		return;
	if (view->file->kind != FILE_STANDARD) {
		standards_choose(view->standards, view->tree, view->file->arch);
		offer_standards(&nearest, view->standards, true);
	}
	if (nearest.word)
		view->notes.meant = intern_lower(nearest.word, strlen(nearest.word));
	diag_extend(diag, did_you_mean(nearest.word));
}

void check_unit_pmu(struct record_view *view)
{
	const char *pmu = text_of(view->record->field[FIELD_PMU]);
	bool core = !strncmp(pmu, "uncore_cpu_", strlen("uncore_cpu_")) ||
		    !strcmp(pmu, "uncore_cpu") || !strcmp(pmu, "uncore_core");

	if (view->notes.spelling && core && unit_is_unlisted(view))
		value_error(view->converter, KEY_UNIT, view->rule,
			    "turns into the PMU name %s, which no core PMU matches",
			    quoted(view->record->field[FIELD_PMU]));
}

void check_sys_needs_compat(struct record_view *view)
{
	intern_id compat = view->record->field[FIELD_COMPAT];
	const struct member *name;
	const char *fault;

	if (!view->file->model || !view->file->model->sys ||
	    (view->faulty | view->misspelt) & (KEY_BIT(KEY_COMPAT) | KEY_BIT(KEY_ARCH_STD_EVENT)))
		return;
	name = keyed_name(&view->converter->keyed);
	if (name && !compat)
		value_error(view->converter, key_of(name), view->rule,
			    "is under sys/ and has no Compat, so no PMU gets it");
	else if (sound_value(view, KEY_COMPAT).size && (fault = pattern_fault(text_of(compat))))
		complain(view, KEY_COMPAT, "is not a POSIX extended pattern: %s", fault);
}

void check_scale_unit(struct record_view *view)
{
	const char *text = text_of(view->record->field[FIELD_UNIT]);

	text += strspn(text, " ");
	text += *text == '-' || *text == '+';
	if (sound_value(view, KEY_SCALE_UNIT).size && !is_digit(text[*text == '.']))
		complain(view, KEY_SCALE_UNIT, "must start with its factor, as in \"1%s\"",
			 quoted(view->record->field[FIELD_UNIT]));
}
