// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/encoding.h"

#include <assert.h>
#include <endian.h>

#include "gen/base/bytes.h"

static const struct {
	uint64_t first, last;
	enum era since;
	const char *term;
} msrs[] = {
	{ 0x1a6, 0x1a7, ERA_6_1, "offcore_rsp=" },
	{ 0x3e0, 0x3e3, ERA_7_3, "offcore_rsp=" },
	{ 0x3f6, 0x3f6, ERA_6_1, "ldlat=" },
	{ 0x3f7, 0x3f7, ERA_6_1, "frontend=" },
};

/* Intel lists these by their fixed counters, and perf wants the architectural codes. */
static const struct {
	const char *name, *encoding;
} fixed_counters[] = {
	{ "inst_retired.any", "event=0xc0,period=2000003" },
	{ "inst_retired.any_p", "event=0xc0,period=2000003" },
	{ "cpu_clk_unhalted.thread", "event=0x3c,period=2000003" },
	{ "cpu_clk_unhalted.core", "event=0x3c,period=2000003" },
	{ "cpu_clk_unhalted.thread_any", "event=0x3c,any=1,period=2000003" },
	{ "cpu_clk_unhalted.ref", "event=0x0,umask=0x03,period=2000003" },
};

intern_id encoding_of_name(intern_id name)
{
	/* Unrolled, this compares with constants. */
#pragma GCC unroll 8
	for (size_t i = 0; i < ARRAY_SIZE(fixed_counters); i++) {
		if (bytes_are(text_of(name), text_size(name), fixed_counters[i].name))
			return intern_string(fixed_counters[i].encoding);
	}
	return 0;
}

/*
 * The digits of a number, less its prefix and leading zeros. Returns its base, or 0 for other text.
 */
static inline unsigned int significant_digits(struct value value, struct value *digits)
{
	const char *at = value.text, *end = at + value.size;
	unsigned int base = 10;

	while (at < end && is_space(*at))
		at++;
	while (at < end && is_space(end[-1]))
		end--;
	if (end - at > 2 && at[0] == '0' && (at[1] | 0x20) == 'x') {
		base = 16;
		at += 2;
	}
	if (at == end)
		return 0;
	while (at < end && *at == '0')
		at++;
	*digits = (struct value){ at, end - at };
	for (; at < end; at++) {
		if ((unsigned int)hex_value(*at) >= base)
			return 0;
	}
	return base;
}

bool encoding_parse_number(struct value value, uint64_t *number)
{
	struct value digits;
	unsigned int base = significant_digits(value, &digits);

	*number = 0;
	for (size_t i = 0; base && i < digits.size; i++) {
		if (__builtin_mul_overflow(*number, base, number) ||
		    __builtin_add_overflow(*number, hex_value(digits.text[i]), number))
			return false;
	}
	return base;
}

/* The first number of a list such as "0xB7, 0xBB"; 0 if it is absent or reported. */
static uint64_t first_number(struct converter *converter, enum key key, struct value value)
{
	uint64_t number = 0;

	if (!value.size || encoding_parse_number(value, &number))
		return number;
	if (key == KEY_EVENT_CODE || key == KEY_MSR_INDEX) {
		const char *comma = memchr(value.text, ',', value.size);

		if (comma && encoding_parse_number((struct value){ value.text, comma - value.text },
						   &number))
			return number;
	}
	value_error(converter, key, "bad-number", "is not a decimal or 0x number of up to 64 bits");
	return 0;
}

static void add_code(struct converter *converter, enum key key, struct value value)
{
	char digits[sizeof("0x") + 16], *end = digits + sizeof(digits), *at = end;
	uint64_t code = first_number(converter, key, value);

	if (key == KEY_EVENT_CODE) {
		uint64_t select =
			first_number(converter, KEY_EXT_SEL, value_numeric(converter, KEY_EXT_SEL));

		if (select >> 56)
			value_error(converter, KEY_EXT_SEL, "bad-number",
				    "takes more than 56 bits");
		code |= select << 8;
	}

	for (uint64_t rest = code; rest || at == end; rest >>= 4)
		*--at = "0123456789abcdef"[rest & 15];
	if (code > (converter->era == ERA_6_1 ? 0 : 9)) {
		*--at = 'x';
		*--at = '0';
	}
	buffer_add_string(&converter->text, keys[key].term);
	buffer_add(&converter->text, at, end - at);
}

/* Adds ",name" and returns the room for a value of that size. */
static char *begin_term(struct buffer *text, const char *name, size_t size)
{
	size_t length = strlen(name);
	char *at = buffer_room(text, 1 + length + size);

	text->size += 1 + length + size;
	*at = ',';
	return mempcpy(at + 1, name, length);
}

static void add_as_written(struct buffer *text, const char *name, struct value value)
{
	memcpy(begin_term(text, name, value.size), value.text, value.size);
}

static void add_term(struct converter *converter, enum key key, struct value value)
{
	struct value digits;
	unsigned int base = converter->era == ERA_6_1 ? 0 : significant_digits(value, &digits);
	bool prefix;
	char *at;

	if (!base) {
		if (value.size && !bytes_are(value.text, value.size, "0"))
			add_as_written(&converter->text, keys[key].term, value);
		return;
	}
	if (!digits.size)
		return;
	prefix = base == 16 && (digits.size > 1 || !is_digit(*digits.text));
	at = begin_term(&converter->text, keys[key].term, digits.size + (prefix ? 2 : 0));
	if (prefix)
		at = mempcpy(at, "0x", 2);
	for (size_t i = 0; i < digits.size; i++)
		at[i] = (char)(digits.text[i] | 0x20); /* digits have that bit already */
}

static void add_msr(struct converter *converter)
{
	uint64_t index =
		first_number(converter, KEY_MSR_INDEX, value_numeric(converter, KEY_MSR_INDEX));

	if (!index)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(msrs); i++) {
		if (index >= msrs[i].first && index <= msrs[i].last &&
		    converter->era >= msrs[i].since) {
			struct value value = value_numeric(converter, KEY_MSR_VALUE);

			add_as_written(&converter->text, msrs[i].term,
				       value.size ? value : (struct value){ "0", 1 });
			return;
		}
	}
	value_error(converter, KEY_MSR_INDEX, "bad-enum", "is not an MSR that perf has a term for");
}

static_assert(KEY_COUNT * ERA_COUNT <= 256, "key_and_era is a byte");

/* As add(), whose text must depend on nothing but the key and its value. */
static inline void add_known(struct converter *converter, enum key key, struct value value,
			     void (*add)(struct converter *, enum key, struct value))
{
	size_t start = converter->text.size, errors = converter->diags->count;
	unsigned char key_and_era = key * ERA_COUNT + converter->era;
	struct known_term *known;
	uint64_t bytes;

	if (!value.size || value.size > 8 || converter->keyed.member[key]->type != VALUE_STRING) {
		add(converter, key, value);
		return;
	}
	bytes = le64toh(load64(value.text)) << (64 - 8 * value.size) >> (64 - 8 * value.size);
	known = &converter->terms[(bytes + key) * 0x9e3779b97f4a7c15ULL >> 56];
	if (known->value == bytes && known->key_and_era == key_and_era) {
		memcpy(buffer_room(&converter->text, sizeof(known->text)), known->text,
		       sizeof(known->text));
		converter->text.size += known->size;
		return;
	}
	add(converter, key, value);
	if (converter->text.size - start <= sizeof(known->text) &&
	    converter->diags->count == errors) {
		*known =
			(struct known_term){ bytes, key_and_era, converter->text.size - start, "" };
		memcpy(known->text, buffer_string(&converter->text) + start, known->size);
	}
}

static void add_first_code(struct converter *converter)
{
	key_set codes = converter->keyed.present & keys_used_as(USE_CODE);
	struct value value = { "", 0 };
	enum key key = KEY_EVENT_CODE;

	for (; codes && !value.size; codes &= codes - 1) {
		value = value_numeric(converter, key_set_first(codes));
		if (value.size)
			key = key_set_first(codes);
	}
	if (keyed_get(&converter->keyed, KEY_EXT_SEL))
		add_code(converter, key, value);
	else
		add_known(converter, key, value, add_code);
}

void encode_object(struct converter *converter, intern_id *field)
{
	key_set terms = converter->keyed.present & keys_used_as(USE_TERM);
	struct value filter = value_text(converter, KEY_FILTER);

	converter->text.size = 0;
	add_first_code(converter);
	for (; terms; terms &= terms - 1)
		add_known(converter, key_set_first(terms),
			  value_numeric(converter, key_set_first(terms)), add_term);
	if (filter.size)
		add_as_written(&converter->text, "", filter);
	add_msr(converter);
	intern_text_later(&converter->queue, converter->text.data, converter->text.size, false,
			  field);
}
