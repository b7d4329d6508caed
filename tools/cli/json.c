// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The JSON writer. */
#include "tools/cli/json.h"
#include "tools/cli/cpusets.h"
#include "tools/lib/base/text.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void put_quoted(FILE *out, const char *string)
{
	const unsigned char *text = (const unsigned char *)string;

	putc('"', out);
	while (*text) {
		size_t length = pmutab__utf8_length((const char *)text);

		if (!length)
			fputs("\\ufffd", out);
		else if (*text == '"' || *text == '\\')
			fprintf(out, "\\%c", *text);
		else if (*text == '\n')
			fputs("\\n", out);
		else if (*text < ' ' || *text == 0x7f)
			fprintf(out, "\\u%04x", *text);
		else
			fwrite(text, 1, length, out);
		text += length ?: 1;
	}
	putc('"', out);
}

static bool break_line(const struct json *json, unsigned int depth)
{
	if (json->one_line || json->row_depth)
		return false;
	fprintf(json->out, "\n%*s", (int)(2 * depth), "");
	return true;
}

static void start_value(struct json *json, const char *key)
{
	if (json->depth) {
		if (json->has_members)
			putc(',', json->out);
		if (!break_line(json, json->depth) && json->has_members)
			putc(' ', json->out);
	}
	json->has_members = true;
	if (key) {
		put_quoted(json->out, key);
		fputs(": ", json->out);
	}
}

static void open_container(struct json *json, const char *key, const char *brackets)
{
	assert(json->depth < sizeof(json->closers));
	start_value(json, key);
	putc(brackets[0], json->out);
	json->closers[json->depth++] = brackets[1];
	json->has_members = false;
}

void json_open_object(struct json *json, const char *key)
{
	open_container(json, key, "{}");
}

void json_open_array(struct json *json, const char *key)
{
	open_container(json, key, "[]");
}

void json_open_row(struct json *json, const char *key)
{
	json_open_array(json, key);
	json->row_depth = json->row_depth ?: json->depth;
}

void json_close(struct json *json)
{
	assert(json->depth);
	if (json->has_members)
		break_line(json, json->depth - 1);
	if (json->row_depth == json->depth)
		json->row_depth = 0;
	putc(json->closers[--json->depth], json->out);
	json->has_members = true;
	if (!json->depth)
		putc('\n', json->out);
}

void json_put_string(struct json *json, const char *key, const char *text)
{
	start_value(json, key);
	if (text)
		put_quoted(json->out, text);
	else
		fputs("null", json->out);
}

void json_put_int(struct json *json, const char *key, int64_t number)
{
	start_value(json, key);
	fprintf(json->out, "%" PRId64, number);
}

void json_put_uint(struct json *json, const char *key, uint64_t number)
{
	start_value(json, key);
	fprintf(json->out, "%" PRIu64, number);
}

void json_put_double(struct json *json, const char *key, double number)
{
	char text[32] = "null";

	for (int digits = 15; isfinite(number) && digits <= 17; digits++) {
		snprintf(text, sizeof(text), "%.*g", digits, number);
		if (strtod(text, NULL) == number)
			break;
	}
	start_value(json, key);
	fputs(text, json->out);
}

void json_put_bool(struct json *json, const char *key, bool value)
{
	start_value(json, key);
	fputs(value ? "true" : "false", json->out);
}

void json_put_null(struct json *json, const char *key)
{
	json_put_string(json, key, NULL);
}

void json_put_cpuset(struct json *json, const char *key, const struct pmutab_cpuset *set)
{
	char *list = must_have(pmutab_cpuset_string(set));

	json_put_string(json, key, list);
	free(list);
}

void json_put_optional(struct json *json, const char *key, const char *text)
{
	json_put_string(json, key, *text ? text : NULL);
}
