// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/encoding.h"

#include <endian.h>

#include "gen/base/bytes.h"

intern_id encoding_of_name(const struct dialect *dialect, intern_id name)
{
	const struct lookup_row *fixed =
		lookup_find(&dialect->lookups[LOOKUP_FIXED], text_of(name), text_size(name));

	return fixed ? intern_string(fixed->to) : 0;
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

/* Writes lower-case hex that ends there, with "0x" if it is above plain. Returns its start. */
static char *put_hex(char *end, uint64_t number, uint64_t plain)
{
	char *at = end;

	for (uint64_t rest = number; rest || at == end; rest >>= 4)
		*--at = "0123456789abcdef"[rest & 15];
	if (number > plain) {
		*--at = 'x';
		*--at = '0';
	}
	return at;
}

static void add_code(struct converter *converter, size_t key, struct value value)
{
	char digits[sizeof("0x") + 16], *end = digits + sizeof(digits), *at;
	uint64_t code = first_number(converter, key, value);

	if (key == KEY_EVENT_CODE) {
		uint64_t select =
			first_number(converter, KEY_EXT_SEL, value_numeric(converter, KEY_EXT_SEL));

		if (select >> 56)
			value_error(converter, KEY_EXT_SEL, "bad-number",
				    "takes more than 56 bits");
		code |= select << 8;
	}

	at = put_hex(end, code, dialect_has(converter->dialect, SHORT_NUMBERS) ? 9 : 0);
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

static void add_term(struct converter *converter, size_t source, struct value value)
{
	const struct dialect *dialect = converter->dialect;
	const char *name = dialect->lookups[LOOKUP_TERMS].rows[source - KEY_MOST].to;
	struct value digits;
	unsigned int base =
		dialect_has(dialect, SHORT_NUMBERS) ? significant_digits(value, &digits) : 0;
	bool prefix;
	char *at;

	if (!base) {
		if (value.size && !bytes_are(value.text, value.size, "0"))
			add_as_written(&converter->text, name, value);
		return;
	}
	if (!digits.size)
		return;
	prefix = base == 16 && (digits.size > 1 || !is_digit(*digits.text));
	at = begin_term(&converter->text, name, digits.size + (prefix ? 2 : 0));
	if (prefix)
		at = mempcpy(at, "0x", 2);
	for (size_t i = 0; i < digits.size; i++)
		at[i] = (char)(digits.text[i] | 0x20); /* digits have that bit already */
}

static void add_msr(struct converter *converter)
{
	uint64_t index =
		first_number(converter, KEY_MSR_INDEX, value_numeric(converter, KEY_MSR_INDEX));
	char digits[sizeof("0x") + 16], *end = digits + sizeof(digits), *at;
	const struct lookup_row *msr;
	struct value value;

	if (!index)
		return;
	at = put_hex(end, index, 0);
	msr = lookup_find(&converter->dialect->lookups[LOOKUP_MSRS], at, end - at);
	if (!msr) {
		value_error(converter, KEY_MSR_INDEX, "bad-enum",
			    "is not an MSR that perf has a term for");
		return;
	}
	value = value_numeric(converter, KEY_MSR_VALUE);
	if (!value.size)
		value = converter->dialect->shows_lost_msr ? (struct value){ "None", 4 }
							   : (struct value){ "0", 1 };
	add_as_written(&converter->text, msr->to, value);
}

/* As add(), whose text must depend on nothing but the source and the key's value. */
static inline void add_known(struct converter *converter, size_t source, enum key key,
			     struct value value,
			     void (*add)(struct converter *, size_t, struct value))
{
	size_t start = converter->text.size, errors = converter->diags->count;
	struct known_term *known;
	uint64_t bytes;

	if (!value.size || value.size > 8 || converter->keyed.member[key]->type != VALUE_STRING) {
		add(converter, source, value);
		return;
	}
	bytes = le64toh(load64(value.text)) << (64 - 8 * value.size) >> (64 - 8 * value.size);
	known = &converter->terms[(bytes + source) * 0x9e3779b97f4a7c15ULL >> 56];
	if (known->value == bytes && known->source == source) {
		memcpy(buffer_room(&converter->text, sizeof(known->text)), known->text,
		       sizeof(known->text));
		converter->text.size += known->size;
		return;
	}
	add(converter, source, value);
	if (converter->text.size - start <= sizeof(known->text) &&
	    converter->diags->count == errors) {
		*known = (struct known_term){ bytes, source, converter->text.size - start, "" };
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
		add_known(converter, key, key, value, add_code);
}

void encode_object(struct converter *converter, intern_id *field)
{
	const struct dialect *dialect = converter->dialect;
	size_t term_count = dialect->lookups[LOOKUP_TERMS].count;
	key_set present = converter->keyed.present;
	struct value filter = value_text(converter, KEY_FILTER);

	converter->text.size = 0;
	add_first_code(converter);
	for (size_t i = 0; i < term_count; i++) {
		enum key key = dialect->key_of_term[i];

		if (present & KEY_BIT(key))
			add_known(converter, KEY_MOST + i, key, value_numeric(converter, key),
				  add_term);
	}
	if (filter.size)
		add_as_written(&converter->text, "", filter);
	add_msr(converter);
	intern_text_later(&converter->queue, converter->text.data, converter->text.size, false,
			  field);
}
