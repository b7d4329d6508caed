// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/diff/writer.h"

#include <stdarg.h>
#include <stdio.h>

#include "gen/diff/words.h"

/* Two values that are longer than this together do not share a line. */
#define LONGEST_PAIR 90

/* Users' text stays text: on one line, and in Markdown in a code span that it cannot end. */
static void add_code(struct writer *writer, const char *text)
{
	struct buffer *out = &writer->out;
	size_t fence = writer->markdown;

	for (const char *at = text; fence && (at = strchr(at, '`')); at += strspn(at, "`"))
		fence = strspn(at, "`") >= fence ? strspn(at, "`") + 1 : fence;
	memset(buffer_room(out, fence), '`', fence);
	out->size += fence;
	buffer_add_string(out, fence > 1 || (fence && !*text) ? " " : "");
	add_visibly(out, text, strlen(text));
	buffer_add_string(out, fence > 1 ? " " : "");
	memset(buffer_room(out, fence), '`', fence);
	out->size += fence;
}

void say(struct writer *writer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	for (const char *end; *format; format = end + (*end ? 2 : 0)) {
		const char *text;

		end = strchrnul(format, '%');
		buffer_add(&writer->out, format, end - format);
		if (*end && (text = va_arg(arguments, const char *)))
			add_code(writer, text);
		else if (*end)
			buffer_add_string(&writer->out, "(none)");
	}
	va_end(arguments);
}

void say_heading(struct writer *writer, const char *title)
{
	buffer_printf(&writer->out, writer->markdown ? "**%s**\n\n" : "%s:\n", title);
}

void say_item(struct writer *writer, const char *verb, const char *noun)
{
	buffer_printf(&writer->out, writer->markdown ? "- **%s** %s " : "  %-11s %s ", verb, noun);
}

void say_name(struct writer *writer, const struct record *record, bool metric)
{
	const char *pmu = text_of(record->field[FIELD_PMU]);

	say(writer, "%s", field_text(record, name_field(metric)));
	if (strcmp(pmu, "default_core"))
		say(writer, " (%s)", pmu);
}

/* Of long values only the changes are shown, or else one above the other. */
void say_values(struct writer *writer, const char *name, const char *old, const char *new)
{
	bool is_long = old && new && (strlen(old) + strlen(new) > LONGEST_PAIR);
	struct buffer marked = { 0 };

	buffer_add_string(&writer->out, writer->markdown ? "  - " : "      ");
	buffer_add_string(&writer->out, name);
	if (is_long && !writer->all)
		words_mark_changes(&marked, old, new);
	if (!is_long)
		say(writer, ": %s -> %s\n", old, new);
	else if (marked.size && marked.size < strlen(old) + strlen(new))
		say(writer, ": %s\n", marked.data);
	else if (writer->markdown)
		say(writer, ":\n    - was %s\n    - now %s\n", old, new);
	else
		say(writer, ":\n        - %s\n        + %s\n", old, new);
	buffer_free(&marked);
}

bool writer_is_full(const struct writer *writer)
{
	return writer->markdown && !writer->all &&
	       writer->written + writer->out.size > MARKDOWN_BUDGET;
}

void writer_flush(struct writer *writer)
{
	writer->written += writer->out.size;
	fputs(buffer_string(&writer->out), stdout);
	writer->out.size = 0;
}

static void write_report(struct writer *writer, const struct comparison *comparison)
{
	(comparison->vendor ? write_vendor_report : write_review)(writer, comparison);
	if (writer_is_full(writer))
		say(writer,
		    "\nThis is cut to fit a comment; `pmutab-gen diff --all` lists everything.\n");
	if (writer->markdown && comparison_is_equal(comparison))
		say(writer, "No event, metric or mapfile row has changed in meaning.\n");
	writer_flush(writer);
	buffer_free(&writer->out);
}

void comparison_write_text(const struct comparison *comparison, bool all)
{
	write_report(&(struct writer){ .all = all }, comparison);
}

void comparison_write_markdown(const struct comparison *comparison, bool all)
{
	write_report(&(struct writer){ .markdown = true, .all = all }, comparison);
}
