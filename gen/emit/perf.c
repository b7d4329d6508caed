// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "gen/emit/perf.h"

#include "gen/emit/literal.h"
#include "gen/emit/rows.h"
#include "gen/emit/template.h"
#include "tools/common/memory.h"

#define TEMPLATE "templates/perf/pmu-events.c"

static const struct column event_columns[] = {
	{ "name", FIELD_NAME, COLUMN_OWN, 0 },
	{ "event", FIELD_EVENT, COLUMN_OWN, 0 },
	{ "desc", FIELD_DESC, COLUMN_OWN, 0 },
	{ "long_desc", FIELD_LONG_DESC, COLUMN_OWN, 0 },
	{ "topic", FIELD_TOPIC, COLUMN_REST_TEXT, 0 },
	{ "compat", FIELD_COMPAT, COLUMN_REST_TEXT, 0 },
	{ "pmu", FIELD_PMU, COLUMN_REST_TEXT, 0 },
	{ "unit", FIELD_UNIT, COLUMN_REST_TEXT, 0 },
	{ "retirement_latency_mean", FIELD_LATENCY_MEAN, COLUMN_REST_TEXT, TRAIT(LATENCIES) },
	{ "retirement_latency_min", FIELD_LATENCY_MIN, COLUMN_REST_TEXT, TRAIT(LATENCIES) },
	{ "retirement_latency_max", FIELD_LATENCY_MAX, COLUMN_REST_TEXT, TRAIT(LATENCIES) },
	{ "perpkg", FIELD_PERPKG, COLUMN_REST_NUMBER, 0 },
	{ "deprecated", FIELD_DEPRECATED, COLUMN_REST_NUMBER, 0 },
	{ 0 },
};

static const struct column metric_columns[] = {
	{ "metric_name", FIELD_METRIC_NAME, COLUMN_OWN, 0 },
	{ "metric_group", FIELD_METRIC_GROUP, COLUMN_OWN, 0 },
	{ "metric_expr", FIELD_METRIC_EXPR, COLUMN_OWN, 0 },
	{ "metric_threshold", FIELD_THRESHOLD, COLUMN_OWN, 0 },
	{ "desc", FIELD_DESC, COLUMN_OWN, 0 },
	{ "long_desc", FIELD_LONG_DESC, COLUMN_OWN, 0 },
	{ "pmu", FIELD_PMU, COLUMN_REST_TEXT, 0 },
	{ "unit", FIELD_UNIT, COLUMN_REST_TEXT, 0 },
	{ "compat", FIELD_COMPAT, COLUMN_REST_TEXT, 0 },
	{ "metricgroup_no_group", FIELD_NO_GROUP, COLUMN_REST_TEXT, 0 },
	{ "default_metricgroup_name", FIELD_DEFAULT_GROUP, COLUMN_REST_TEXT, 0 },
	{ "aggr_mode", FIELD_AGGR_MODE, COLUMN_REST_NUMBER, 0 },
	{ "event_grouping", FIELD_GROUPING, COLUMN_REST_NUMBER, 0 },
	{ "default_show_events", FIELD_SHOW_EVENTS, COLUMN_REST_NUMBER, TRAIT(SHOW_EVENTS) },
	{ 0 },
};

/* Without METRIC_TABLES there is one struct for events and metrics, all of text. */
static const struct column record_columns[] = {
	{ "name", FIELD_NAME, COLUMN_OWN, 0 },
	{ "event", FIELD_EVENT, COLUMN_OWN, 0 },
	{ "desc", FIELD_DESC, COLUMN_OWN, 0 },
	{ "long_desc", FIELD_LONG_DESC, COLUMN_OWN, 0 },
	{ "topic", FIELD_TOPIC, COLUMN_REST_TEXT, 0 },
	{ "compat", FIELD_COMPAT, COLUMN_REST_TEXT, 0 },
	{ "pmu", FIELD_PMU, COLUMN_REST_TEXT, 0 },
	{ "unit", FIELD_UNIT, COLUMN_REST_TEXT, 0 },
	{ "perpkg", FIELD_PERPKG, COLUMN_REST_TEXT, 0 },
	{ "deprecated", FIELD_DEPRECATED, COLUMN_REST_TEXT, 0 },
	{ "aggr_mode", FIELD_AGGR_MODE, COLUMN_REST_TEXT, 0 },
	{ "metric_name", FIELD_METRIC_NAME, COLUMN_REST_TEXT, 0 },
	{ "metric_group", FIELD_METRIC_GROUP, COLUMN_REST_TEXT, 0 },
	{ "metric_expr", FIELD_METRIC_EXPR, COLUMN_REST_TEXT, 0 },
	{ "metric_constraint", FIELD_GROUPING, COLUMN_REST_TEXT, 0 },
	{ 0 },
};

/* What is known of a model of the tree. */
struct placing {
	bool wanted; /* the map names it, or it is a sys table */
	size_t events, metrics; /* where its entries start in the two lists */
	size_t number; /* 1 + its index in the models that are written, or 0 */
};

struct layout {
	const struct tree *tree;
	const char *name; /* of the target */
	struct strings strings;
	struct literal text;
	struct rows events, metrics;
	struct widths widths;
	struct buffer cells;
	struct placing *placings;

	/* Lines of C, each an item of the array of that name in the templates. */
	struct buffer kinds, groups, models, map, sys, descriptions;
	size_t group_count, model_count;
	const struct model *common; /* NULL if the map has no such row */
};

static uint32_t place(struct layout *layout, const char *text)
{
	return strings_place(&layout->strings, intern_string(text));
}

/* Adds the table's groups, and leaves its initialiser open. */
static void add_table(struct layout *layout, const struct table *table, size_t first)
{
	buffer_printf(&layout->models, "{ { %zu, %zu }", layout->group_count, table->group_count);
	for (size_t i = 0; i < table->group_count; i++) {
		const struct group *group = &table->groups[i];

		buffer_printf(&layout->groups, "\t{ %u, { %zu, %u } },\n",
			      strings_place(&layout->strings, group->pmu), first + group->first,
			      group->count);
	}
	layout->group_count += table->group_count;
}

/* Adds the model unless it is there, and gives its index. */
static size_t add_model(struct layout *layout, const struct model *model)
{
	const struct model_tables *tables = model->tables;
	struct placing *placing = &layout->placings[model->index];

	if (placing->number)
		return placing->number - 1;
	buffer_add_string(&layout->models, "\t{ ");
	add_table(layout, &tables->events, placing->events);
	buffer_add_string(&layout->models, " }, ");
	add_table(layout, &tables->metrics, placing->metrics);
	buffer_printf(&layout->models, ", %u } },\n",
		      tables->metrics.count ? place(layout, model->id) : 0);
	placing->number = ++layout->model_count;
	return placing->number - 1;
}

static void add_map(struct layout *layout)
{
	array_for_each(row, &layout->tree->map) {
		const struct model_tables *tables = row->model->tables;
		uint32_t arch, cpuid;

		if (!tables->events.count && !tables->metrics.count &&
		    tree_has(layout->tree, METRIC_TABLES))
			continue;
		if (!strcmp(row->arch, "common"))
			layout->common = row->model;
		arch = place(layout, row->arch);
		cpuid = place(layout, row->cpuid);
		buffer_printf(&layout->map, "\t{ %u, %u, %zu },\n", arch, cpuid,
			      add_model(layout, row->model));
	}
}

static void add_sys_tables(struct layout *layout, bool with_events)
{
	const char *prefix = with_events ? "pmu_events__" : "pmu_metrics__";

	if (!tree_has(layout->tree, METRIC_TABLES))
		prefix = "pme_";
	for (size_t i = 0; i < layout->tree->models.count; i++) {
		const struct model *model = layout->tree->models.at[i];
		uint32_t offset;

		if (!model->sys || !model->tables->events.count == with_events ||
		    (!with_events && !model->tables->metrics.count))
			continue;
		offset = place(layout, store_printf("%s%s", prefix, model->id));
		buffer_printf(&layout->sys, "\t{ %u, 0, %zu },\n", offset,
			      add_model(layout, model));
	}
}

static void add_descriptions(struct layout *layout)
{
	strings_part(&layout->strings);
	array_for_each(group, &layout->tree->descriptions) {
		uint32_t name = strings_place(&layout->strings, group->name);

		buffer_printf(&layout->descriptions, "\t{ %u, %u },\n", name,
			      strings_place(&layout->strings, group->description));
	}
}

static void add_kind(struct layout *layout, const struct rows *rows, const char *type)
{
	struct cell_starts starts = rows_to_cells(rows, layout->widths, &layout->cells);
	size_t own = rows->own_count, strings = own, columns = own + rows->rest_count;

	for (size_t i = 0; i < rows->rest_count; i++)
		strings += rows->rest[i].kind == COLUMN_REST_TEXT;
	buffer_printf(&layout->kinds, "\t{ %zu, %zu, %zu, %zu, %zu, %zu, {\n", starts.list,
		      starts.rows, starts.rests, own, strings, columns);
	for (size_t i = 0; i < columns; i++)
		buffer_printf(&layout->kinds, "\t\tPMUTAB_MEMBER(%s, %s),\n", type,
			      i < own ? rows->own[i].member : rows->rest[i - own].member);
	buffer_add_string(&layout->kinds, "\t} },\n");
}

static void place_rows(struct layout *layout)
{
	rows_place_rests(&layout->events, &layout->strings);
	rows_place_rests(&layout->metrics, &layout->strings);
	rows_place_own(&layout->events, &layout->strings);
	rows_place_own(&layout->metrics, &layout->strings);
}

/* What every run of perf reads comes first, so that it packs into few blocks. */
static void lay_out(struct layout *layout)
{
	size_t events, metrics;

	add_map(layout);
	add_sys_tables(layout, true);
	add_sys_tables(layout, false);
	place_rows(layout);
	add_descriptions(layout);

	events = layout->events.records.count;
	metrics = layout->metrics.records.count;
	layout->widths.index = width_for(events > metrics ? events : metrics);
	layout->widths.offset = width_for(layout->strings.size);
	add_kind(layout, &layout->events, "pmu_event");
	if (tree_has(layout->tree, METRIC_TABLES))
		add_kind(layout, &layout->metrics, "pmu_metric");
	/* A cell is read as four bytes. */
	buffer_add_string(&layout->cells, "....");
	if (layout->strings.packed)
		strings_pack(&layout->strings);
}

static void fill_banner(struct output *output, void *context)
{
	const struct layout *layout = context;

	buffer_printf(&output->text,
		      "/* Generated by pmutab for the perf of Linux %s. Do not edit. */\n",
		      layout->name + strlen("perf-"));
}

static void fill_traits(struct output *output, void *context)
{
	const struct layout *layout = context;

#define X(name)                                                           \
	buffer_printf(&output->text, "#define PMUTAB_HAS_" #name " %d\n", \
		      tree_has(layout->tree, name));
	INTERFACE_TRAITS(X)
#undef X
}

static void fill_settings(struct output *output, void *context)
{
	const struct layout *layout = context;

	buffer_printf(&output->text, "#define PMUTAB_PACKED %d\n", layout->strings.packed);
	buffer_printf(&output->text, "#define PMUTAB_OFFSET_BYTES %u\n", layout->widths.offset);
	buffer_printf(&output->text, "#define PMUTAB_INDEX_BYTES %u\n", layout->widths.index);
	buffer_printf(&output->text, "#define PMUTAB_CELL_FLIP %#xU\n", CELL_FLIP);
	if (layout->common)
		buffer_printf(&output->text, "#define PMUTAB_COMMON_MODEL (pmutab_models + %zu)\n",
			      layout->placings[layout->common->index].number - 1);
	else
		buffer_add_string(&output->text, "#define PMUTAB_COMMON_MODEL NULL\n");
}

static void fill_blocks(struct output *output, void *context)
{
	const struct strings *strings = &((struct layout *)context)->strings;

	for (size_t i = 0; i < strings->block_starts.count; i++)
		buffer_printf(&output->text, "\t{ %u, %u },\n", strings->block_starts.at[i],
			      strings->block_sizes.at[i]);
}

static void fill_cells(struct output *output, void *context)
{
	const struct buffer *cells = &((struct layout *)context)->cells;

	literal_write(output, cells->data, cells->size);
}

#define FILL_FROM_LINES(name)                                                 \
	static void fill_##name(struct output *output, void *context)         \
	{                                                                     \
		struct buffer *lines = &((struct layout *)context)->name;     \
		buffer_add(&output->text, buffer_string(lines), lines->size); \
	}

/* clang-format off */
FILL_FROM_LINES(kinds)
FILL_FROM_LINES(groups)
FILL_FROM_LINES(models)
FILL_FROM_LINES(map)
FILL_FROM_LINES(sys)
FILL_FROM_LINES(descriptions)

#define SLOT(name) { #name, fill_##name }

static const struct slot slots[] = {
	SLOT(banner), SLOT(traits), SLOT(settings), SLOT(blocks), SLOT(cells), SLOT(kinds),
	SLOT(groups), SLOT(models), SLOT(map), SLOT(sys), SLOT(descriptions),
	{ 0 },
};
/* clang-format on */

static struct layout *begin(struct emit_request *request)
{
	struct layout *layout = xcalloc(1, sizeof(*layout));
	const struct tree *tree = request->tree;
	trait_set traits = tree->request.dialect->traits;

	layout->tree = tree;
	layout->name = request->name;
	layout->placings = xcalloc(tree->models.count, sizeof(*layout->placings));
	for (size_t i = 0; i < tree->map.count; i++)
		layout->placings[tree->map.at[i].model->index].wanted = true;
	strings_init(&layout->strings, request->pack);
	rows_init(&layout->events, tree_has(tree, METRIC_TABLES) ? event_columns : record_columns,
		  traits);
	rows_init(&layout->metrics, metric_columns, traits);
	template_write_head(request->output, TEMPLATE, slots, layout);
	literal_begin(&layout->text, request->output);
	return request->state = layout;
}

/* Plain text is written at once, while it is in the cache and the workers read on. */
void perf_take_model(struct emit_request *request, const struct model *model)
{
	struct layout *layout = request->state ? request->state : begin(request);
	struct placing *placing = &layout->placings[model->index];

	if (!placing->wanted && !model->sys)
		return;
	placing->events = layout->events.list.count;
	placing->metrics = layout->metrics.list.count;
	rows_add(&layout->events, &model->tables->events);
	rows_add(&layout->metrics, &model->tables->metrics);
	if (request->pack)
		return;
	place_rows(layout);
	strings_write(&layout->strings, &layout->text);
}

void perf_emit(struct emit_request *request)
{
	struct layout *layout = request->state ? request->state : begin(request);

	lay_out(layout);
	strings_write(&layout->strings, &layout->text);
	literal_end(&layout->text);
	template_write_tail(request->output, TEMPLATE, slots, layout);
}

void perf_release(struct emit_request *request)
{
	struct layout *layout = request->state;

	if (!layout)
		return;
	strings_release(&layout->strings);
	rows_free(&layout->events);
	rows_free(&layout->metrics);
	buffer_free(&layout->cells);
	buffer_free(&layout->kinds);
	buffer_free(&layout->groups);
	buffer_free(&layout->models);
	buffer_free(&layout->map);
	buffer_free(&layout->sys);
	buffer_free(&layout->descriptions);
	free(layout->placings);
	free(layout);
}
