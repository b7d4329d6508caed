// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/emit/depfile.h"

#include "gen/base/bytes.h"
#include "tools/lib/base/text.h"

/* It has a rule and never exists, so whatever depends on it is always made again. */
static const char always[] = "pmutab-cannot-name-an-input";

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

bool depfile_write(struct output *output, const char *target, const char *const *inputs,
		   size_t count)
{
	struct buffer *text = &output->text;

	add_path(text, target, true);
	buffer_add_char(text, ':');
	for (size_t i = 0; i < count; i++) {
		buffer_add_string(text, " \\\n ");
		add_path(text, inputs[i], false);
	}
	buffer_add_string(text, "\n\n");
	for (size_t i = 0; i < count; i++) {
		add_path(text, inputs[i], true);
		buffer_add_string(text, ":\n");
	}
	return make_can_spell(target);
}
