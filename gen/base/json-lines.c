// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/base/json-lines.h"

static int add_text(const char *text, size_t size, void *out)
{
	add_json_visibly(out, text, size);
	return 0;
}

/* The keys of the outer levels are ours, and need no escapes. */
static void add_value(struct buffer *out, json_t *value, int level, int depth)
{
	size_t count = json_object_size(value) + json_array_size(value);
	void *member = json_object_iter(value);
	const char *brackets = member ? "{}" : "[]";

	if (level == depth || !count) {
		if (json_dump_callback(value, add_text, out, JSON_ENCODE_ANY))
			fatal("out of memory");
		return;
	}
	for (size_t i = 0; i < count; i++) {
		buffer_printf(out, "%c\n%*s", i ? ',' : brackets[0], level + 1, "");
		if (member) {
			buffer_printf(out, "\"%s\": ", json_object_iter_key(member));
			add_value(out, json_object_iter_value(member), level + 1, depth);
			member = json_object_iter_next(value, member);
		} else {
			add_value(out, json_array_get(value, i), level + 1, depth);
		}
	}
	buffer_printf(out, "\n%*s%c", level, "", brackets[1]);
}

void json_add_lines(struct buffer *out, json_t *document, int depth)
{
	add_value(out, document, 0, depth);
	buffer_add_char(out, '\n');
	json_decref(document);
}

void json_print_lines(json_t *document, int depth)
{
	struct buffer out = { 0 };

	json_add_lines(&out, document, depth);
	fputs(out.data, stdout);
	buffer_free(&out);
}
