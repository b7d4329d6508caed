// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/emit/template.h"

#include "gen/base/bytes.h"
#include "gen/base/fatal.h"

/* The text between prefix and suffix if the line is that and no more, else NULL. */
static const char *between(const char *line, const char *end, const char *prefix,
			   const char *suffix, size_t *size)
{
	size_t around = strlen(prefix) + strlen(suffix);

	line += strspn(line, "\t");
	if ((size_t)(end - line) < around || strncmp(line, prefix, strlen(prefix)) ||
	    !bytes_end_with(line, end - line, suffix))
		return NULL;
	*size = end - line - around;
	return line + strlen(prefix);
}

static const struct template *find_template(const char *path, size_t size)
{
	for (const struct template *template = templates; template->path; template ++) {
		if (bytes_are(path, size, template->path))
			return template;
	}
	return NULL;
}

static const struct slot *find_slot(const struct slot *slot, const char *name, size_t size)
{
	for (; slot && slot->name; slot++) {
		if (bytes_are(name, size, slot->name))
			return slot;
	}
	fatal("nothing fills the template's slot '%.*s'", (int)size, name);
}

static void write_lines(struct output *output, const char *line, const struct slot *slots,
			void *context)
{
	bool in_slot = false;

	for (const char *end; (end = strchr(line, '\n')); line = end + 1) {
		const struct template *included;
		const char *name;
		size_t size;

		if (in_slot) {
			in_slot = !between(line, end, "/* end of slot */", "", &size);
		} else if ((name = between(line, end, "/* slot ", " */", &size))) {
			find_slot(slots, name, size)->fill(output, context);
			in_slot = true;
		} else if ((name = between(line, end, "#include \"", "\"", &size)) &&
			   (included = find_template(name, size))) {
			/* One licence line is enough. */
			write_lines(output, strchr(included->text, '\n') + 1, slots, context);
		} else if (!between(line, end, "/* clang-format ", " */", &size)) {
			buffer_add(&output->text, line, end + 1 - line);
		}
	}
}

void template_write(struct output *output, const char *path, const struct slot *slots,
		    void *context)
{
	const struct template *template = find_template(path, strlen(path));

	if (!template)
		fatal("the template %s is not built in", path);
	write_lines(output, template->text, slots, context);
}
