// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report for programs. Every change is listed, each on a line of its own. */
#include "gen/base/json-lines.h"
#include "gen/diff/changes.h"

static json_t *json_field(const struct record *record, enum field field)
{
	return json_text(field_text(record, field));
}

/* The descriptions themselves are most of a report's size, and come only with --all. */
static json_t *json_fields(const struct change *change, bool all)
{
	json_t *fields = json_object();

	for (field_set rest = change->fields; rest; rest &= rest - 1) {
		enum field field = __builtin_ctz(rest);
		json_t *values = json_object();

		if (all || (field != FIELD_DESC && field != FIELD_LONG_DESC)) {
			json_object_set_new(values, "old", json_field(change->old, field));
			json_object_set_new(values, "new", json_field(change->new, field));
		}
		json_object_set_new(fields, field_name(field), values);
	}
	return fields;
}

static json_t *json_change(const struct change *change, bool all)
{
	const struct record *record = change_record(change);
	enum field name = name_field(change->metric), defining = defining_field(change->metric);
	json_t *object = json_pack("{ss ss so so}", "change", change_names[change->kind], "type",
				   change->metric ? "metric" : "event", "name",
				   json_field(record, name), "pmu", json_field(record, FIELD_PMU));

	if (change->kind == CHANGE_RENAMED)
		json_object_set_new(object, "old_name", json_field(change->old, name));
	if (change->through)
		json_object_set_new(object, "through", json_text(text_of(change->through)));
	else if (!change->old || !change->new)
		json_object_set_new(object, field_name(defining), json_field(record, defining));
	if (change->is_echo)
		json_object_set_new(object, "echo", json_true());
	if (change->note)
		json_object_set_new(object, "note", json_text(change->note));
	json_object_set_new(object, "fields", json_fields(change, all));
	return must_have(object);
}

static json_t *json_model(const struct model_changes *model, bool all)
{
	const char *verb = "changed";
	json_t *changes = json_array();

	if (!model->old || !model->new)
		verb = model->new ? "added" : "removed";
	for (size_t i = 0; i < model->count; i++)
		json_array_append_new(changes, json_change(&model->changes[i], all));
	return json_pack("{so so ss so}", "model",
			 json_text(model_title(model->new ? model->new : model->old)), "old_model",
			 json_text(model->old ? model_title(model->old) : NULL), "change", verb,
			 "changes", changes);
}

static json_t *json_row(const struct map_row *row)
{
	if (!row)
		return json_null();
	return json_pack("{so so}", "cpuid", json_text(row->cpuid), "model",
			 json_text(model_title(row->model)));
}

static json_t *json_row_change(const struct row_change *row)
{
	return json_pack("{ss so so so}", "change", row->verb, "old", json_row(row->old), "new",
			 json_row(row->new), "id", json_text(row->id));
}

static json_t *json_group(const struct group_change *group)
{
	return json_pack("{so so so}", "name", json_text(text_of(group->name)), "old",
			 json_text(group->old), "new", json_text(group->new));
}

static json_t *json_stray(const struct comparison *comparison, const struct stray *stray)
{
	bool swaps = comparison->vendor_is_old;
	json_t *row = json_pack(
		"{so so}", "cpuid", json_text(stray->id->pattern), "model",
		json_text(path_join(comparison->vendor->vendor->kind, stray->list->name)));

	return json_pack("{ss sn so sn so}", "change", swaps ? "removed" : "added",
			 swaps ? "new" : "old", swaps ? "old" : "new", row, "id", "namesake",
			 json_text(stray->namesake ? model_title(stray->namesake) : NULL));
}

static json_t *json_versions(const struct comparison *comparison)
{
	bool swaps = comparison->vendor_is_old;
	json_t *list = json_array();

	array_for_each(version, &comparison->versions)
		json_array_append_new(
			list,
			json_pack("{so so so}", "model", json_text(model_title(version->model)),
				  "old", json_text(swaps ? version->theirs : version->ours), "new",
				  json_text(swaps ? version->ours : version->theirs)));
	return list;
}

void comparison_write_json(const struct comparison *comparison, bool all)
{
	json_t *rows = json_array(), *groups = json_array(), *models = json_array();

	array_for_each(row, &comparison->rows)
		json_array_append_new(rows, must_have(json_row_change(row)));
	array_for_each(stray, &comparison->pairings.strays)
		json_array_append_new(rows, must_have(json_stray(comparison, stray)));
	array_for_each(group, &comparison->groups)
		json_array_append_new(groups, must_have(json_group(group)));
	array_for_each(model, &comparison->models)
		json_array_append_new(models, must_have(json_model(*model, all)));
	json_print_lines(json_pack("{sb so s{so so} so so so}", "equal",
				   comparison_is_equal(comparison), "versions",
				   json_versions(comparison), "findings", "brought",
				   findings_as_json(&comparison->brought), "removed",
				   findings_as_json(&comparison->mended), "mapfile", rows, "groups",
				   groups, "models", models),
			 4);
}
