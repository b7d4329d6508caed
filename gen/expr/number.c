// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/expr/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "gen/base/bytes.h"
#include "gen/base/store.h"

/* An integer stays in the range of a double, so a product of two fits this many columns. */
#define MOST_DIGITS (DBL_MAX_10_EXP + 1)
#define COLUMNS (2 * MOST_DIGITS + 1)
#define PRINTED_DIGITS 20

static const char out_of_range[] = "the number is out of range";

static void trim_zeros(struct number *number)
{
	for (; number->count && number->digits[0] == '0'; number->count--)
		number->digits++;
	for (; number->count && number->digits[number->count - 1] == '0'; number->count--)
		number->exponent++;
	if (!number->count) {
		number->exponent = 0;
		number->negative &= !number->integer;
	}
}

double number_value(const struct number *number)
{
	struct buffer text = { 0 };
	double value;

	buffer_printf(&text, "%s0%.*se%d", number->negative ? "-" : "", number->count,
		      number->digits, number->exponent);
	value = strtod(text.data, NULL);
	buffer_free(&text);
	return value;
}

/* Adds one to the last digit. The digits are the caller's to change. */
static void round_up(struct number *number, char *digits)
{
	for (; number->count && digits[number->count - 1] == '9'; number->count--)
		number->exponent++;
	if (number->count)
		digits[number->count - 1]++;
	else
		digits[number->count++] = '1';
}

/* Finds the shortest digits that read back as the value. */
static bool from_double(double value, struct number *number)
{
	char text[32], *digits = text + 1;

	if (!isfinite(value))
		return false;
	for (int count = 1; count <= DBL_DECIMAL_DIG; count++) {
		snprintf(text, sizeof(text), "%#.*e", count - 1, fabs(value));
		*digits = text[0];
		*number = (struct number){ .digits = digits,
					   .count = count,
					   .negative = signbit(value) };
		number->exponent = (int)strtol(digits + count + 1, NULL, 10) - count + 1;
		if (number_value(number) == value)
			break;
		/*
		 * Above a power of two the doubles lie wider apart, so the farther digits may fit.
		 */
		round_up(number, digits);
		if (number_value(number) == value)
			break;
	}
	number->digits = store_copy(digits, number->count);
	trim_zeros(number);
	return true;
}

static const char *skip_digits(const char *text, const char *end)
{
	while (text < end && is_digit(*text))
		text++;
	return text;
}

static const char *parse_exponent(const char *text, const char *end, struct number *number)
{
	const char *digits = text + 1 + (end - text > 1 && (text[1] == '-' || text[1] == '+'));
	int exponent = 0;

	if (text == end || (*text | 0x20) != 'e' || digits >= end || !is_digit(*digits))
		return text;
	for (; digits < end && is_digit(*digits); digits++) {
		if (exponent < 100000000)
			exponent = exponent * 10 + *digits - '0';
	}
	number->exponent += text[1] == '-' ? -exponent : exponent;
	number->integer = false;
	return digits;
}

const char *number_parse(const char *text, const char *end, struct number *number)
{
	const char *at = skip_digits(text, end);
	int magnitude;

	*number = (struct number){ .digits = text, .count = at - text, .integer = true };
	if (at < end && *at == '.') {
		const char *fraction = at + 1;
		char *digits;

		at = skip_digits(fraction, end);
		digits = store_alloc(at - text);
		memcpy(mempcpy(digits, text, number->count), fraction, at - fraction);
		*number = (struct number){ .digits = digits,
					   .count = at - text - 1,
					   .exponent = fraction - at };
	}
	at = parse_exponent(at, end, number);
	trim_zeros(number);

	magnitude = number->count + number->exponent;
	if (number->integer)
		return magnitude < MOST_DIGITS || isfinite(number_value(number)) ? at : NULL;
	/* So few digits are their own shortest form. */
	if (number->count <= DBL_DIG && abs(magnitude) < 300)
		return at;
	return from_double(number_value(number), number) ? at : NULL;
}

void number_negate(struct number *number)
{
	number->negative = !number->negative;
	trim_zeros(number);
}

bool number_is(const struct number *number, int zero_or_one)
{
	return !number->negative && !number->exponent && number->count == zero_or_one &&
	       (!zero_or_one || number->digits[0] == '1');
}

/* Adds factor times an integer to columns of ones, tens and so on, from the given one up. */
static void add_to_columns(int *columns, const struct number *number, int factor)
{
	columns += number->exponent + number->count;
	for (int i = 0; i < number->count; i++)
		*--columns += (number->negative ? -factor : factor) * (number->digits[i] - '0');
}

/* Carries sign times the columns into digits. Returns false if that is below zero. */
static bool carry_columns(const int *columns, int count, int sign, char *digits)
{
	int carry = 0;

	for (int i = 0; i < count; i++) {
		int sum = sign * columns[i] + carry, digit = (sum % 10 + 10) % 10;

		digits[count - 1 - i] = (char)('0' + digit);
		carry = (sum - digit) / 10;
	}
	return !carry;
}

static struct number compute_exactly(char symbol, const struct number *a, const struct number *b)
{
	struct number result = { .count = a->count + a->exponent + b->count + b->exponent + 1,
				 .integer = true };
	char *digits = store_alloc(result.count);
	int columns[COLUMNS] = { 0 };

	if (symbol == '*') {
		for (int i = 0; i < b->count; i++)
			add_to_columns(columns + b->exponent + b->count - 1 - i, a,
				       (b->negative ? -1 : 1) * (b->digits[i] - '0'));
	} else {
		add_to_columns(columns, a, 1);
		add_to_columns(columns, b, symbol == '+' ? 1 : -1);
	}
	result.negative = !carry_columns(columns, result.count, 1, digits);
	if (result.negative)
		carry_columns(columns, result.count, -1, digits);
	result.digits = digits;
	trim_zeros(&result);
	return result;
}

static int compare(const struct number *a, const struct number *b)
{
	struct number difference;

	if (!a->integer || !b->integer)
		return (number_value(a) > number_value(b)) - (number_value(a) < number_value(b));
	difference = compute_exactly('-', a, b);
	return difference.negative ? -1 : difference.count != 0;
}

const char *number_compute(char symbol, const struct number *a, const struct number *b,
			   struct number *result)
{
	double x, y;

	if (symbol == '<' || symbol == '>') {
		bool holds = compare(a, b) == (symbol == '<' ? -1 : 1);

		*result = (struct number){ .digits = "1", .count = holds, .integer = true };
		return NULL;
	}
	if (symbol == '/' && !b->count)
		return "division by zero";
	if (symbol != '/' && a->integer && b->integer) {
		*result = compute_exactly(symbol, a, b);
		return isfinite(number_value(result)) ? NULL : out_of_range;
	}
	x = number_value(a);
	y = number_value(b);
	x = symbol == '+' ? x + y : symbol == '-' ? x - y : symbol == '*' ? x * y : x / y;
	return from_double(x, result) ? NULL : out_of_range;
}

/* Prints the digits with so many before the point, padding with zeros on either side. */
static void print_with_point(const struct number *number, int before, struct buffer *out)
{
	if (number->negative)
		buffer_add_char(out, '-');
	for (int i = before > 0 ? 0 : before - 1; i < number->count || i < before; i++) {
		if (i == before)
			buffer_add_char(out, '.');
		buffer_add_char(out, i >= 0 && i < number->count ? number->digits[i] : '0');
	}
}

void number_print(const struct number *number, struct buffer *out)
{
	struct number shown = *number;
	char digits[PRINTED_DIGITS];
	int before, exponent = 0;

	if (shown.count > PRINTED_DIGITS) {
		char next = shown.digits[PRINTED_DIGITS];
		bool tie = next == '5' && shown.count == PRINTED_DIGITS + 1;

		shown.digits = memcpy(digits, shown.digits, PRINTED_DIGITS);
		shown.exponent += shown.count - PRINTED_DIGITS;
		shown.count = PRINTED_DIGITS;
		if (tie ? digits[PRINTED_DIGITS - 1] & 1 : next >= '5')
			round_up(&shown, digits);
		trim_zeros(&shown);
	}
	before = shown.count ? shown.count + shown.exponent : 1;
	if (shown.exponent > 0 || before < -5)
		exponent = before - 1 - ((before - 1) % 3 + 3) % 3;
	print_with_point(&shown, before - exponent, out);
	if (exponent)
		buffer_printf(out, "e%d", exponent);
}

void number_print_fraction(const struct number *number, struct buffer *out)
{
	int before = number->count ? number->count + number->exponent : 1;

	if (before > 16 || before < -3) {
		print_with_point(number, 1, out);
		buffer_printf(out, "e%+03d", before - 1);
		return;
	}
	print_with_point(number, before, out);
	if (number->exponent >= 0)
		buffer_add_string(out, ".0");
}
