// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/convert.h"

#include "gen/base/bytes.h"
#include "gen/base/dict.h"
#include "gen/expr/formula.h"
#include "gen/model/description.h"
#include "gen/model/encoding.h"
#include "gen/model/units.h"
#include "gen/read/escapes.h"

static intern_id flag_text(struct converter *converter, bool set)
{
	if (!converter->digits[set])
		converter->digits[set] = intern_string(set ? "1" : "0");
	return converter->digits[set];
}

static intern_id convert_flag(struct converter *converter, enum key key)
{
	struct value value = value_numeric(converter, key);

	if (bytes_are(value.text, value.size, "1") || bytes_are(value.text, value.size, "true"))
		return flag_text(converter, true);
	if (bytes_are(value.text, value.size, "0") || bytes_are(value.text, value.size, "false"))
		/* Where the flag is text, perf takes any for true. */
		return key == KEY_DEPRECATED && !dialect_has(converter->dialect, METRIC_TABLES)
			       ? 0
			       : flag_text(converter, false);
	if (value.size)
		value_error(converter, key, "bad-enum", "must be \"0\" or \"1\"");
	return 0;
}

static intern_id convert_choice(struct converter *converter, enum key key)
{
	const struct dialect *dialect = converter->dialect;
	const struct lookup *choices =
		&dialect->lookups[key == KEY_CONSTRAINT ? LOOKUP_CONSTRAINTS : LOOKUP_AGGREGATIONS];
	struct value value = value_text(converter, key);
	const struct lookup_row *chosen = lookup_find(choices, value.text, value.size);
	struct buffer *words = &converter->text;

	if (!value.size || (key == KEY_CONSTRAINT && !dialect_has(dialect, METRIC_TABLES)))
		return intern_text(value.text, value.size);
	if (chosen)
		return intern_string(chosen->to);
	words->size = 0;
	for (size_t i = 0; i < choices->count; i++)
		buffer_printf(words, "%s%s", i ? ", " : "", choices->rows[i].from);
	value_error(converter, key, "bad-enum", "must be one of %s", buffer_string(words));
	return 0;
}

static intern_id convert_latency(struct converter *converter, enum key key)
{
	const struct member *member = converter->keyed.member[key];
	bool negative = *member->value == '-';
	struct number number;

	if (member->type != VALUE_NUMBER) {
		struct value value = value_text(converter, key);

		return intern_text(value.text, value.size);
	}
	number_parse(member->value + negative, member->value + member->value_size, &number);
	if (!number.count)
		return 0;
	if (number.integer)
		return intern_text(member->value, member->value_size);
	number.negative = negative;
	converter->text.size = 0;
	number_print_fraction(&number, &converter->text);
	return intern_text(converter->text.data, converter->text.size);
}

static void report_formula(struct converter *converter, struct expr_error error)
{
	const struct member *member = converter->keyed.member[KEY_METRIC_EXPR];
	const char *quote = converter->source->text + member->value_offset;
	struct diag *diag =
		value_error(converter, KEY_METRIC_EXPR, "expr-syntax", ": %s", error.message);

	diag->place.offset = member->value_offset + escapes_source_index(quote, error.offset);
}

static bool calls_aggr_nr(const struct expr *expr, void *unused)
{
	(void)unused;
	return expr->kind == EXPR_CALL && expr->function == EXPR_AGGR_NR;
}

/* Returns NULL with the error set. Keeping a tree takes longer than parsing it. */
static const struct expr *parse_formula(struct converter *converter, intern_id text,
					struct expr_error *error)
{
	const struct expr *expr, *unknown = NULL;

	if (converter->keeps_formulas) {
		expr = formula_of(text)->root;
		*error = formula_of(text)->error;
	} else {
		expr = expr_parse(&converter->parser, text_of(text), text_size(text));
		*error = converter->parser.error;
	}
	if (!dialect_has(converter->dialect, AGGR_NR))
		unknown = expr_find(expr, calls_aggr_nr, NULL);
	if (unknown)
		*error = (struct expr_error){
			"aggr_nr() is not a function that perf knows in this release",
			unknown->offset
		};
	return error->message ? NULL : expr_simplify(expr, error);
}

/* Each distinct formula is converted once for a dialect. */
static intern_id convert_formula(struct converter *converter)
{
	struct value value = value_text(converter, KEY_METRIC_EXPR);
	intern_id written = intern_text(value.text, value.size), printed;
	const struct expr *expr;
	struct expr_error error;
	const char *known;

	if (!written || !dialect_has(converter->dialect, PARSED_FORMULAS))
		return written;
	known = dict_get(converter->dialect, written, 0);
	if (known)
		return id_of(known);

	expr = parse_formula(converter, written, &error);
	if (!expr) {
		report_formula(converter, error);
		return written;
	}
	converter->text.size = 0;
	expr_print(expr, &converter->text);
	printed = intern_text(converter->text.data, converter->text.size);
	dict_set(converter->dialect, written, 0, text_of(printed));
	return printed;
}

static inline void convert_each(struct converter *converter, struct record *record, key_set set,
				intern_id (*convert)(struct converter *, enum key))
{
	for (set &= converter->keyed.present; set; set &= set - 1)
		record->field[keys[key_set_first(set)].field] =
			convert(converter, key_set_first(set));
}

void convert_object(struct converter *converter, struct record *record, bool always_encode)
{
	key_set texts = converter->keyed.present & keys_used_as(USE_TEXT);
	struct value name = value_text(converter, KEY_EVENT_NAME);
	intern_id *field = record->field;

	*record = (struct record){ 0 };
	refuse_padding(converter, KEY_EVENT_NAME, name);
	converter->text.size = 0;
	copy_lower(buffer_room(&converter->text, name.size), name.text, name.size);
	intern_text_later(&converter->queue, converter->text.data, name.size, false,
			  &field[FIELD_NAME]);
	field[FIELD_PMU] = unit_to_pmu(converter);
	if (always_encode || (name.size && !keyed_get(&converter->keyed, KEY_ARCH_STD_EVENT)))
		encode_object(converter, &field[FIELD_EVENT]);
	describe_record(converter, record);
	field[FIELD_METRIC_EXPR] = convert_formula(converter);

	for (; texts; texts &= texts - 1) {
		struct value value = value_text(converter, key_set_first(texts));

		refuse_padding(converter, key_set_first(texts), value);
		intern_text_later(&converter->queue, value.text, value.size, true,
				  &field[keys[key_set_first(texts)].field]);
	}
	convert_each(converter, record, keys_used_as(USE_FLAG), convert_flag);
	convert_each(converter, record, KEY_BIT(KEY_AGGREGATION) | KEY_BIT(KEY_CONSTRAINT),
		     convert_choice);
	convert_each(converter, record,
		     KEY_BIT(KEY_LATENCY_MEAN) | KEY_BIT(KEY_LATENCY_MIN) |
			     KEY_BIT(KEY_LATENCY_MAX),
		     convert_latency);
}

void converter_free(struct converter *converter)
{
	buffer_free(&converter->text);
	buffer_free(&converter->suffix);
	expr_parser_free(&converter->parser);
}
