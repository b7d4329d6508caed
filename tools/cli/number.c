// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Stricter than strtoull() and strtod(), which take signs and leading spaces. */
#include "tools/cli/number.h"

#include <stdlib.h>
#include <string.h>

bool parse_number(const char *text, unsigned int most, unsigned int *number)
{
	unsigned long long value;
	char *end;

	if (*text < '0' || *text > '9')
		return false;
	value = strtoull(text, &end, 10);
	if (*end || value > most)
		return false;
	*number = value;
	return true;
}

bool parse_seconds(const char *text, unsigned int most, uint32_t *ms)
{
	char *end;
	double seconds = strtod(text, &end);

	if (text[strspn(text, "0123456789.")] || end == text || *end || seconds > most)
		return false;
	*ms = seconds * 1000 + 0.999;
	return true;
}
