// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/emit/template.h"

#include "gen/base/bytes.h"
#include "tools/common/memory.h"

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

struct writer {
	struct output *output;
	const struct slot *slots;
	void *context;
	bool head, tail; /* the parts that are wanted: before the slot "text", and after it */
	bool in_tail;
};

static void write_lines(struct writer *writer, const char *line)
{
	bool in_slot = false;

	for (const char *end; (end = strchr(line, '\n')); line = end + 1) {
		bool wanted = writer->in_tail ? writer->tail : writer->head;
		const struct template *included;
		const char *name;
		size_t size;

		if (in_slot) {
			in_slot = !between(line, end, "/* end of slot */", "", &size);
		} else if ((name = between(line, end, "/* slot ", " */", &size))) {
			bool parts = bytes_are(name, size, "text");

			if (parts ? writer->head && writer->tail : wanted)
				find_slot(writer->slots, name, size)
					->fill(writer->output, writer->context);
			writer->in_tail |= parts;
			in_slot = true;
		} else if ((name = between(line, end, "#include \"", "\"", &size)) &&
			   (included = find_template(name, size))) {
			/* One licence line is enough. */
			write_lines(writer, strchr(included->text, '\n') + 1);
		} else if (wanted && !between(line, end, "/* clang-format ", " */", &size)) {
			buffer_add(&writer->output->text, line, end + 1 - line);
		}
	}
}

static void write_parts(const char *path, struct writer writer)
{
	const struct template *template = find_template(path, strlen(path));

	if (!template)
		fatal("the template %s is not built in", path);
	write_lines(&writer, template->text);
}

void template_write(struct output *output, const char *path, const struct slot *slots,
		    void *context)
{
	write_parts(path, (struct writer){ output, slots, context, .head = true, .tail = true });
}

void template_write_head(struct output *output, const char *path, const struct slot *slots,
			 void *context)
{
	write_parts(path, (struct writer){ output, slots, context, .head = true });
}

void template_write_tail(struct output *output, const char *path, const struct slot *slots,
			 void *context)
{
	write_parts(path, (struct writer){ output, slots, context, .tail = true });
}
