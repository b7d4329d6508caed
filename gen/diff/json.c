// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report for programs. Every change is listed, each on a line of its own. */
#include <stdio.h>

#include "gen/base/json-format.h"
#include "gen/diff/changes.h"

/* The texts themselves are most of a report's size, and come only with --all. */
static void add_change(struct buffer *out, const struct change *change, bool all)
{
	const struct record *record = change_record(change);
	enum field name = name_field(change->metric), defining = defining_field(change->metric);

	json_format(out, "{'change': %s, 'type': %s, 'name': %s, 'pmu': %s",
		    change_names[change->kind], change->metric ? "metric" : "event",
		    field_text(record, name), field_text(record, FIELD_PMU));
	if (change->kind == CHANGE_RENAMED)
		json_format(out, ", 'old_name': %s", field_text(change->old, name));
	if (change->through)
		json_format(out, ", 'through': %s", text_of(change->through));
	else if (!change->old || !change->new)
		json_format(out, ", %s: %s", field_name(defining), field_text(record, defining));
	json_format(out, ", 'fields': {");
	for (field_set rest = change->fields; rest; rest &= rest - 1) {
		enum field field = __builtin_ctz(rest);

		json_format(out, rest == change->fields ? "%s: {" : ", %s: {", field_name(field));
		if (all || (field != FIELD_DESC && field != FIELD_LONG_DESC))
			json_format(out, "'old': %s, 'new': %s", field_text(change->old, field),
				    field_text(change->new, field));
		buffer_add_char(out, '}');
	}
	json_format(out, "}}");
}

static void add_model(struct buffer *out, const struct model_changes *model, bool all)
{
	json_format(out, "{'model': %s, 'old_model': %s, 'change': %s, 'changes': [",
		    model_title(model->new ? model->new : model->old),
		    model->old ? model_title(model->old) : NULL,
		    !model->old	  ? "added"
		    : !model->new ? "removed"
				  : "changed");
	for (size_t i = 0; i < model->count; i++) {
		buffer_add_string(out, i ? ",\n    " : "\n    ");
		add_change(out, &model->changes[i], all);
	}
	json_format(out, "\n  ]}");
}

static void add_row(struct buffer *out, const char *key, const struct map_row *row)
{
	if (row)
		json_format(out, ", %s: {'cpuid': %s, 'model': %s}", key, row->cpuid,
			    model_title(row->model));
	else
		json_format(out, ", %s: null", key);
}

void comparison_write_json(const struct comparison *comparison, bool all)
{
	struct buffer out = { 0 };

	json_format(&out, comparison_is_equal(comparison) ? "{'equal': true" : "{'equal': false");
	json_format(&out, ",\n'mapfile': [");
	for (size_t i = 0; i < comparison->rows.count; i++) {
		const struct row_change *row = &comparison->rows.at[i];

		json_format(&out, i ? ",\n  {'change': %s" : "\n  {'change': %s", row->verb);
		add_row(&out, "old", row->old);
		add_row(&out, "new", row->new);
		json_format(&out, ", 'id': %s}", row->id);
	}
	json_format(&out, "],\n'groups': [");
	for (size_t i = 0; i < comparison->groups.count; i++) {
		const struct group_change *group = &comparison->groups.at[i];

		buffer_add_string(&out, i ? ",\n  " : "\n  ");
		json_format(&out, "{'name': %s, 'old': %s, 'new': %s}", text_of(group->name),
			    group->old, group->new);
	}
	json_format(&out, "],\n'models': [");
	for (size_t i = 0; i < comparison->models.count; i++) {
		buffer_add_string(&out, i ? ",\n  " : "\n  ");
		add_model(&out, comparison->models.at[i], all);
		fwrite(out.data, 1, out.size, stdout);
		out.size = 0;
	}
	json_format(&out, "]}\n");
	fwrite(out.data, 1, out.size, stdout);
	buffer_free(&out);
}
