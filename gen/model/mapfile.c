// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/model/mapfile.h"

#include "gen/model/kinds.h"
#include "gen/model/walk.h"

static const struct {
	const char *folder, *model, *arch, *cpuid;
} implied_rows[] = {
	{ "common", "common", "common", "common" },
	{ "test", "test_soc/cpu", "testarch", "testcpu" },
};

static void add_implied_row(struct tree *tree, const struct arch *arch)
{
	for (size_t i = 0; i < ARRAY_SIZE(implied_rows); i++) {
		const struct model *model = arch_find_model(arch, implied_rows[i].model);

		if (model && !strcmp(arch->name, implied_rows[i].folder))
			*array_push(&tree->map) = (struct map_row){ .arch = implied_rows[i].arch,
								    .cpuid = implied_rows[i].cpuid,
								    .model = model };
	}
}

static const char *without_last_slashes(const char *path)
{
	size_t size = strlen(path);

	while (size && path[size - 1] == '/')
		size--;
	return path[size] ? store_copy(path, size) : path;
}

static bool field_is(const struct csv_row *row, size_t column, const char *text)
{
	return row->field_count > column && !strcmp(row->fields[column].text, text);
}

/*
 * The first line is a header, unless it has a row's model or type. perf's usual header may also
 * follow a comment, a title or a spreadsheet's "sep=".
 */
static bool is_header(const struct csv_row *row, const struct model *model)
{
	return !model && ((row->first_line && !field_is(row, COLUMN_TYPE, "core")) ||
			  field_is(row, COLUMN_FOLDER, "Filename"));
}

static void add_row(struct tree *tree, struct arch *arch, const struct csv_row *row,
		    struct filter *filter)
{
	const struct csv_field *cpuid = &row->fields[COLUMN_CPUID];
	const struct csv_field *folder = &row->fields[COLUMN_FOLDER];
	const char *path = arch->mapfile.path;
	const char *name =
		row->field_count > COLUMN_FOLDER ? without_last_slashes(folder->text) : "";
	const struct model *model = arch_find_model(arch, name);
	struct diags ignored = { 0 };
	struct diags *diags = is_header(row, model) || arch->inspected ? &ignored : &tree->diags;

	*array_push(&arch->rows) =
		(struct mapfile_row){ *row, model && !model->sys ? model : NULL };
	if (row->fault || row->field_count <= COLUMN_FOLDER) {
		diag_error(diags, place_at(path, row->offset), "mapfile-columns", "%s",
			   row->fault ? row->fault
				      : "a row needs the fields cpuid,version,directory,type");
		return;
	}
	if (filter_skips(filter, name))
		return;
	if (!model || model->sys)
		diag_error(diags, place_at(path, folder->offset), "mapfile-missing-dir",
			   "the row for '%s' names '%s', which is no model directory of %s",
			   diag_quote(cpuid->text, strlen(cpuid->text)),
			   diag_quote(name, strlen(name)), arch->name)
			->subject = cpuid->text;
	else if (!*cpuid->text)
		diag_error(diags, place_at(path, cpuid->offset), "mapfile-columns",
			   "the row for '%s' has no cpuid", model->name);
	else
		*array_push(&tree->map) = (struct map_row){ arch->name, cpuid->text, model,
							    place_at(path, cpuid->offset) };
}

static bool has_rows(const struct arch *arch)
{
	array_for_each(row, &arch->rows) {
		if (!is_header(&row->csv, row->model))
			return true;
	}
	return false;
}

/* A header alone will do while there is no model to select. */
static void refuse_if_empty(struct tree *tree, const struct arch *arch)
{
	const struct source *mapfile = &arch->mapfile;
	bool is_blank = strspn(mapfile->text, " \t\r\n") == mapfile->size, has_models = false;

	array_for_each(model, &arch->models)
		has_models |= !(*model)->sys && (*model)->files.count;
	if (is_blank || (has_models && !has_rows(arch)))
		diag_error(&tree->diags, source_place(mapfile, 0), "mapfile-columns",
			   "there is no row, so no CPU would get the events of %s", arch->name)
			->subject = "mapfile.csv";
}

void mapfile_read(struct tree *tree, struct arch *arch, const char *path, struct filter *filter)
{
	struct source source = { .takes_digest = tree->request.takes_digests };
	struct csv_row row;

	if (arch->built_in) {
		add_implied_row(tree, arch);
		return;
	}
	tree_add_input(tree, path, 0);
	if (source_read(&source, path, &tree->diags)) {
		arch->mapfile = (struct source){ .path = path,
						 .text = store_copy(source.text, source.size),
						 .size = source.size,
						 .mark = source.mark,
						 .digest = source.digest };
		arch->kind = kind_of_mapfile(&source) ?: arch->name;
		for (size_t offset = 0; csv_next(&source, &offset, &row);)
			add_row(tree, arch, &row, filter);
		refuse_if_empty(tree, arch);
	}
	source_free(&source);
}
