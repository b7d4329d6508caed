// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rules on the numbers and flags of one entry. */
#include "gen/analysis/terms.h"
#include "gen/base/bytes.h"
#include "gen/check/rules.h"
#include "gen/model/encoding.h"

#define MSR_KEYS (KEY_BIT(KEY_MSR_INDEX) | KEY_BIT(KEY_MSR_VALUE))
#define LATENCY_KEYS \
	(KEY_BIT(KEY_LATENCY_MEAN) | KEY_BIT(KEY_LATENCY_MIN) | KEY_BIT(KEY_LATENCY_MAX))

static key_set numeric_keys(const struct record_view *view)
{
	return keys_used_as(USE_CODE) | view->converter->dialect->term_keys | KEY_BIT(KEY_EXT_SEL) |
	       MSR_KEYS;
}

/* The greatest number of a list such as "0xB7, 0xBB". Returns false if an item is no number. */
static bool read_list(struct value value, uint64_t *greatest)
{
	const char *at = value.text, *end = at + value.size;

	*greatest = 0;
	do {
		const char *comma = memchr(at, ',', end - at), *stop = comma ? comma : end;
		uint64_t number;

		if (!encoding_parse_number((struct value){ at, stop - at }, &number))
			return false;
		*greatest = number > *greatest ? number : *greatest;
		at = stop;
	} while (at++ < end);
	return true;
}

static void check_latency(struct record_view *view, enum key key, struct value value)
{
	const char *end = value.text + value.size;
	struct number number;

	if (!is_digit(*value.text) || number_parse(value.text, end, &number) != end)
		complain(view, key, "is not a decimal number");
}

static void check_integer(struct record_view *view, enum key key, struct value value)
{
	bool list = key == KEY_EVENT_CODE || key == KEY_MSR_INDEX;
	bool parsed_by_python = keys[key].use == USE_CODE || key == KEY_MSR_INDEX;
	const struct member *member = view->converter->keyed.member[key];
	uint64_t number;

	if (!encoding_parse_number(value, &number) && !(list && read_list(value, &number))) {
		complain(view, key, "is not a decimal or 0x number of up to 64 bits");
	} else if (key == KEY_EXT_SEL) {
		if (memchr(value.text, 'x', value.size) || memchr(value.text, 'X', value.size))
			complain(view, key, "must be decimal, or jevents.py stops");
	} else if (value.size < 2 || value.text[0] != '0' || value.text[1] == 'x') {
		return;
	} else if (parsed_by_python && number && is_digit(value.text[1])) {
		complain(view, key,
			 "has a leading 0, where jevents.py stops; write 0x if it is hex");
	} else if (!parsed_by_python && value.text[1] == 'X') {
		struct diag *diag = complain(view, key, "must start with 0x in lower case");

		if (value.text == view->converter->source->text + member->value_offset + 1)
			diag_repair(diag, member->value_offset + 2, 1, "x");
	}
}

/* Of perf's own terms, those that take a word. A PMU's terms take numbers. */
static bool takes_word(const char *name, size_t size)
{
	static const char words[] =
		"name,metric-id,branch_type,call-graph,aux-action,cpu,ratio-to-prev";

	return terms_contain(words, name, size);
}

/* NAME or NAME=NUMBER; "?" leaves the number to the user. perf skips spaces. */
static bool is_term(const char *at, const char *end)
{
	const char *name = at += strspn(at, " ");
	uint64_t number;
	size_t size;

	while (is_letter(*at) || *at == '_' ||
	       (at > name && (is_digit(*at) || *at == '-' || *at == '.')))
		at++;
	size = at - name;
	at += strspn(at, " ");
	if (!size || *at != '=')
		return size && at == end;
	at += 1 + strspn(at + 1, " ");
	if (takes_word(name, size))
		return at < end;
	return bytes_are(at, end - at, "?") ||
	       (encoding_parse_number((struct value){ at, end - at }, &number) &&
		!memchr(at, 'X', end - at));
}

static void check_filter(struct record_view *view, struct value filter)
{
	const char *at = store_copy(filter.text, filter.size), *end;

	/* Those are for string-escape. */
	if (strpbrk(at, "\\\"\r\n") || strstr(at, "*/"))
		return;
	for (; is_term(at, end = strchrnul(at, ',')); at = end + 1) {
		if (!*end)
			return;
	}
	complain(view, KEY_FILTER, "must be terms such as a=1,b=0x2f, and '%s' is none",
		 diag_quote(at, end - at));
}

void check_bad_number(struct record_view *view)
{
	key_set set = view->converter->keyed.present & (numeric_keys(view) | LATENCY_KEYS);
	struct value filter = sound_value(view, KEY_FILTER);

	if (filter.size)
		check_filter(view, filter);
	for (; set; set &= set - 1) {
		enum key key = key_set_first(set);
		struct value value = sound_value(view, key);

		if (value.size)
			(KEY_BIT(key) & LATENCY_KEYS ? check_latency : check_integer)(view, key,
										      value);
		else if (KEY_BIT(key) & ~view->faulty &
				 (keys_used_as(USE_CODE) | KEY_BIT(KEY_EXT_SEL)) &&
			 view->converter->keyed.member[key]->type == VALUE_STRING)
			complain(view, key, "is empty, where jevents.py stops");
	}
}

void check_field_range(struct record_view *view)
{
	static const struct {
		const char *arch;
		enum key key;
		unsigned int bits;
	} widths[] = {
		{ "x86", KEY_EVENT_CODE, 12 },
		{ "x86", KEY_UMASK, 16 },
		{ "x86", KEY_COUNTER_MASK, 8 },
		{ "arm64", KEY_EVENT_CODE, 16 },
	};

	if (!pmu_is_core(view->record->field[FIELD_PMU]) || view->misspelt & KEY_BIT(KEY_UNIT))
		return;
	for (size_t i = 0; i < ARRAY_SIZE(widths); i++) {
		struct value value = sound_value(view, widths[i].key);
		uint64_t number;

		if (value.size && arch_is(view->file->arch, widths[i].arch) &&
		    read_list(value, &number) && number >> widths[i].bits)
			complain(view, widths[i].key,
				 "does not fit the %u bits that an %s core has for it",
				 widths[i].bits, widths[i].arch);
	}
}

/* The reader has seen to MetricConstraint, AggregationMode and MSRIndex. */
void check_bad_enum(struct record_view *view)
{
	key_set set = keys_used_as(USE_FLAG) | KEY_BIT(KEY_ANY_THREAD) | KEY_BIT(KEY_EDGE_DETECT) |
		      KEY_BIT(KEY_INVERT) | KEY_BIT(KEY_DATA_LA) | KEY_BIT(KEY_PEBS);

	for (set &= view->converter->keyed.present; set; set &= set - 1) {
		enum key key = key_set_first(set);
		const struct member *member = view->converter->keyed.member[key];
		struct value value = sound_value(view, key);
		bool yes = bytes_are(value.text, value.size, "true");
		struct diag *diag;
		uint64_t number;

		if (!value.size ||
		    (encoding_parse_number(value, &number) && number <= (key == KEY_PEBS ? 2 : 1)))
			continue;
		diag = complain(view, key, "must be %s",
				key == KEY_PEBS ? "\"0\", \"1\" or \"2\"" : "\"0\" or \"1\"");
		if (yes ||
		    (bytes_are(value.text, value.size, "false") && keys[key].use == USE_FLAG))
			diag_repair(diag, member->value_offset,
				    member_end(view->converter->source, member) -
					    member->value_offset,
				    yes ? "\"1\"" : "\"0\"");
	}
}

void check_msr_pair(struct record_view *view)
{
	struct value value = sound_value(view, KEY_MSR_VALUE);
	uint64_t index, number;

	if ((view->faulty | view->misspelt) & MSR_KEYS)
		return;
	read_list(sound_value(view, KEY_MSR_INDEX), &index);
	read_list(value, &number);
	if (index && !value.size)
		complain(view, KEY_MSR_INDEX, "has no MSRValue");
	else if (number && !index)
		complain(view, KEY_MSR_VALUE, "has no MSRIndex, and is dropped");
}

void check_arch_std_override(struct record_view *view)
{
	key_set own = view->converter->keyed.present & (numeric_keys(view) | KEY_BIT(KEY_FILTER));
	const char *term, *end, *standard;
	intern_id encoding;

	if (!view->standard || !own || view->faulty & own)
		return;
	standard = text_of(terms_by_value(entry_field(view->standard, FIELD_EVENT), true));
	encode_object(view->converter, &encoding);
	intern_flush(&view->converter->queue);
	term = text_of(terms_by_value(encoding, true));
	if (!(own & (keys_used_as(USE_CODE) | KEY_BIT(KEY_EXT_SEL))))
		term += strcspn(term, ",") + !!strchr(term, ',');
	for (; *term; term = end + !!*end) {
		end = strchrnul(term, ',');
		if (!terms_contain(standard, term, end - term)) {
			complain(view,
				 key_of_term(view->converter->dialect, &view->converter->keyed,
					     term),
				 "is ignored beside ArchStdEvent, which gives %s",
				 diag_quote(standard, strlen(standard)))
				->other = entry_place(view->tree, view->standard);
			return;
		}
	}
}
