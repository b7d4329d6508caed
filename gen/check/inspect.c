// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Records and files are checked as they are read; then the pool shares out models and mapfiles. */
#include "gen/check/inspect.h"

#include "gen/analysis/terms.h"
#include "gen/base/bytes.h"
#include "gen/base/fatal.h"
#include "gen/check/rules.h"
#include "gen/model/encoding.h"
#include "gen/model/walk.h"
#include "gen/native/topology.h"
#include "gen/os/pool.h"

/* Each process has its own copy. */
struct inspector {
	struct tree *tree;
	/* Of the file that is being read: */
	struct diag *last; /* the last finding on the records so far */
	unsigned int suggestions;
	ARRAY(struct entry_notes) notes;
	ARRAY(struct sibling) siblings;

	struct model_view model;
	struct buffer scratch;
};

static bool is_wanted(const struct tree *tree, const struct arch *arch)
{
	return !arch->built_in || !strcmp(arch->name, tree->request.arch);
}

static struct written written_at(const struct record_view *view, enum key key)
{
	const struct member *member = keyed_get(&view->converter->keyed, key);
	const struct source *source = view->converter->source;
	const char *quote;

	if (!member || member->type != VALUE_STRING || !member->value_size)
		return (struct written){ 0 };
	quote = source->text + member->value_offset;
	return (struct written){
		formula_parse(member->value, member->value_size), member->value_offset,
		member->value == quote + 1
			? ""
			: store_copy(quote, member_end(source, member) - member->value_offset)
	};
}

static uint32_t offset_of(const struct sighting *sighting, enum key key)
{
	const struct member *member = keyed_get(&sighting->converter->keyed, key);

	return member ? member->key_offset : sighting->entry->name_offset;
}

static struct written own_or_inherited(const struct sighting *sighting, struct written own,
				       enum field field)
{
	if (own.formula)
		return own;
	return (struct written){ formula_of(entry_field(sighting->entry, field)),
				 sighting->entry->name_offset, NULL };
}

static const struct metric_notes *note_metric(const struct sighting *sighting,
					      const struct record_view *view)
{
	const struct source *source = view->converter->source;
	size_t end = member_end(source, &view->members[view->member_count - 1]);
	struct metric_notes notes = {
		.expr = own_or_inherited(sighting, view->expr, FIELD_METRIC_EXPR),
		.threshold = own_or_inherited(sighting, view->threshold, FIELD_THRESHOLD),
		.name_offset = offset_of(sighting, KEY_METRIC_NAME),
		.group_offset = offset_of(sighting, KEY_METRIC_GROUP),
		.end_offset = end + strcspn(source->text + end, "}") + 1,
	};

	return store_copy(&notes, sizeof(notes));
}

static bool is_set(const struct record_view *view, enum key key)
{
	uint64_t number;

	return encoding_parse_number(sound_value(view, key), &number) && number;
}

static intern_id counters_of(struct inspector *inspector, const struct record_view *view)
{
	struct value pebs = sound_value(view, KEY_PEBS);
	struct buffer *text = &inspector->scratch;

	text->size = 0;
	buffer_add(text, pebs.text, pebs.size);
	buffer_add_char(text, ';');
	for (size_t i = 0; i < view->member_count; i++) {
		if (bytes_are(view->members[i].key, view->members[i].key_size, "Counter"))
			buffer_add(text, view->members[i].value, view->members[i].value_size);
	}
	return intern_text(text->data, text->size);
}

static void note_sibling(struct inspector *inspector, const struct sighting *sighting,
			 const struct record_view *view)
{
	const intern_id *field = view->record->field;
	const char *name = text_of(field[FIELD_NAME]),
		   *code = strchr(text_of(field[FIELD_EVENT]), '=');
	struct value brief = sound_value(view, KEY_BRIEF);

	if (!field[FIELD_NAME] || !code || view->standard || view->faulty || view->misspelt ||
	    !pmu_is_core(field[FIELD_PMU]))
		return;
	*array_push(&inspector->siblings) = (struct sibling){
		.record = sighting->entry->record,
		.spelling = view->notes.spelling,
		.brief = intern_text(brief.text, brief.size),
		.family = intern_text(name, strchrnul(name, '.') - name),
		.counters = counters_of(inspector, view),
		.encoding = terms_by_value(field[FIELD_EVENT], false),
		.offset = sighting->entry->name_offset,
		.code = strtoull(code + 1, NULL, 0),
		.has_umask = is_set(view, KEY_UMASK),
		.has_cmask = is_set(view, KEY_COUNTER_MASK),
		.has_msr_value = is_set(view, KEY_MSR_VALUE),
	};
}

static struct record_view view_object(struct inspector *inspector, const struct sighting *sighting)
{
	return (struct record_view){
		.tree = inspector->tree,
		.file = sighting->file,
		.members = sighting->scanner->members.at,
		.member_count = sighting->scanner->members.count,
		.converter = sighting->converter,
		.standard = sighting->standard,
		.first =
			inspector->last ? inspector->last->next : sighting->converter->diags->first,
		.suggestions = &inspector->suggestions,
	};
}

static void inspect_record(const struct sighting *sighting, void *context)
{
	struct inspector *inspector = context;
	const struct keyed *keyed = &sighting->converter->keyed;
	const struct member *name = keyed_name(keyed);
	struct record_view view = view_object(inspector, sighting);

	if (!is_wanted(inspector->tree, sighting->file->arch))
		return;
	view.record = record_of(sighting->entry->record);
	view.notes.spelling = name ? intern_text(name->value, name->value_size) : 0;
	view.expr = written_at(&view, KEY_METRIC_EXPR);
	view.threshold = written_at(&view, KEY_THRESHOLD);
	for (const struct diag *diag = view.first; diag; diag = diag->next) {
		for (enum key key = 0; key < KEY_COUNT; key++)
			view.faulty |= diag->detail == keys[key].name ? KEY_BIT(key) : 0;
	}

	for (const struct rule *rule = rules; rule->name; rule++) {
		if (rule->record && (!rule->keys || rule->keys & keyed->present)) {
			view.rule = rule->name;
			rule->record(&view);
		}
	}

	if (view.record->field[FIELD_METRIC_NAME])
		view.notes.metric = note_metric(sighting, &view);
	*array_push(&inspector->notes) = view.notes;
	note_sibling(inspector, sighting, &view);
	inspector->last = sighting->converter->diags->last;
}

static void inspect_groups(struct inspector *inspector, const struct sighting *sighting)
{
	struct record_view view = view_object(inspector, sighting);

	sighting->converter->keyed.present = 0;
	for (const struct rule *rule = rules; rule->name; rule++) {
		view.rule = rule->name;
		if (rule->groups)
			rule->record(&view);
	}
}

/* After a lost quote, names are between the strings; so take both. */
static void note_strings(struct file_notes *notes, const struct source *source)
{
	const char *end = source->text + source->size;
	ARRAY(intern_id) strings = { 0 };

	for (const char *at = source->text; at < end; at++) {
		size_t size = strcspn(at, "\"', \t\r\n");

		if (size && is_letter(*at))
			*array_push(&strings) = intern_lower(at, size);
		at += size;
	}
	notes->strings = store_copy(strings.at, strings.count * sizeof(*strings.at));
	notes->string_count = strings.count;
	free(strings.at);
}

static const void *inspect_file(const struct sighting *sighting, void *context)
{
	struct inspector *inspector = context;
	struct file_notes *notes = store_alloc(sizeof(*notes));
	struct file_view view = { .file = sighting->file,
				  .source = sighting->converter->source,
				  .diags = sighting->converter->diags,
				  .siblings = inspector->siblings.at,
				  .sibling_count = inspector->siblings.count };

	if (!is_wanted(inspector->tree, sighting->file->arch))
		return NULL;
	if (sighting->scanner->failed)
		note_strings(notes, view.source);
	else if (view.file->kind == FILE_GROUPS)
		inspect_groups(inspector, sighting);
	for (const struct rule *rule = rules; rule->name; rule++) {
		view.rule = rule->name;
		if (rule->file)
			rule->file(&view);
	}
	notes->entries =
		store_copy(inspector->notes.at, inspector->notes.count * sizeof(*notes->entries));
	inspector->notes.count = inspector->siblings.count = inspector->suggestions = 0;
	inspector->last = NULL;
	return notes;
}

static void resolve(struct model_view *view, size_t symbol, const struct written *written,
		    bool in_threshold)
{
	for (size_t i = 0; written->formula && i < written->formula->reference_count; i++) {
		const struct reference *reference = &written->formula->references[i];
		struct resolution resolution =
			names_resolve(&view->names, reference, view->names.symbols.at[symbol].pmu);

		if (resolution.meaning != MEANS_EVENT && resolution.meaning != MEANS_OUTSIDE)
			*array_push(&view->uses) = (struct use){ symbol, written, reference,
								 resolution, in_threshold };
	}
}

static void inspect_model(struct model_view *view)
{
	names_index(&view->names, view->tree, view->model);
	view->uses.count = 0;
	for (size_t i = 0; i < view->names.symbols.count; i++) {
		const struct symbol *symbol = &view->names.symbols.at[i];

		if (symbol->metric) {
			resolve(view, i, &notes_of(view->tree, symbol->entry)->metric->expr, false);
			resolve(view, i, &notes_of(view->tree, symbol->entry)->metric->threshold,
				true);
		}
	}
	for (const struct rule *rule = rules; rule->name; rule++) {
		view->rule = rule->name;
		if (rule->model)
			rule->model(view);
	}
}

/* The first line is the header, unless it has a model's folder or a row's type in its place. */
static void add_line(struct arch_view *view, const struct csv_row *row)
{
	struct mapfile_line line = { .row = *row };
	const char *folder = row->field_count > 2 ? row->fields[2].text : "";
	size_t size = strlen(folder);

	while (size && folder[size - 1] == '/')
		size--;
	line.model = arch_find_model(view->arch, store_copy(folder, size));
	line.model = line.model && !line.model->sys ? line.model : NULL;
	line.header = row->first_line && !line.model &&
		      (row->field_count < 4 || strcmp(row->fields[3].text, "core"));
	if (line.model)
		view->referenced[line.model->index] = true;
	*array_push(&view->lines) = line;
}

static void inspect_arch(const struct tree *tree, const struct arch *arch, struct diags *diags)
{
	struct arch_view view = { .tree = tree, .arch = arch, .diags = diags };
	char *path = store_alloc(strlen(arch->path) + sizeof("/mapfile.csv"));
	struct diags ignored = { 0 };
	struct csv_row row;

	stpcpy(stpcpy(path, arch->path), "/mapfile.csv");
	view.referenced = must_calloc(tree->models.count + 1, sizeof(*view.referenced));
	if (!arch->built_in && source_read(&view.mapfile, path, &ignored)) {
		for (size_t offset = 0; csv_next(&view.mapfile, &offset, &row);)
			add_line(&view, &row);
	}
	for (const struct rule *rule = rules; rule->name; rule++) {
		view.rule = rule->name;
		if (rule->arch)
			rule->arch(&view);
	}
	source_free(&view.mapfile);
	free(view.lines.at);
	free(view.referenced);
}

/* The tasks are the architectures, and then the models. */
static void *run_task(struct pool_job *job, size_t task, bool may_decline)
{
	struct inspector *inspector = job->context;
	const struct tree *tree = inspector->tree;
	struct diags *diags = store_alloc(sizeof(*diags));

	(void)may_decline;
	if (task < tree->archs.count) {
		if (is_wanted(tree, tree->archs.at[task]))
			inspect_arch(tree, tree->archs.at[task], diags);
		return diags;
	}
	inspector->model.model = tree->models.at[task - tree->archs.count];
	inspector->model.diags = diags;
	if (is_wanted(tree, inspector->model.model->arch))
		inspect_model(&inspector->model);
	return diags;
}

/* The rules say these again, with more to help. */
static void withdraw_repeats(struct tree *tree)
{
	for (struct diag *diag = tree->diags.first; diag; diag = diag->next) {
		if (diag->rule && !strncmp(diag->rule, "mapfile-", strlen("mapfile-")))
			diag->message = NULL;
	}
	for (size_t i = 0; i < tree->models.count; i++) {
		const struct diags *diags = &tree->models.at[i]->tables->diags;
		struct diag *diag = diags->first;

		for (size_t j = 0; j < diags->count && is_wanted(tree, tree->models.at[i]->arch);
		     j++) {
			diag->message = NULL;
			diag = diag->next;
		}
	}
}

void inspect_tree(struct tree *tree, const struct tree_request *request)
{
	struct inspector inspector = { .tree = tree, .model.tree = tree };
	struct pool_job job = { .run = run_task, .context = &inspector };
	struct tree_request hooked = *request;

	hooked.inspect = inspect_record;
	hooked.inspect_file = inspect_file;
	hooked.context = &inspector;
	tree_load(tree, &hooked);
	withdraw_repeats(tree);

	/* Past a limit, the walk has dropped the files. */
	job.count = tree->files.count || !tree->bytes ? tree->archs.count + tree->models.count : 0;
	job.independent = job.count;
	pool_run(&job);
	for (size_t i = 0; i < job.count; i++)
		diags_append(&tree->diags, job.results[i]);
	topology_files_check(tree);

	free(inspector.notes.at);
	free(inspector.siblings.at);
	free(inspector.model.uses.at);
	names_free(&inspector.model.names);
	buffer_free(&inspector.scratch);
}
