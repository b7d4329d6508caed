// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The keys of a task: one row and one small function each. */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "tools/common/number.h"
#include "tools/lib/cpuid/cpuid.h"
#include "tools/sweep/base/record.h"
#include "tools/sweep/task/taskfile.h"

static bool parse_switch(const char *text, bool *on)
{
	static const char *const words[] = { "false", "true", "no", "yes", "off", "on", "0", "1" };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		if (!strcasecmp(text, words[i])) {
			*on = i % 2;
			return true;
		}
	}
	return false;
}

/* Adds a path inside the tree, less any "./" and doubled or final slashes. */
static bool add_path(struct string_list *paths, const char *path, bool may_be_top)
{
	bool good = *path && *path != '/' && !strpbrk(path, "*?\n");
	struct string_list parts = { 0 }, kept = { 0 };

	strings_split(&parts, path, "/");
	array_for_each(part, &parts) {
		if (!strcmp(*part, "..") || !strcmp(*part, ".git"))
			good = false;
		else if (strcmp(*part, "."))
			strings_add(&kept, *part);
	}
	good = good && (kept.count || may_be_top) && kept.count <= 64;
	if (good)
		strings_adopt(paths, strings_join(&kept, "/"));
	strings_free(&parts);
	strings_free(&kept);
	return good;
}

static bool set_command(struct spec *spec, const char *value)
{
	free(spec->command);
	spec->command = xstrdup(value);
	return value[strspn(value, " \t\n")];
}

static bool set_input(struct spec *spec, const char *value)
{
	return add_path(&spec->inputs, value, true);
}

static bool set_output(struct spec *spec, const char *value)
{
	return add_path(&spec->outputs, value, false);
}

static bool set_dimension(struct spec *spec, const char *value)
{
	strings_split(&spec->dimensions, value, " \t,");
	for (const char *at = value; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr(" \t,:_.-", *at))
			return false;
	return *value;
}

static bool set_cpus(struct spec *spec, const char *value)
{
	return parse_count(value, 1, 65536, &spec->cpus);
}

static bool set_attempts(struct spec *spec, const char *value)
{
	return parse_count(value, 1, 20, &spec->attempts);
}

static bool set_priority(struct spec *spec, const char *value)
{
	const char *rest = parse_decimal(value, &spec->priority);

	return rest && !*rest && spec->priority > 0 && spec->priority <= 1e6;
}

static bool set_timeout(struct spec *spec, const char *value)
{
	return parse_time(value, &spec->timeout);
}

static bool set_grace(struct spec *spec, const char *value)
{
	return parse_time(value, &spec->grace);
}

static bool set_threshold(struct spec *spec, const char *value)
{
	const char *rest = parse_decimal(value, &spec->threshold);

	spec->threshold /= 100;
	return rest && !strcmp(rest, "%");
}

static bool set_errors(struct spec *spec, const char *value)
{
	free(spec->errors);
	spec->errors = xstrdup(value);
	return *value;
}

static bool set_time(struct spec *spec, const char *value)
{
	return parse_switch(value, &spec->timed);
}

static bool set_clean(struct spec *spec, const char *value)
{
	bool good = parse_switch(value, &spec->clean);

	spec->incremental = !spec->clean;
	return good;
}

static const struct {
	const char *name;
	bool (*set)(struct spec *spec, const char *value);
	const char *expected;
} keys[] = {
	{ "command", set_command, "a shell command" },
	{ "input", set_input, "one file or folder inside the tree, without wildcards" },
	{ "output", set_output, "one file or folder inside the tree, without wildcards" },
	{ "dimension", set_dimension, "words such as 'os:linux'" },
	{ "cpus", set_cpus, "a whole number from 1 to 65536" },
	{ "attempts", set_attempts, "a whole number from 1 to 20" },
	{ "priority", set_priority, "a number above 0, such as '0.5' or '2'" },
	{ "timeout", set_timeout, A_TIME },
	{ "grace", set_grace, A_TIME },
	{ "threshold", set_threshold, "a percentage such as '2%'" },
	{ "errors", set_errors, "an extended regular expression" },
	{ "time", set_time, "true or false" },
	{ "clean", set_clean, "true or false" },
};

static char *unknown_key(const char *key)
{
	struct buffer known = { 0 };
	char *message;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		buffer_add_string(&known, ", ");
		buffer_add_string(&known, keys[i].name);
	}
	message = xasprintf("unknown key '%s'; the keys are needs%s", key, known.data);
	free(known.data);
	return message;
}

char *spec_set_as(struct spec *spec, const char *key, const char *label, const char *value)
{
	struct pattern_fault fault;

	/* No line that is matched has a backspace, which is what git's syntax makes of "\b". */
	if (!strcmp(key, "errors") && strchr(value, '\b'))
		return xasprintf("%s has a backspace; write the edge of a word as \\\\b", label);
	if (!strcmp(key, "errors") && !pmutab__pattern_is_valid(value, &fault))
		return xasprintf("%s must be an extended regular expression: %s", label,
				 fault.text);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		if (strcmp(key, keys[i].name))
			continue;
		if (!keys[i].set(spec, value))
			return xasprintf("%s must be %s, not '%s'", label, keys[i].expected, value);
		if (spec->inputs.count > TASKFILE_MAX_VALUES ||
		    spec->outputs.count > TASKFILE_MAX_VALUES ||
		    spec->dimensions.count > TASKFILE_MAX_VALUES)
			return xasprintf("%s has more than %d values", label, TASKFILE_MAX_VALUES);
		return NULL;
	}
	return unknown_key(key);
}

char *spec_set(struct spec *spec, const char *key, const char *value)
{
	char *label = xasprintf("'%s'", key), *error = spec_set_as(spec, key, label, value);

	free(label);
	return error;
}

struct digest spec_digest(const struct spec *spec)
{
	struct buffer fields = { 0 };
	struct digest digest;

	record_add(&fields, "name", spec->name);
	record_add(&fields, "command", spec->command);
	record_add(&fields, "errors", spec->errors ? spec->errors : "");
	/* Stored keys hold 1 and 0 where "cpus" and "clean" are left unsaid. */
	record_addf(&fields, "settings", "%u %.3f %d %d", spec->cpus ?: 1, spec->timeout,
		    spec->timed, spec->clean);
	array_for_each(path, &spec->inputs)
		record_add(&fields, "input", *path);
	array_for_each(path, &spec->outputs)
		record_add(&fields, "output", *path);
	array_for_each(dimension, &spec->dimensions)
		record_add(&fields, "dimension", *dimension);
	digest = digest_of(fields.data, fields.size);
	free(fields.data);
	return digest;
}

void spec_free(struct spec *spec)
{
	free(spec->name);
	free(spec->command);
	free(spec->errors);
	strings_free(&spec->inputs);
	strings_free(&spec->outputs);
	strings_free(&spec->dimensions);
	free(spec->needs.at);
	free(spec);
}
