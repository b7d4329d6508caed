// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/compare/parameters.h"
#include "tools/common/number.h"

#define NAME_BYTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

/* "FIRST..LAST" or "FIRST..LAST..STEP". Returns false if @text is no range, and adds nothing for an
 * empty one. */
static bool add_range(struct string_list *values, const char *text)
{
	double numbers[3] = { 0, 0, 1 };
	size_t count = 0;

	for (const char *part = text, *dots = text; dots; part = dots ? dots + 2 : NULL) {
		char *number = xstrndup(part, (dots = strstr(part, "..")) ? (size_t)(dots - part)
									  : strlen(part));
		const char *rest = count < 3 ? parse_decimal(number, &numbers[count++]) : NULL;
		bool is_number = rest && !*rest;

		free(number);
		if (!is_number)
			return false;
	}
	if (count < 2)
		return false;
	if (numbers[1] < numbers[0] || !numbers[2])
		return true;
	for (int i = 0; i <= MOST_ENTRANTS && i <= (numbers[1] - numbers[0]) / numbers[2] + 1e-9;
	     i++)
		strings_adopt(values, xasprintf("%.15g", numbers[0] + i * numbers[2]));
	return true;
}

const char *parameter_parse(struct parameter *parameter, const char *text)
{
	size_t length = strspn(text, NAME_BYTES);
	const char *problem = NULL;
	char *values, *rest;

	*parameter = (struct parameter){ .name = xstrndup(text, length) };
	if (!length || text[length] != '=' || !text[length + 1])
		return "NAME=VALUES, such as n=1,2,4 or n=1..8";
	parameter->mark = xasprintf("{%s}", parameter->name);
	rest = values = xstrdup(text + length + 1);
	for (const char *value;
	     parameter->values.count <= MOST_ENTRANTS && (value = strsep(&rest, ","));) {
		size_t before = parameter->values.count;

		if (!add_range(&parameter->values, value))
			strings_add(&parameter->values, value);
		if (parameter->values.count == before)
			problem = "a range that rises, in steps above 0";
	}
	free(values);
	return problem;
}

void parameter_release(struct parameter *parameter)
{
	free(parameter->name);
	free(parameter->mark);
	strings_free(&parameter->values);
}

/* "${NAME}" is the shell's. */
static bool is_mark(const char *text, const char *at, const char *mark)
{
	return !strncmp(at, mark, strlen(mark)) && (at == text || at[-1] != '$');
}

bool parameter_is_in(const struct parameter *parameter, const char *text)
{
	for (const char *at = text; at && *at; at++)
		if (is_mark(text, at, parameter->mark))
			return true;
	return false;
}

char *parameters_fill_in(const char *text, const struct parameter *parameters,
			 const struct string_list *values)
{
	struct buffer filled = { 0 };

	for (const char *at = text; *at;) {
		size_t i = 0;

		while (i < values->count && !is_mark(text, at, parameters[i].mark))
			i++;
		if (i == values->count) {
			buffer_add_char(&filled, *at++);
			continue;
		}
		buffer_add_string(&filled, values->at[i]);
		at += strlen(parameters[i].mark);
	}
	return buffer_take(&filled);
}
