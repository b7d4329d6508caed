// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rules on an architecture's folders and its metric groups. */
#include "gen/base/bytes.h"
#include "gen/base/nearest.h"
#include "gen/check/rules.h"
#include "gen/model/walk.h"

struct groups {
	ARRAY(intern_id) described; /* sorted */
	ARRAY(intern_id) reported; /* in this model */
};

/* Returns false if a file of descriptions is broken, so that any group may be in it. */
static bool gather_described(const struct arch_view *view, struct groups *groups)
{
	for (size_t i = 0; i < view->tree->files.count; i++) {
		const struct file *file = view->tree->files.at[i];

		if (file->kind != FILE_GROUPS ||
		    (file->arch != view->arch && !arch_is(file->arch, "common")))
			continue;
		if (file->content->broken)
			return false;
		for (size_t j = 0; j < file->content->count; j++)
			*array_push(&groups->described) = file->content->descriptions[j].name;
	}
	*array_push(&groups->described) = intern_string("Default");
	array_sort(&groups->described, ids_by_text);
	return true;
}

/* perf's build writes extra-metricgroups.json, which shows no wish to describe every group. */
static bool describes_groups(const struct model *model)
{
	for (size_t i = 0; i < model->files.count; i++) {
		const struct file *file = model->files.at[i];

		if (file->kind == FILE_GROUPS && !ends_with(file->path, "/extra-metricgroups.json"))
			return true;
	}
	return false;
}

static void check_group(struct arch_view *view, struct groups *groups, const struct entry *entry,
			intern_id group)
{
	struct nearest nearest = nearest_to(text_of(group), text_size(group));
	struct diag *diag;

	if (!group || groups->reported.count == MOST_SUGGESTIONS ||
	    bsearch(&group, groups->described.at, groups->described.count, sizeof(group),
		    ids_by_text))
		return;
	for (size_t i = 0; i < groups->reported.count; i++) {
		if (groups->reported.at[i] == group)
			return;
	}
	*array_push(&groups->reported) = group;
	for (size_t i = 0; i < groups->described.count; i++)
		nearest_offer(&nearest, text_of(groups->described.at[i]));
	diag = diag_error(view->diags,
			  place_in_entry(view->tree, entry,
					 notes_of(view->tree, entry)->metric->group_offset),
			  view->rule,
			  "%s: MetricGroup '%s' is described in no metricgroups.json of %s%s",
			  quoted(entry_field(entry, FIELD_METRIC_NAME)), quoted(group),
			  view->arch->name, did_you_mean(nearest.word));
	diag->subject = quoted(group);
}

static void check_groups_in(struct arch_view *view, struct groups *groups,
			    const struct file_content *content)
{
	for (size_t i = 0; content->entries && i < content->count; i++) {
		const struct entry *entry = &content->entries[i];
		const char *at = text_of(entry_field(entry, FIELD_METRIC_GROUP)), *end;

		for (; *at && entry_field(entry, FIELD_METRIC_NAME); at = end + !!*end) {
			end = strchrnul(at, ';');
			check_group(view, groups, entry, intern_text(at, end - at));
		}
	}
}

void check_group_undescribed(struct arch_view *view)
{
	struct groups groups = { 0 };
	bool known = gather_described(view, &groups);

	for (size_t i = 0; known && i < view->arch->models.count; i++) {
		const struct model *model = view->arch->models.at[i];

		groups.reported.count = 0;
		if (!describes_groups(model))
			continue;
		for (size_t j = 0; j < model->files.count; j++)
			check_groups_in(view, &groups, model->files.at[j]->content);
	}
	free(groups.described.at);
	free(groups.reported.at);
}

static void report_model(struct arch_view *view, const struct model *model, const char *complaint,
			 const char *name)
{
	const char *subject = diag_quote(model->name, strlen(model->name));

	diag_error(view->diags, place_at(model->path, NO_OFFSET), view->rule, "model '%s' %s%s",
		   subject, complaint, diag_quote(name, strlen(name)))
		->subject = subject;
}

/* The model whose folder holds this one, or NULL. */
static const struct model *parent_of(const struct model *model)
{
	const char *slash = strrchr(model->name, '/');

	return slash ? arch_find_model(model->arch, store_copy(model->name, slash - model->name))
		     : NULL;
}

void check_unreferenced_dir(struct arch_view *view)
{
	for (size_t i = 0; view->arch->mapfile.text && i < view->arch->models.count; i++) {
		const struct model *model = view->arch->models.at[i];

		if (!model->sys && model->files.count && !view->referenced[model->index] &&
		    !parent_of(model))
			report_model(view, model, "is selected by no row of ", "mapfile.csv");
	}
}

static const struct file *file_after_sys(const struct model *model)
{
	const struct file *last =
		model->files.count ? model->files.at[model->files.count - 1] : NULL;

	return last && strcmp(strrchr(last->path, '/'), "/sys") > 0 ? last : NULL;
}

static int by_id(const void *left, const void *right)
{
	const struct model *a = *(const struct model *const *)left;
	const struct model *b = *(const struct model *const *)right;
	int order = strcmp(a->id, b->id);

	return order ? order : strcmp(a->name, b->name);
}

static bool is_identifier(const char *id)
{
	while (is_letter(*id) || is_digit(*id) || *id == '_')
		id++;
	return !*id;
}

void check_dir_layout(struct arch_view *view)
{
	ARRAY(const struct model *) models = { 0 };

	for (size_t i = 0; i < view->arch->models.count; i++) {
		if (view->arch->models.at[i]->files.count)
			*array_push(&models) = view->arch->models.at[i];
	}
	array_sort(&models, by_id);
	for (size_t i = 0; i < models.count; i++) {
		const struct model *model = models.at[i], *parent = parent_of(model);

		if (!is_identifier(model->id))
			report_model(view, model, "gives jevents.py no C name: ", model->id);
		else if (i && !strcmp(model->id, models.at[i - 1]->id))
			report_model(view, model, "has the same C name as ",
				     models.at[i - 1]->name);
		else if (!model->sys && ends_with(model->id, "_sys"))
			report_model(view, model,
				     "is taken by jevents.py for a sys folder: ", model->id);
		else if (parent && !model->sys)
			report_model(view, model, "makes jevents.py lose the files of ",
				     parent->name);
		else if (parent && file_after_sys(parent))
			report_model(view, model, "takes in, under jevents.py, the later file ",
				     file_after_sys(parent)->path);
	}
	free(models.at);
}
