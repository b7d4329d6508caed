// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/emit/depfile.h"

#include "gen/base/bytes.h"
#include "gen/os/files.h"
#include "tools/lib/base/text.h"

/* Each has a rule and never exists, so whatever depends on it is always made again. */
static const char always[] = "pmutab-cannot-name-an-input";
static const char torn[] = "pmutab-tables-are-torn";

/* No escape makes these plain text, in both halves of a rule and in every version of make. */
static bool make_can_spell(const char *path)
{
	for (const char *c = path; *c; c++) {
		if (pmutab__is_control(c) || strchr(";=\\|*?[", *c))
			return false;
	}
	/* A home folder, a member of an archive, a grouped target. */
	return *path != '~' && !ends_with(path, ")") && !ends_with(path, "&") &&
	       !ends_with(path, " ");
}

static void add_path(struct buffer *text, const char *path, bool as_target)
{
	if (!make_can_spell(path))
		path = always;
	for (; *path; path++) {
		if (strchr(" #:", *path) || (*path == '%' && as_target))
			buffer_add_char(text, '\\');
		else if (*path == '$')
			buffer_add_char(text, '$');
		buffer_add_char(text, *path);
	}
}

/* With -I, grep finds nothing in a file that holds a NUL. */
static void add_test_for_tears(struct buffer *text, const char *target)
{
	buffer_add_string(text, "\npmutab-tables := '");
	for (const char *c = target; *c; c++) {
		if (*c == '\'')
			buffer_add_string(text, "'\\'");
		else if (*c == '#')
			buffer_add_char(text, '\\');
		else if (*c == '$')
			buffer_add_char(text, '$');
		buffer_add_char(text, *c);
	}
	buffer_add_string(text, "'\n");
	add_path(text, target, true);
	buffer_printf(text,
		      ": $(shell LC_ALL=C grep -sqxIF '%s' -- $(pmutab-tables) || echo %s)\n%s:\n",
		      LAST_LINE, torn, torn);
}

static bool holds_already(const char *path, const struct buffer *text)
{
	struct buffer old = { 0 };
	bool same = !file_read(path, text->size, &old) && buffers_equal(&old, text);

	buffer_free(&old);
	return same;
}

bool depfile_write(struct output *output, const char *target, const struct tree *tree)
{
	struct buffer *text = &output->text;

	add_path(text, target, true);
	buffer_add_char(text, ':');
	array_for_each(input, &tree->inputs) {
		buffer_add_string(text, " \\\n ");
		add_path(text, input->path, false);
	}
	buffer_add_string(text, "\n\n");
	array_for_each(input, &tree->inputs) {
		add_path(text, input->path, true);
		buffer_add_string(text, ":\n");
	}
	/* Ninja and others read these rules too, but not make's functions. */
	if (getenv("MAKELEVEL")) {
		add_test_for_tears(text, target);
		/* Torn rules would test nothing. They seldom change, so this is seldom paid for. */
		if (output->path && holds_already(output->path, text))
			output_abandon(output);
		else
			output_sync(output);
	}
	if (output->name)
		output_finish(output);
	return make_can_spell(target);
}
