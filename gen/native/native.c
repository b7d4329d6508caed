// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Laying out the native tables from one tree, or from one on top of another, and writing them. */
#include "gen/native/native.h"

#include "gen/base/bytes.h"
#include "gen/emit/literal.h"
#include "gen/emit/template.h"
#include "gen/native/models.h"
#include "gen/native/topology.h"
#include "tools/common/memory.h"

#define MOST_LAYERS 2
#define WORDS_IN_A_LINE 8

struct row {
	enum row_role role;
	size_t layer;
	struct map_row source;
	uint32_t model;
};

struct native {
	struct tree *layers[MOST_LAYERS]; /* the first wins */
	size_t layer_count;
	struct tree base;
	struct topology_files topology;

	struct image image;
	struct compiler compiler;
	struct pmutab_tables header;
	ARRAY(struct row) rows;
	ARRAY(uint32_t) list; /* the one being gathered */
};

static uint32_t take_list(struct native *native)
{
	size_t count = native->list.count;

	native->list.count = 0;
	return image_list(&native->image, native->list.at, count);
}

static void list_record(struct native *native, const uint64_t *fields, size_t count)
{
	uint32_t record = image_record(&native->image, fields, count);

	*array_push(&native->list) = record;
}

static uint32_t add_cores(struct native *native)
{
	struct image *image = &native->image;

	array_for_each(core, &native->topology.cores) {
		uint64_t fields[CORE_FIELDS];

		fields[CORE_ARCH] = image_plain_string(image, core->arch);
		fields[CORE_PATTERN] = image_plain_string(image, core->pattern);
		fields[CORE_PROCESSOR] = image_plain_string(image, core->processor);
		fields[CORE_NAME] = image_plain_string(image, core->name);
		fields[CORE_KIND] = image_plain_string(image, core->kind);
		fields[CORE_PMU] = image_plain_string(image, core->pmu);
		fields[CORE_MHZ] = core->mhz;
		list_record(native, fields, CORE_FIELDS);
	}
	return take_list(native);
}

/* The machines' blocks follow the header, and the records follow them. */
static uint32_t add_machines(struct native *native)
{
	native->header.records = sizeof(native->header);
	array_for_each(machine, &native->topology.machines) {
		uint64_t fields[MACHINE_FIELDS];

		fields[MACHINE_NAME] = image_plain_string(&native->image, machine->name);
		fields[MACHINE_TOPOLOGY] = native->header.records;
		list_record(native, fields, MACHINE_FIELDS);
		if (machine->topology->size > (1U << 30) - native->header.records)
			fatal("the tables would hold more than 1 GiB of machines");
		native->header.records += machine->topology->size;
	}
	return take_list(native);
}

/* As in perf, a model with nothing in it has no row, so that a later row can match. */
static void gather_row(struct native *native, struct row row, uint32_t *model_records)
{
	const struct model *model = row.source.model;

	if (!model->tables->events.count && !model->tables->metrics.count)
		return;
	if (row.source.place.path && strcmp(row.source.arch, "arm64"))
		native_check_pattern(native->layers[row.layer], intern_string(row.source.cpuid),
				     row.source.place, "mapfile-bad-regex");
	if (!model_records[model->index])
		model_records[model->index] =
			native_model(&native->compiler, native->layers[row.layer], model);
	row.model = model_records[model->index];
	*array_push(&native->rows) = row;
}

static void gather_rows(struct native *native, size_t layer, enum row_role role)
{
	const struct tree *tree = native->layers[layer];
	uint32_t *model_records = xcalloc(tree->models.count + 1, sizeof(*model_records));
	struct row row = { .role = role, .layer = layer };

	for (size_t i = 0; role != ROLE_SYSTEM && i < tree->map.count; i++) {
		row.source = tree->map.at[i];
		if (!strcmp(row.source.arch, "common") == (role == ROLE_COMMON))
			gather_row(native, row, model_records);
	}
	for (size_t i = 0; role == ROLE_SYSTEM && i < tree->models.count; i++) {
		const struct model *model = tree->models.at[i];

		row.source = (struct map_row){ .arch = model->arch->name, .model = model };
		if (model->sys)
			gather_row(native, row, model_records);
	}
	free(model_records);
}

/* The rows come after all the models, since every program reads them all: few pages, few faults. */
static uint32_t add_rows(struct native *native)
{
	for (enum row_role role = ROLE_CPU; role <= ROLE_COMMON; role++) {
		for (size_t layer = 0; layer < native->layer_count; layer++)
			gather_rows(native, layer, role);
	}
	array_for_each(row, &native->rows) {
		uint64_t fields[ROW_FIELDS] = {
			[ROW_ROLE] = row->role, [ROW_LAYER] = row->layer, [ROW_MODEL] = row->model
		};

		fields[ROW_ARCH] = image_plain_string(&native->image, row->source.arch);
		fields[ROW_PATTERN] = image_plain_string(&native->image, row->source.cpuid);
		list_record(native, fields, ROW_FIELDS);
	}
	return take_list(native);
}

static uint32_t add_groups(struct native *native)
{
	ARRAY(struct indexed) items = { 0 };
	uint32_t index;

	for (size_t layer = 0; layer < native->layer_count; layer++) {
		const struct tree *tree = native->layers[layer];

		array_for_each(group, &tree->descriptions) {
			struct indexed item = { .name = text_of(group->name),
						.order = items.count };
			uint64_t fields[GROUP_FIELDS];

			fields[GROUP_NAME] = image_text(&native->image, group->name);
			fields[GROUP_DESCRIPTION] = image_text(&native->image, group->description);
			item.record = image_record(&native->image, fields, GROUP_FIELDS);
			*array_push(&items) = item;
		}
	}
	index = image_index(&native->image, items.at, items.count);
	free(items.at);
	return index;
}

static uint32_t add_blocks(struct native *native)
{
	struct strings *text = &native->image.text;

	strings_pack(text);
	native->header.checksum = HASH_START;
	for (size_t i = 0; i < text->blocks.size; i++)
		native->header.checksum = hash_byte(native->header.checksum, text->blocks.data[i]);
	for (size_t i = 0; i < text->block_starts.count; i++) {
		const uint64_t fields[] = { [BLOCK_START] = text->block_starts.at[i],
					    [BLOCK_SIZE] = text->block_sizes.at[i] };

		list_record(native, fields, BLOCK_FIELDS);
	}
	return take_list(native);
}

static void lay_out(struct native *native, bool packed)
{
	struct pmutab_tables *header = &native->header;

	header->magic = TABLES_MAGIC;
	header->layout = PMUTAB_TABLES_LAYOUT;
	header->cores = add_cores(native);
	header->machines = add_machines(native);
	header->rows = add_rows(native);
	header->groups = add_groups(native);
	header->blocks = packed ? add_blocks(native) : 0;
	header->text = header->records + native->image.records.size;
}

void native_prepare(struct emit_request *request)
{
	struct native *native = request->state = xcalloc(1, sizeof(*native));
	struct tree *tree = request->tree;
	bool readable = true;

	image_init(&native->image, request->pack);
	native->compiler.image = &native->image;
	native->layers[native->layer_count++] = tree;
	if (request->base) {
		tree_load(&native->base,
			  &(struct tree_request){ .folder = request->base,
						  .arch = "all",
						  .models = "all",
						  .keeps_formulas = true,
						  .dialect = request->base_dialect });
		native->layers[native->layer_count++] = &native->base;
	}
	for (size_t layer = 0; layer < native->layer_count; layer++) {
		topology_files_read(&native->topology, native->layers[layer]);
		readable &= !native->layers[layer]->diags.count;
	}
	if (readable)
		lay_out(native, request->pack);

	diags_append(&tree->diags, &native->base.diags);
	for (size_t i = 0; i < native->base.inputs.count; i++)
		*array_push(&tree->inputs) = native->base.inputs.at[i];
}

void native_release(struct emit_request *request)
{
	struct native *native = request->state;

	tree_free(&native->base);
	topology_files_free(&native->topology);
	compiler_free(&native->compiler);
	image_free(&native->image);
	free(native->rows.at);
	free(native->list.at);
	free(native);
}

static void fill_sizes(struct output *output, void *context)
{
	const struct native *native = context;
	const struct strings *text = &native->image.text;

	buffer_printf(&output->text, "#define PMUTAB_WORDS %u\n#define PMUTAB_BYTES %zu\n",
		      native->header.records / 4,
		      native->image.records.size + (text->packed ? text->blocks.size : text->size));
}

/* Without a topology, every word is a number. */
static void write_words(struct output *output, const void *block, size_t size,
			const struct pmutab_topology *topology)
{
	for (size_t offset = 0; offset < size; offset += 4) {
		const unsigned char *bytes = (const unsigned char *)block + offset;
		bool ends_line = offset + 4 == size || (offset / 4 + 1) % WORDS_IN_A_LINE == 0;

		buffer_add_char(&output->text, offset / 4 % WORDS_IN_A_LINE ? ' ' : '\t');
		if (topology && load32(bytes) && pmutab__topology_is_text(topology, offset))
			buffer_printf(&output->text, "PMUTAB_TEXT(0x%02x%02x%02x%02xU),", bytes[3],
				      bytes[2], bytes[1], bytes[0]);
		else
			buffer_printf(&output->text, "%#x,", load32(bytes));
		buffer_add_string(&output->text, ends_line ? "\n" : "");
		output_drain(output);
	}
}

static void fill_words(struct output *output, void *context)
{
	const struct native *native = context;

	write_words(output, &native->header, sizeof(native->header), NULL);
	for (size_t i = 0; i < native->topology.machines.count; i++) {
		const struct pmutab_topology *topology = native->topology.machines.at[i].topology;

		write_words(output, topology, topology->size, topology);
	}
}

static void fill_bytes(struct output *output, void *context)
{
	struct native *native = context;
	struct literal literal;

	literal_write(output, native->image.records.data, native->image.records.size);
	literal_begin(&literal, output);
	strings_write(&native->image.text, &literal);
	literal_end(&literal);
}

void native_emit(struct emit_request *request)
{
	static const struct slot slots[] = {
		{ "sizes", fill_sizes },
		{ "words", fill_words },
		{ "bytes", fill_bytes },
		{ 0 },
	};

	template_write(request->output, "templates/native/tables.c", slots, request->state);
}
