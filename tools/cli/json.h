/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Writing JSON, indented. Start with struct json json = { .out = stdout }. A value's @key is NULL
 * in an array and at the top. Closing the outermost object or array ends the line.
 */
#ifndef PMUTAB_CLI_JSON_H
#define PMUTAB_CLI_JSON_H

#include <pmutab/cpuset.h>
#include <stdint.h>
#include <stdio.h>

struct json {
	FILE *out;
	bool one_line; /* for a stream of documents */

	unsigned int depth;
	unsigned int row_depth; /* where the array that stays on one line starts, or 0 */
	bool has_members;
	char closers[32];
};

void json_open_object(struct json *json, const char *key);
void json_open_array(struct json *json, const char *key);
/* An array that stays on one line. */
void json_open_row(struct json *json, const char *key);
void json_close(struct json *json);

/* NULL is written as null, and bytes that are not UTF-8 as U+FFFD. */
void json_put_string(struct json *json, const char *key, const char *text);
/* Null in place of "". */
void json_put_optional(struct json *json, const char *key, const char *text);
void json_put_int(struct json *json, const char *key, int64_t number);
void json_put_uint(struct json *json, const char *key, uint64_t number);
/* With the fewest digits that read back the same. Infinity and NaN are written as null. */
void json_put_double(struct json *json, const char *key, double number);
void json_put_bool(struct json *json, const char *key, bool value);
void json_put_null(struct json *json, const char *key);
/* As a kernel list, in a string. */
void json_put_cpuset(struct json *json, const char *key, const struct pmutab_cpuset *set);

#endif
