// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report for people: plain text, or Markdown for a review comment. */
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "gen/diff/changes.h"

/* GitHub refuses a comment of over 65,536 characters. Past this, models get only their counts. */
#define MARKDOWN_BUDGET 40000
#define MOST_MARKDOWN_LINES 100 /* for one model */

struct writer {
	struct buffer out;
	size_t written;
	bool markdown, all;
};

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

/* Each %s is users' text, or NULL for none. */
__attribute__((format(printf, 2, 3))) static void say(struct writer *writer, const char *format,
						      ...)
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

static void begin_item(struct writer *writer, const char *verb, const char *noun)
{
	buffer_printf(&writer->out, writer->markdown ? "- **%s** %s " : "  %-11s %s ", verb, noun);
}

static void flush(struct writer *writer)
{
	writer->written += writer->out.size;
	fputs(buffer_string(&writer->out), stdout);
	writer->out.size = 0;
}

/* Long values go one above the other, where the eye can compare them. */
static void add_values(struct writer *writer, const char *name, const char *old, const char *new)
{
	bool tall = old && new && (strlen(old) + strlen(new) > 90);

	buffer_add_string(&writer->out, writer->markdown ? "  - " : "      ");
	buffer_add_string(&writer->out, name);
	if (!tall)
		say(writer, ": %s -> %s\n", old, new);
	else if (writer->markdown)
		say(writer, ":\n    - was %s\n    - now %s\n", old, new);
	else
		say(writer, ":\n        - %s\n        + %s\n", old, new);
}

static void add_change(struct writer *writer, const struct change *change)
{
	const struct record *record = change_record(change);
	const char *pmu = text_of(record->field[FIELD_PMU]);
	enum field name = name_field(change->metric);

	begin_item(writer, change_names[change->kind], change->metric ? "metric" : "event");
	if (change->kind == CHANGE_RENAMED)
		say(writer, "%s -> ", field_text(change->old, name));
	say(writer, "%s", field_text(record, name));
	if (strcmp(pmu, "default_core"))
		say(writer, " (%s)", pmu);
	if (change->through)
		say(writer, ", through %s", text_of(change->through));
	else if (change->kind == CHANGE_ADDED || change->kind == CHANGE_REMOVED)
		say(writer, ": %s", field_text(record, defining_field(change->metric)));
	say(writer, "\n");
	for (field_set rest = change->fields & (writer->all ? ~0U : ~TEXT_FIELDS); rest;
	     rest &= rest - 1) {
		enum field field = __builtin_ctz(rest);

		add_values(writer, field_name(field), field_text(change->old, field),
			   field_text(change->new, field));
	}
}

static void add_counts(struct writer *writer, const size_t counts[CHANGE_KINDS][2])
{
	static const char *const phrases[CHANGE_KINDS] = {
		[CHANGE_FORMULA] = "with a new formula",
		[CHANGE_VALUES] = "otherwise changed",
		[CHANGE_ALTERED] = "altered through references",
		[CHANGE_MOVED] = "moved to another file",
		[CHANGE_TEXT] = "changed in text only",
	};
	const char *separator = "";

	for (int metric = 0; metric < 2; metric++) {
		bool first = true;

		for (enum change_kind kind = 0; kind < CHANGE_KINDS; kind++) {
			size_t count = counts[kind][metric];

			if (!count)
				continue;
			buffer_printf(&writer->out, "%s%zu ", first ? separator : ", ", count);
			if (first)
				buffer_printf(&writer->out, "%s%s ", metric ? "metric" : "event",
					      count == 1 ? "" : "s");
			buffer_add_string(&writer->out,
					  phrases[kind] ? phrases[kind] : change_names[kind]);
			first = false;
			separator = "; ";
		}
	}
}

static void add_model(struct writer *writer, const struct model_changes *model)
{
	const char *title = model_title(model->new ? model->new : model->old);
	bool whole = !model->old || !model->new, limited = writer->markdown && !writer->all;
	size_t lines = 0, left_out = 0;

	buffer_add_string(&writer->out, writer->markdown ? "**" : "");
	if (!whole && strcmp(model_title(model->old), title))
		say(writer, "%s -> ", model_title(model->old));
	say(writer, "%s", title);
	buffer_printf(&writer->out, "%s%s: ", writer->markdown ? "**" : "",
		      !whole	   ? ""
		      : model->new ? " (new model)"
				   : " (model removed)");
	add_counts(writer, model->counts);
	buffer_add_string(&writer->out, writer->markdown ? "\n\n" : "\n");
	for (size_t i = 0; i < model->count; i++) {
		const struct change *change = &model->changes[i];

		if (!writer->all &&
		    (change->kind >= CHANGE_MOVED || (whole && change->kind != CHANGE_BROKEN)))
			break;
		if (limited && (lines == MOST_MARKDOWN_LINES ||
				writer->written + writer->out.size > MARKDOWN_BUDGET)) {
			left_out++;
			continue;
		}
		if (!lines++ && writer->markdown)
			buffer_printf(&writer->out, "<details%s><summary>Changes</summary>\n\n",
				      change->kind == CHANGE_BROKEN ? " open" : "");
		add_change(writer, change);
	}
	if (left_out && lines)
		buffer_printf(&writer->out, "- and %zu more\n", left_out);
	buffer_add_string(&writer->out, !writer->markdown ? "\n" : lines ? "\n</details>\n\n" : "");
	flush(writer);
}

static void add_row(struct writer *writer, const struct row_change *change)
{
	const struct map_row *old = change->old, *new = change->new, *row = new ? new : old;

	assert(row);
	begin_item(writer, change->verb, "row");
	if (old && new && !change->id && strcmp(old->cpuid, new->cpuid))
		say(writer, "%s -> ", old->cpuid);
	say(writer, "%s: ", row->cpuid);
	if (change->id)
		say(writer, "now takes %s: ", change->id);
	if (new != NULL && old &&strcmp(old->model->name, new->model->name))
		say(writer, "%s -> ", model_title(old->model));
	say(writer, "%s\n", model_title(row->model));
}

static void add_groups(struct writer *writer, const struct comparison *comparison)
{
	buffer_printf(&writer->out,
		      writer->markdown ? "**Metric groups**: %zu description%s changed\n\n"
				       : "metric groups: %zu description%s changed\n",
		      comparison->groups.count, comparison->groups.count == 1 ? "" : "s");
	for (size_t i = 0; writer->all && i < comparison->groups.count; i++) {
		const struct group_change *group = &comparison->groups.at[i];

		begin_item(writer, "text", "group");
		say(writer, "%s\n", text_of(group->name));
		add_values(writer, "desc", group->old, group->new);
	}
	say(writer, "\n");
}

static void add_total(struct writer *writer, const struct comparison *comparison)
{
	size_t counts[CHANGE_KINDS][2] = { 0 };

	for (size_t i = 0; i < comparison->models.count; i++) {
		for (size_t j = 0; j < 2 * CHANGE_KINDS; j++)
			counts[j / 2][j % 2] += comparison->models.at[i]->counts[j / 2][j % 2];
	}
	buffer_printf(&writer->out, "In all, %zu models differ: ", comparison->models.count);
	add_counts(writer, (const size_t(*)[2])counts);
	say(writer, ".\n");
}

static void write_report(struct writer *writer, const struct comparison *comparison)
{
	if (comparison->rows.count)
		buffer_add_string(&writer->out,
				  writer->markdown ? "**Mapfiles**\n\n" : "mapfiles:\n");
	for (size_t i = 0; i < comparison->rows.count; i++)
		add_row(writer, &comparison->rows.at[i]);
	buffer_add_string(&writer->out, comparison->rows.count ? "\n" : "");
	for (size_t i = 0; i < comparison->models.count; i++)
		add_model(writer, comparison->models.at[i]);
	if (comparison->groups.count)
		add_groups(writer, comparison);
	if (comparison->models.count > 1)
		add_total(writer, comparison);
	if (writer->markdown && !writer->all && writer->written > MARKDOWN_BUDGET)
		say(writer,
		    "\nThis is cut to fit a comment; `pmutab-gen diff --all` lists everything.\n");
	if (writer->markdown && comparison_is_equal(comparison))
		say(writer, "No event, metric or mapfile row has changed in meaning.\n");
	flush(writer);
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
