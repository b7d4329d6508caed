// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* pmutab-gen show: from a CPU id to its row and model, and from a name to its entries. */
#include <stdio.h>

#include "gen/analysis/cpuids.h"
#include "gen/analysis/scope.h"
#include "gen/base/bytes.h"
#include "gen/base/nearest.h"
#include "gen/commands.h"
#include "gen/os/paths.h"
#include "gen/os/pool.h"
#include "gen/read/report.h"
#include "gen/show/entry.h"
#include "gen/targets.h"
#include "tools/common/text.h"

static const struct usage usage = {
	.synopsis = "[OPTION...] DIR CPUID|MODEL [NAME]",
	.about =
		"Shows the mapfile row that a CPU id selects and, for an event or a metric of that CPU,\n"
		"the values that perf gets, each with the file and line that it came from.\n"
		"A CPUID looks like GenuineIntel-6-8F-4, AuthenticAMD-25-11-1 or 0x00000000410fd0c0,\n"
		"and a MODEL like skylake or arm/cortex-a53.",
	.statuses =
		"0 found, 1 no such row or name, or the tree has errors,\n2 wrong usage or a system failure.",
	.most_operands = 3,
};

struct options {
	const char *folder, *cpuid, *name, *arch;
	const char *target; /* NULL for auto */
};

static void parse_options(struct options *options, int argc, char **argv)
{
	const struct option_row rows[] = {
		{ 0, "arch", "A", "look only in this architecture's mapfile",
		  .text = &options->arch },
		TARGET_OPTION(&options->target,
			      "the perf whose values are shown; by default the tree's own"),
		{ 0 },
	};
	char **operands = options_parse(&usage, rows, argc, argv);

	if (!operands[0] || !operands[1])
		usage_error("expected DIR, a CPUID or MODEL, and perhaps a NAME");
	options->folder = operands[0];
	options->cpuid = operands[1];
	options->name = operands[2];
}

static void show_place(const struct map_row *row)
{
	struct place place = row->place, *pointer = &place;

	if (place.path) {
		places_locate(&pointer, 1);
		put_text(stdout, place.path);
		printf(":%u: ", place.line);
	}
}

static void show_row(const struct map_row *row, const char *cpuid)
{
	const struct model_tables *tables = row->model->tables;

	show_place(row);
	put_text_line(stdout, "%s matches %s, which selects %s/%s (events: %zu, metrics: %zu)",
		      cpuid, diag_quote(row->cpuid, strlen(row->cpuid)), row->model->arch->name,
		      row->model->name, tables->events.count, tables->metrics.count);
}

/* As perf prints an id on x86: the vendor as a row has it, then upper case without padding. */
static const char *as_x86_id(const struct tree *tree, const char *id)
{
	size_t vendor_size = strcspn(id, "-");
	const char *vendor = store_copy(id, vendor_size), *known = NULL;
	char *spelt = store_alloc(strlen(id) + 1), *end;

	for (size_t i = 0; !known && i < tree->map.count; i++)
		known = strcasestr(tree->map.at[i].cpuid, vendor);
	end = mempcpy(spelt, known ? known : vendor, vendor_size);
	for (const char *at = id + vendor_size; *at; at++) {
		if (*at != '0' || end[-1] != '-' || hex_value(at[1]) < 0)
			*end++ = is_letter(*at) ? (char)(*at & ~0x20) : *at;
	}
	return spelt;
}

/* The spelling that perf would give the id, if that selects another row; else NULL. */
static const char *meant_id(const struct tree *tree, const char *id, const struct map_row *row)
{
	const char *spelt = as_x86_id(tree, id);
	const struct map_row *meant = row_for_cpuid(tree, "x86", spelt);

	if (!meant && !row) {
		spelt = text_of(intern_lower(id, strlen(id)));
		meant = row_for_cpuid(tree, NULL, spelt);
	}
	return meant && meant != row ? spelt : NULL;
}

/* The one model that the word names, or NULL. A vendor's folder names none. */
static const struct model *model_named(const struct tree *tree, const char *word,
				       struct nearest *nearest)
{
	const struct model *found = NULL;

	array_for_each(model, &tree->models) {
		const char *name = (*model)->name;

		nearest_offer(nearest, path_name(name));
		if (!model_is_named((*model)->arch->name, name, word) ||
		    strncmp(path_name(name), path_name(word), strlen(path_name(name))))
			continue;
		if (found)
			usage_error("'%s' may be %s/%s or %s/%s", word, found->arch->name,
				    found->name, (*model)->arch->name, name);
		found = *model;
	}
	return found;
}

static void show_model(const struct tree *tree, const struct model *model)
{
	put_text_line(stdout, "%s/%s (events: %zu, metrics: %zu)", model->arch->name, model->name,
		      model->tables->events.count, model->tables->metrics.count);
	array_for_each(row, &tree->map) {
		if (row->model != model)
			continue;
		show_place(row);
		put_text_line(stdout, "selected by %s", diag_quote(row->cpuid, strlen(row->cpuid)));
	}
}

static const struct model *show_id(const struct tree *tree, const struct options *options)
{
	struct nearest nearest = nearest_to(options->cpuid, strlen(options->cpuid));
	const struct model *model = model_named(tree, options->cpuid, &nearest);
	const struct map_row *row = row_for_cpuid(tree, NULL, options->cpuid);
	const char *meant = meant_id(tree, options->cpuid, row);

	if (model && !row) {
		show_model(tree, model);
		return model;
	}
	if (!row && !meant)
		meant = nearest.word;
	if (row && meant)
		report_warning("perf spells this id '%s', which selects another row", meant);
	if (row)
		show_row(row, options->cpuid);
	else if (tree->archs.count)
		report_error(
			"no row of a mapfile in %s matches '%s'%s", options->folder, options->cpuid,
			meant ? did_you_mean(meant)
			      : "; ids look like GenuineIntel-6-8F-4 (decimal family, hex model and stepping) or 0x00000000410fd0c0");
	return row ? row->model : NULL;
}

/* The CPU's own model is tried first. A CPU also gets "common", and may get any "sys" table. */
static bool serves(const struct model *model, const struct model *own, int pass)
{
	if (!pass)
		return model == own;
	return (model->sys && model->arch == own->arch) || !strcmp(model->arch->name, "common");
}

static bool show_name(const struct tree *tree, const struct model *own, const char *name)
{
	struct nearest nearest = nearest_to(name, strlen(name));
	intern_id key = intern_lower(name, strlen(name));
	struct names names = { 0 };
	bool found = false;

	for (int pass = 0; pass < 2 && !found; pass++) {
		for (size_t i = 0; i < tree->models.count; i++) {
			if (!serves(tree->models.at[i], own, pass))
				continue;
			names_index(&names, tree, tree->models.at[i]);
			for (size_t j = 0; j < names.symbols.count; j++) {
				nearest_offer(&nearest, text_of(names.symbols.at[j].name));
				if (names.symbols.at[j].key == key)
					show_symbol(&names, &names.symbols.at[j]);
				found |= names.symbols.at[j].key == key;
			}
		}
	}
	names_free(&names);
	fflush(stdout);
	if (!found)
		report_error("%s has no event or metric '%s'%s", own->name, name,
			     did_you_mean(nearest.word));
	return found;
}

enum status command_show(int argc, char **argv)
{
	struct tree_request request = { 0 };
	struct options options = { 0 };
	const struct model *model;
	struct choice choice;
	enum status status;
	struct tree tree;

	parse_options(&options, argc, argv);
	pool_prepare(0);
	if (scope_refuses_file(options.folder))
		return STATUS_REFUSED;
	if (scope_of(options.folder, 0, &request) >= SCOPE_MODEL)
		usage_error("%s is a model; name its tree or its architecture", options.folder);
	if (!request.arch)
		usage_error("%s has no mapfile.csv", options.folder);
	target_choose(&choice, options.target, request.folder);
	if (!options.target)
		target_warn(&choice);
	request.arch = options.arch ? options.arch : request.arch;
	request.dialect = choice.dialect;
	tree_load(&tree, &request);
	status = diags_report(&tree.diags);

	model = show_id(&tree, &options);
	if ((!model || (options.name && !show_name(&tree, model, options.name))) &&
	    status == STATUS_OK)
		status = STATUS_REFUSED;
	tree_free(&tree);
	return status;
}
