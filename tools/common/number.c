// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Stricter than strtod(), which also takes signs, "0x1", "1e3" and "inf", and obeys the locale. */
#include "tools/common/number.h"

#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define MAX_DIGITS 40
#define MAX_SECONDS 1e9

const char *parse_decimal(const char *text, double *number)
{
	size_t whole = strspn(text, DIGITS), point = text[whole] == '.';
	size_t fraction = point ? strspn(text + whole + 1, DIGITS) : 0;
	const char *end = text + whole + point + fraction;
	double digits = 0, scale = 1;

	if (!(whole + fraction) || whole + fraction > MAX_DIGITS)
		return NULL;
	for (; text < end; text++)
		if (*text != '.')
			digits = digits * 10 + (*text - '0');
	while (fraction--)
		scale *= 10;
	*number = digits / scale;
	return end + strspn(end, " ");
}

bool parse_count(const char *text, unsigned int least, unsigned int most, unsigned int *count)
{
	double number;
	const char *rest = parse_decimal(text, &number);

	if (!rest || *rest || strchr(text, '.') || number < least || number > most)
		return false;
	*count = number;
	return true;
}

bool parse_time(const char *text, double *seconds)
{
	static const struct {
		char name[8];
		double seconds;
	} units[] = {
		{ "", 1 },	  { "ms", 0.001 },   { "s", 1 },	{ "sec", 1 },
		{ "secs", 1 },	  { "second", 1 },   { "seconds", 1 },	{ "m", 60 },
		{ "min", 60 },	  { "mins", 60 },    { "minute", 60 },	{ "minutes", 60 },
		{ "h", 3600 },	  { "hour", 3600 },  { "hours", 3600 }, { "d", 86400 },
		{ "day", 86400 }, { "days", 86400 },
	};
	double number;
	const char *unit = parse_decimal(text, &number);

	for (size_t i = 0; unit && i < sizeof(units) / sizeof(*units); i++) {
		if (!strcasecmp(unit, units[i].name) && number * units[i].seconds < MAX_SECONDS) {
			*seconds = number * units[i].seconds;
			return true;
		}
	}
	return false;
}
